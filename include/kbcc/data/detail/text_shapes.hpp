#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/cell_text.hpp>

// What a text or a column's name looks like: a date, a number with a unit, an identifier.
namespace kbcc::detail {

/// The runs of letters and of digits, in lower case: "userID_2" gives user, id, 2.
inline std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  char before = ' ';
  for (const char c : text) {
    const bool goes_on =
        is_digit(c) ? is_digit(before) : is_letter(before) && !(is_upper(c) && is_lower(before));
    if (is_digit(c) || is_letter(c)) {
      if (!goes_on) words.emplace_back();
      words.back() += is_upper(c) ? static_cast<char>(c + ('a' - 'A')) : c;
    }
    before = c;
  }
  return words;
}

inline bool is_month(std::string_view word) {
  for (const std::string_view month :
       {"january", "february", "march", "april", "may", "june", "july", "august", "september",
        "october", "november", "december"})
    if (word.size() >= 3 && month.starts_with(word)) return true;
  return false;
}

/// 2024-01-31, 31.1.24, 1/2024, 31st Jan, "Wed, 31 Jan 2024 10:00 GMT", 31. Mai 2024, 10:30.
inline bool looks_like_date(std::string_view text) {
  if (text.size() > 48) return false;
  std::size_t years = 0, days = 0, others = 0, months = 0, strange = 0;
  for (const std::string& word : split_words(text)) {
    if (is_digit(word[0])) {
      const bool is_year = (word.size() == 4 || word.size() == 8) &&
                           (word.starts_with("19") || word.starts_with("20"));
      ++(is_year ? years : word.size() <= 2 ? days : others);
    } else if (is_month(word)) {
      ++months;
    } else if (!is_among(word, {"t", "z", "q", "w", "am", "pm", "st", "nd", "rd", "th", "utc"})) {
      ++strange;
    }
  }
  if (months > 0) return years + days > 0 && strange <= 2;
  if (years > 0 && days + others > 0) return strange <= (days > 0 ? 3 : 0) && days + 1 >= others;
  const bool has_time = text.size() >= 4 && text.find(':') <= text.size() - 3;
  return strange == 0 && (days >= 3 || (days == 2 && has_time));
}

/// A whole number such as 20240131.
inline bool is_compact_date(double value) {
  if (!is_whole(value) || value < 19000101 || value > 20991231) return false;
  const auto digits = static_cast<int>(value);
  const int month = digits / 100 % 100, day = digits % 100;
  return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/// A number with something around it: $12.50, 12 kg, 15%, (22.25), 22.25-, <0.1.
inline bool looks_like_amount(std::string_view text) {
  std::size_t i = 0;
  for (; i < text.size() && !is_digit(text[i]); ++i)
    if (is_letter(text[i]) || text[i] == '#' || i > 4) return false;
  if (i == text.size()) return false;
  const auto in_number = [&](char c) { return is_digit(c) || c == '.' || c == ',' || c == ' '; };
  while (i < text.size() && in_number(text[i])) ++i;
  const std::string_view unit = text.substr(i);
  return unit.size() <= 8 && unit.find_first_of("0123456789") == std::string_view::npos;
}

inline bool names_a_date(std::string_view name) {
  for (const std::string& word : split_words(name))
    if (is_among(word, {"date", "datetime", "datum", "fecha", "dob", "birthday"})) return true;
  return false;
}

/// "id", "user_id", "PassengerId".
inline bool names_an_identifier(std::string_view name) {
  const auto words = split_words(name);
  return !words.empty() &&
         (is_among(words.back(), {"id", "uid", "identifier"}) || words[0] == "id");
}

/// "row", "No.", "#", "Sample Number", "Unnamed: 0"; but not "Reynolds number".
inline bool names_a_row_number(std::string_view name) {
  const auto words = split_words(name);
  for (const std::string& word : words)
    if (!is_digit(word[0]) &&
        !is_among(word, {"row",     "rownames", "line",        "index",  "idx",    "no",
                         "nr",      "num",      "number",      "sample", "serial", "case",
                         "record",  "obs",      "observation", "key",    "code",   "subject",
                         "patient", "customer", "unnamed",     "column"}))
      return false;
  return name == "#" || (!words.empty() && !is_digit(words[0][0]));
}

}  // namespace kbcc::detail
