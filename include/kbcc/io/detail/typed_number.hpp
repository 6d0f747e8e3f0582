#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <kbcc/data/detail/cell_text.hpp>

// Numbers as people type them: 1,234.5 or 1.234,5 or 1 234,5.
namespace kbcc::detail {

/// What a number shows about its file's decimal mark. 1.234 and 1,234 could be thousands.
enum class decimal_mark : std::uint8_t { none, point, comma, maybe_point, maybe_comma };

struct typed_number {
  double value;  // a doubtful mark is read as decimal
  decimal_mark mark;
};

/// Whether unsigned `digits` is one to three digits, then groups of three, each after `mark`.
inline bool is_grouped(std::string_view digits, char mark) {
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits[0] == '0') return false;
  for (std::size_t i = 0; i < digits.size(); ++i)
    if ((digits.size() - i) % 4 == 0 ? digits[i] != mark : !is_digit(digits[i])) return false;
  return true;
}

inline std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

/// Writes the typographic minus as '-', and each space or apostrophe between digits as ' '.
inline std::string with_ascii_marks(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::size_t length = 3;
    if (text.starts_with("\xE2\x88\x92")) {
      plain += '-';
    } else if (text.starts_with("\xE2\x80\xAF") || text.starts_with("\xE2\x80\x89")) {
      plain += ' ';
    } else {
      length = text.starts_with(no_break_space) ? 2 : 1;
      plain += length == 2 || text[0] == '\'' ? ' ' : text[0];
    }
    text.remove_prefix(length);
  }
  return plain;
}

inline std::optional<typed_number> read_local_number(std::string_view typed) {
  if (typed.empty() || typed.size() > 40 || is_letter(typed[0])) return {};
  const std::string text = with_ascii_marks(typed);
  const std::string_view digits = without_sign(text);
  for (const char decimal : {',', '.'}) {
    const std::string_view whole = digits.substr(0, digits.find(decimal));
    const char thousands = is_grouped(whole, ' ') ? ' ' : decimal == ',' ? '.' : ',';
    const bool grouped = is_grouped(whole, thousands);
    if (!grouped && whole.find(thousands) != std::string_view::npos) continue;
    if (digits.find(thousands, whole.size()) != std::string_view::npos) continue;
    std::string plain;
    for (const char c : text)
      if (c != thousands) plain += c == decimal ? '.' : c;
    const auto value = plain_number(plain);
    if (!value) continue;
    if (digits.size() <= 7 && is_grouped(digits, '.'))
      return {{*value / 1000, decimal_mark::maybe_point}};
    if (digits.size() <= 7 && is_grouped(digits, ',')) return {{*value, decimal_mark::maybe_comma}};
    if (digits.find_first_of(".,") == std::string_view::npos) return {{*value, decimal_mark::none}};
    return {{*value, decimal == ',' ? decimal_mark::comma : decimal_mark::point}};
  }
  return {};
}

inline std::optional<typed_number> read_typed_number(std::string_view text) {
  const std::string_view digits = without_sign(text);
  std::size_t leading = 0;
  std::uint64_t whole = 0;
  for (; leading < digits.size() && is_digit(digits[leading]); ++leading)
    whole = whole * 10 + static_cast<std::uint64_t>(digits[leading] - '0');
  if (leading == digits.size() && leading > 0 && leading <= 15) {
    const auto value = static_cast<double>(static_cast<std::int64_t>(whole));
    return {{text[0] == '-' ? -value : value, decimal_mark::none}};
  }
  if (std::array<char, 32> copy;
      leading < digits.size() && digits[leading] == ',' && text.size() <= copy.size()) {
    text.copy(copy.data(), text.size());
    copy[text.size() - digits.size() + leading] = '.';
    if (const auto value = plain_number({copy.data(), text.size()}))
      return {{*value, is_grouped(digits, ',') ? decimal_mark::maybe_comma : decimal_mark::comma}};
  }
  const auto value = plain_number(text);
  if (!value) return read_local_number(text);
  if (leading == digits.size() || digits[leading] != '.') return {{*value, decimal_mark::none}};
  const bool doubtful = leading + 4 == digits.size() && is_grouped(digits, '.');
  return {{*value, doubtful ? decimal_mark::maybe_point : decimal_mark::point}};
}

}  // namespace kbcc::detail
