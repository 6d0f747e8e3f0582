#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <kbcc/detail/text.hpp>

// The spelling of single cells. Nothing here depends on the locale.
namespace kbcc::detail {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
inline bool is_whole(double value) { return value == std::floor(value); }

inline constexpr std::array<double, 16> powers_of_ten{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

inline constexpr std::string_view no_break_space = "\xC2\xA0";

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  for (const std::string_view other : words)
    if (word == other) return true;
  return false;
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space)))
    text.remove_prefix(is_blank(text.front()) ? 1 : 2);
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space)))
    text.remove_suffix(is_blank(text.back()) ? 1 : 2);
  return text;
}

/// Lower case for ASCII, Latin-1, Greek and Cyrillic letters.
inline std::string fold_case(std::string_view text) {
  std::string folded(text);
  for (std::size_t i = 0; i < folded.size(); ++i) {
    if (is_upper(folded[i])) folded[i] = static_cast<char>(folded[i] + ('a' - 'A'));
    if ((folded[i] & 0xE0) != 0xC0 || i + 1 == folded.size()) continue;
    int code = (folded[i] & 0x1F) << 6 | (folded[i + 1] & 0x3F);
    if ((code >= 0xC0 && code <= 0xDE && code != 0xD7) || (code >= 0x391 && code <= 0x3A9) ||
        (code >= 0x410 && code <= 0x42F))
      code += 0x20;
    folded[i] = static_cast<char>(0xC0 | code >> 6);
    folded[++i] = static_cast<char>(0x80 | (code & 0x3F));
  }
  return folded;
}

/// What "Bill Length" and "bill_length" have in common.
inline std::string fold_name(std::string_view name) {
  std::string folded;
  for (const char c : fold_case(name))
    if (c != ' ' && c != '_' && c != '\'') folded += c;
  return folded;
}

/// #DIV/0!, #NAME? or Err:502.
inline bool is_spreadsheet_error(std::string_view text) {
  if (text.starts_with("Err:5")) return text.size() == 7;
  return text.size() >= 4 && text[0] == '#' && is_upper(text[1]) && is_upper(text[2]) &&
         (text.back() == '!' || text.back() == '?');
}

/// Missing in any column.
inline bool is_missing_mark(std::string_view text) {
  return (text.size() <= 4 &&
          is_among(text, {"", "?", "NA", "na", "N/A", "n/a", "#N/A", "#NV", "<NA>", "NaN", "nan",
                          "NAN", "-nan", "NaT", "NULL", "null", "\\N"})) ||
         is_spreadsheet_error(text);
}

/// Missing among numbers or dates. Among texts these are real categories too often.
inline bool is_missing_among_numbers(std::string_view text) {
  if (text.starts_with("0000-00-00")) return true;
  return text.size() <= 9 &&
         is_among(fold_case(text),
                  {"none", "null", "nil", "na", "n/a", "nan", "n.a.", "missing", "-", "--", "–",
                   "—", ".", "..", "inf", "+inf", "-inf", "infinity", "-infinity"});
}

/// A finite number as C writes it, with nothing around it.
inline std::optional<double> plain_number(std::string_view text) {
  if (text.empty()) return {};
  const std::size_t first = text[0] == '-' || text[0] == '+' ? 1 : 0;
  if (first == text.size() || (!is_digit(text[first]) && text[first] != '.')) return {};
  const char* const end = text.data() + text.size();
  double value = 0;
  const auto [stop, problem] = std::from_chars(&text[text[0] == '+' ? 1 : 0], end, value);
  if (problem != std::errc{} || stop != end) return {};
  return value;
}

/// The one spelling of a number as a label: 100000, not 1e+05, and 0, not -0.
inline std::string number_text(double value) {
  if (is_whole(value) && std::abs(value) < 1e18) return concat(static_cast<long long>(value));
  return concat(value);
}

/// A user's text within a message: on one line, short, and without terminal controls.
inline std::string in_quotes(std::string_view text) {
  std::string shown = "'";
  for (const char c : text) {
    if (shown.size() > 60 && (c & 0xC0) != 0x80) return shown + "...'";
    shown += is_ascii(c) && c < ' ' ? ' ' : c;
  }
  return shown + "'";
}

inline std::string count_of(std::size_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace kbcc::detail
