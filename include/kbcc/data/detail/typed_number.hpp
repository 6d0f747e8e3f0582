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

/// Whether unsigned `digits` is grouped as in India: 12,34,567.
inline bool is_grouped_in_pairs(std::string_view digits) {
  if (digits.size() < 8 || digits.size() % 3 == 1 || digits[0] == '0') return false;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const std::size_t left = digits.size() - i;
    if (left > 1 && left % 3 == 1 ? digits[i] != ',' : !is_digit(digits[i])) return false;
  }
  return true;
}

inline std::string_view without_sign(std::string_view text) {
  // '+' and '-' are 43 and 45; one test leaves no branch on the sign.
  if (!text.empty()) text.remove_prefix(((text[0] - '+') & ~2) == 0 ? 1 : 0);
  return text;
}

/// Writes the typographic minus as '-', and each space or apostrophe between digits as ' '.
inline std::string with_ascii_marks(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::size_t length = 3;
    if (text.starts_with("\xE2\x88\x92")) {
      plain += '-';
    } else if (text.starts_with("\xE2\x80\xAF") || text.starts_with("\xE2\x80\x89") ||
               text.starts_with("’")) {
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
  // Dates and times are turned away before anything is copied.
  for (const char c : typed.substr(1))
    if (c == '-' || c == '/' || c == ':') return {};
  const std::string text = with_ascii_marks(typed);
  const std::string_view digits = without_sign(text);
  for (const char decimal : {',', '.'}) {
    const std::string_view whole = digits.substr(0, digits.find(decimal));
    const char thousands = is_grouped(whole, ' ') ? ' ' : decimal == ',' ? '.' : ',';
    const bool grouped = is_grouped(whole, thousands) || is_grouped_in_pairs(whole);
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
  std::size_t end = 0;
  std::uint64_t mantissa = 0;
  const auto take_digits = [&] {
    for (; end < digits.size() && is_digit(digits[end]); ++end)
      mantissa = mantissa * 10 + static_cast<std::uint64_t>(digits[end] - '0');
    return end;
  };
  const std::size_t leading = take_digits();
  const bool has_point = leading < digits.size() && digits[leading] == '.';
  if (has_point) {
    ++end;
    take_digits();
  }
  // 1.234 or 123.456, but neither 0.123 nor 1234.567. Without branches, which numbers would upset.
  const auto point_mark = [&] {
    const unsigned doubts = unsigned{end == digits.size()} & unsigned{leading + 4 == end} &
                            unsigned{leading - 1 < 3} & unsigned{digits[0] != '0'};
    return doubts != 0 ? decimal_mark::maybe_point : decimal_mark::point;
  };
  if (end == digits.size() && leading > 0 && end <= 15) {
    // Both are exact, so their quotient is correctly rounded.
    const std::int64_t sign = 1 - 2 * std::int64_t{text[0] == '-'};
    const double value = static_cast<double>(sign * static_cast<std::int64_t>(mantissa)) /
                         powers_of_ten[has_point ? end - leading - 1 : 0];
    return {{value, has_point ? point_mark() : decimal_mark::none}};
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
  return {{*value, has_point ? point_mark() : decimal_mark::none}};
}

}  // namespace kbcc::detail
