#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/detail/column_profile.hpp>
#include <kbcc/data/detail/text_shapes.hpp>
#include <kbcc/data/table.hpp>

// The rules that tell what a column is. docs/tables.md states them for users.
namespace kbcc::detail {

inline constexpr std::size_t max_categories = 1000;
inline constexpr std::size_t few_values = 12;

enum class column_role {
  number,
  category,
  sequence,
  empty,
  constant_text,
  date,
  free_text,
  identifier,
  row_number
};

/// A column within the rows that train.
struct column_view {
  const table& data;
  std::size_t index;
  const index_list& rows;
  column_profile profile{data.cells(index), rows};

  [[nodiscard]] const column& cells() const { return data.cells(index); }
  [[nodiscard]] std::vector<level> numbers(std::size_t limit) const {
    return profile.numbers.empty() ? std::vector<level>{} : number_levels(cells(), rows, limit);
  }
};

/// Throws when the texts are slips in a column of numbers, rather than categories or codes.
[[gnu::cold]] inline void refuse_damaged_numbers(const column_view& view) {
  const column_profile& p = view.profile;
  if (p.texts.empty()) return;
  const std::size_t numbers = view.numbers(few_values).size(), texts = p.texts.size();
  const bool few_numbers = numbers <= few_values && (p.whole || numbers * 3 <= p.numbers.size());
  // Doors 2, 3, 4 and "5more": few values, and the texts are common and repeated.
  const bool graded = few_numbers && p.text_cells >= 2 * texts && p.text_cells >= 3 &&
                      p.text_cells * 20 >= p.filled();
  const bool amounts = p.mostly(looks_like_amount, p.numbers.size());
  // Tickets 113803 and "PC 17599": many different texts among whole numbers.
  const bool codes = p.whole && !amounts && texts >= 10;
  bool damaged = false;
  if (p.numbers.size() >= p.text_cells)
    damaged = !graded && !codes;
  else if (amounts)
    damaged = texts > 20 || (texts + numbers) * 2 > p.filled();
  else
    damaged = !few_numbers && texts <= 3;
  if (!damaged) return;
  const level* culprit = &p.texts.front();
  for (const level& text : p.texts)
    if (text.count < culprit->count) culprit = &text;
  fail(view.data.place(culprit->first_row, view.index), ": expected a number, got ",
       in_quotes(culprit->label),
       p.text_cells > 1 ? concat(" (", p.text_cells, " cells of the column are not numbers)") : "",
       "; write a plain number, leave the cell blank, or ignore the column");
}

inline bool holds_dates(const column_view& view) {
  const column_profile& p = view.profile;
  const bool named = names_a_date(view.cells().name);
  if (p.text_cells > p.numbers.size()) {
    const auto has_digit = [](std::string_view text) {
      return text.find_first_of("0123456789") != std::string_view::npos;
    };
    return p.mostly(looks_like_date) || (named && p.mostly(has_digit));
  }
  if (!p.texts.empty() || (!view.data.has_header() && view.data.origin().lines.empty()))
    return false;
  // From 10000 up lie spreadsheets' day numbers since 1927, and seconds since 1970.
  bool compact = named || p.numbers.size() >= 3, serial = named;
  for (std::size_t i = 0; i < p.numbers.size() && (compact || serial); ++i) {
    compact = compact && is_compact_date(p.numbers[i]);
    serial = serial && p.numbers[i] >= 10000;
  }
  return compact || serial;
}

/// Whether nine numbers in ten are one more than the number above.
inline bool counts_rows(const column_profile& p) {
  if (!p.whole || p.numbers.size() < 3) return false;
  std::size_t steps = 0;
  for (std::size_t i = 1; i < p.numbers.size(); ++i)
    if (p.numbers[i] == p.numbers[i - 1] + 1) ++steps;
  return steps * 10 >= (p.numbers.size() - 1) * 9;
}

/// The values alone cannot tell a row number from x = 1, 2, 3, so the name decides. Without names,
/// a first column that counts is dropped only for classes, which a sorted file would give away.
inline bool holds_numeric_identifiers(const column_view& view, task goal) {
  const column_profile& p = view.profile;
  const std::size_t count = p.numbers.size();
  if (!p.whole || count < 3) return false;
  const auto distinct = [&] { return view.numbers(count).size(); };
  if (!view.data.has_header())
    return view.index == 0 && !view.data.origin().lines.empty() && goal == task::classify &&
           count >= 20 && counts_rows(p) && distinct() == count;
  const std::string& name = view.cells().name;
  if (names_an_identifier(name)) return counts_rows(p) || distinct() * 2 > count;
  if (!names_a_row_number(name)) return false;
  return counts_rows(p) || (count >= 10 && distinct() * 10 >= count * 9);
}

/// Texts of one length, 8 letters or more, from a small alphabet: DNA or proteins.
inline bool holds_sequences(const column_profile& p) {
  const std::size_t length = p.texts.front().label.size();
  if (!p.numbers.empty() || length < 8 || p.texts.size() < 10) return false;
  std::array<bool, 128> seen{};
  std::size_t alphabet = 0;
  for (const level& text : p.texts) {
    if (text.label.size() != length) return false;
    for (const char c : text.label) {
      if (!is_letter(c) && c != '-') return false;
      if (!std::exchange(seen[static_cast<unsigned char>(c)], true)) ++alphabet;
    }
  }
  return alphabet <= 22;
}

inline bool rarely_repeats(std::size_t distinct, std::size_t cells) {
  return distinct > max_categories || (cells > 20 && distinct * 2 > cells) ||
         (distinct > 100 && distinct * 4 > cells);
}

inline column_role input_role(const column_view& view, task goal) {
  const column_profile& p = view.profile;
  if (p.filled() == 0) return column_role::empty;
  if (holds_dates(view)) return column_role::date;
  if (p.texts.empty())
    return holds_numeric_identifiers(view, goal) ? column_role::row_number : column_role::number;
  const std::size_t distinct = view.numbers(max_categories).size() + p.texts.size();
  if (names_an_identifier(view.cells().name) && distinct * 2 > p.filled())
    return column_role::identifier;
  refuse_damaged_numbers(view);
  if (distinct == 1) return column_role::constant_text;

  std::size_t spaces = 0;
  for (const level& text : p.texts)
    for (const char c : text.label) spaces += c == ' ' ? 1 : 0;
  const bool unique = distinct == p.filled() || rarely_repeats(distinct, p.filled());
  if (spaces >= 3 * p.texts.size() && (unique || distinct > 50 || p.missing > p.filled()))
    return column_role::free_text;
  if (!unique) return column_role::category;
  return holds_sequences(p) ? column_role::sequence : column_role::identifier;
}

/// Whether a target of numbers is better taken as classes.
inline bool holds_classes(const column_view& view) {
  constexpr std::size_t most = 32;
  const std::vector<level> levels = view.numbers(most);
  const std::size_t classes = levels.size(), rows = view.profile.numbers.size();
  if (classes == 2) return rows >= 3;
  if (classes < 2 || classes > most || !view.profile.whole) return false;
  std::size_t rarest = rows;
  for (const level& value : levels) rarest = std::min(rarest, value.count);
  const column_numbers& values = view.cells().numbers;
  const bool compact = values[levels.back().first_row] - values[levels.front().first_row] <
                       2 * static_cast<double>(classes);
  // Many values that thin out into a tail are a count, such as an age.
  if (classes > few_values) return compact && rarest >= 2 && rarest * classes * 10 >= rows;
  if (rarest >= 2) return compact || rows >= 5 * classes;
  return compact && rows >= 10 * classes;
}

}  // namespace kbcc::detail
