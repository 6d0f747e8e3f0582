#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/cell_text.hpp>

// What a column's name says about it. docs/tables.md lists these words.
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

inline bool has_word(std::string_view name, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(split_words(name),
                             [&](const std::string& word) { return is_among(word, wanted); });
}

inline bool names_a_date(std::string_view name) {
  return has_word(name, {"date", "datetime", "timestamp", "datum", "fecha", "dob", "birthday"});
}

inline bool names_a_quantity(std::string_view name) {
  return has_word(name, {"count", "num", "total", "amount", "quantity", "price", "age", "rating",
                         "score", "stars", "quality"});
}

inline bool names_classes(std::string_view name) {
  const auto words = split_words(name);
  return !words.empty() && is_among(words.back(), {"class", "label", "category", "type", "digit",
                                                   "species", "cluster", "group", "code", "id"});
}

/// "id", "PassengerId", "row", "No.", "#", "Sample Number", "Unnamed: 0"; not "Reynolds number".
inline bool names_an_identifier(std::string_view name) {
  const auto words = split_words(name);
  if (words.empty() || is_digit(words[0][0])) return name == "#";
  if (is_among(words.back(), {"id", "uid", "identifier"}) || words[0] == "id") return true;
  return std::ranges::all_of(words, [](const std::string& word) {
    return is_digit(word[0]) ||
           is_among(word, {"row",     "rownames", "line",        "index",  "idx",    "no",
                           "nr",      "num",      "number",      "sample", "serial", "case",
                           "record",  "obs",      "observation", "key",    "code",   "subject",
                           "patient", "customer", "unnamed",     "column"});
  });
}

}  // namespace kbcc::detail
