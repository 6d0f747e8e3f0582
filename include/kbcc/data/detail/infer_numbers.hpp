#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/column_profile.hpp>
#include <kbcc/data/detail/scaling.hpp>
#include <kbcc/data/detail/value_groups.hpp>

// Whether a column holds numbers, and how they are spelled. docs/tables.md states these rules.
namespace kbcc::detail {

/// So many values are few enough to be labels, whatever they look like.
inline constexpr std::size_t few_values = 12;

/// What the texts of a column show, taken as amounts.
struct amount_survey {
  std::map<std::string, level> units{};  // by their singular
  std::size_t exact_cells = 0;           // those that are not bounds
  std::size_t other_texts = 0;           // distinct ones, which are no amounts at all
  level bounds{}, doubtful{};
  bool has_point = false, has_comma = false, minus_trails = false;

  explicit amount_survey(const std::vector<level>& texts) {
    const auto count = [](level& tally, const level& text, std::string_view label) {
      if (tally.count == 0) tally = {std::string(label), 0, text.first_row};
      tally.count += text.count;
    };
    for (const level& text : texts) {
      const auto found = read_amount(text.label);
      if (!found) {
        if (!is_missing_among_numbers(text.label)) ++other_texts;
        continue;
      }
      if (!found->unit.empty()) count(units[std::string(singular(found->unit))], text, found->unit);
      if (found->is_bound)
        count(bounds, text, text.label);
      else
        exact_cells += text.count;
      if (found->number.mark >= decimal_mark::maybe_point) count(doubtful, text, text.label);
      minus_trails |= found->minus_trails;
      has_point |= found->number.mark == decimal_mark::point;
      has_comma |= found->number.mark == decimal_mark::comma;
    }
  }
};

/// Reads every cell that is a number, has the column's unit, or is a bound such as <1.
[[gnu::cold]] inline numeric_column read_numbers(const column_profile& p,
                                                 const amount_survey& amounts) {
  numeric_column read{p.format};
  // A unit on a few cells is more likely a slip, such as 1O for 10, or 19% among fractions.
  const level* unit = nullptr;
  for (const auto& entry : amounts.units)
    if (!unit || entry.second.count > unit->count) unit = &entry.second;
  if (unit && (is_currency(unit->label) ||
               2 * unit->count > p.number_cells + amounts.exact_cells + amounts.bounds.count)) {
    read.format.unit = unit->label;
    read.notes.push_back({note_kind::unit, p.name(), unit->count, "", unit->label});
  }
  if (amounts.has_point != amounts.has_comma && !p.cells().decimal_is_certain) {
    read.format.decimal = amounts.has_point ? '.' : ',';
  } else if (amounts.doubtful.count > 0 && !p.cells().decimal_is_certain) {
    if (read.format.decimal == 0)
      read.format.decimal = p.data.origin().separator == ';' ? ',' : '.';
    read.notes.push_back(p.note_of(note_kind::number_style, amounts.doubtful, 0));
    read.notes.back().other =
        number_text(read_amount(amounts.doubtful.label)->value(read.format.decimal));
  }
  if (amounts.bounds.count > 0) {
    read.notes.push_back(p.note_of(note_kind::stated_bounds, amounts.bounds, amounts.bounds.count));
    read.notes.back().other =
        number_text(read_amount(amounts.bounds.label)->value(read.format.decimal));
  }
  read.values = p.read(read.format);
  return read;
}

/// Whether a column's other texts are as much a part of it as its numbers, and not slips.
[[gnu::cold]] inline bool holds_labels(const column_profile& p, const amount_survey& amounts,
                                       const column_values& values) {
  const std::size_t numbers = values.numbers.size(), others = values.unknowns;
  if (p.number_cells + amounts.exact_cells == 0) return true;  // such as <=50K and >50K
  if (amounts.minus_trails && values.whole() && group_values(values.numbers, few_values))
    return true;  // grades such as 2+, 2 and 2-
  if (others == 0 || p.cells().kind(values.first_unknown) == cell_kind::number) return false;
  const auto few = group_values(values.numbers, few_values);
  if (few && few->values.size() <= 1) return true;
  // One word, such as "unknown", does not turn measurements into labels, however common it is.
  if (numbers < others) return few || p.texts.size() > 3;
  if (others * 20 < numbers + others) return false;
  const bool graded = few && others >= 3 && p.texts.size() * 2 <= p.text_cells;  // 2, 4, "more"
  const bool codes = values.whole() && amounts.other_texts >= 10;  // 113803 and "PC 17599"
  return graded || codes;
}

/// Nothing for a column of labels. With `insist`, there is no such column.
[[gnu::cold]] inline std::optional<numeric_column> try_numbers(const column_profile& p, bool insist,
                                                               std::string_view remedy) {
  const amount_survey amounts(p.texts);
  if (!insist && p.number_cells + amounts.exact_cells == 0) return {};
  numeric_column read = read_numbers(p, amounts);
  if (!insist && holds_labels(p, amounts, read.values)) return {};
  if (read.values.unknowns > 0) refuse_cells(p, read, remedy);
  return read;
}

inline bool is_listed_marker(double value) {
  constexpr std::array<double, 8> sizes{999, 999.25, 999.9, 9999, 9999.9, 99999, 999999, 9999999};
  return value == -99 || value == -99.9 ||
         (std::abs(value) >= sizes[0] && std::ranges::count(sizes, std::abs(value)) > 0);
}

/// Takes a listed marker as missing where it lies far from the rest. In a target, where that costs
/// a row, a large number may be a true one, so only negative markers count.
[[gnu::cold]] inline void find_markers(const column_profile& p, bool is_target,
                                       numeric_column& read) {
  constexpr double ranges_away = 2;
  if (read.values.numbers.empty()) return;
  const auto is_marker = [&](double x) { return is_listed_marker(x) && (x < 0 || !is_target); };
  const interval range = range_of(read.values.numbers);
  if (!is_marker(range.low) && !is_marker(range.high)) return;
  std::map<double, std::size_t> markers;
  std::optional<interval> rest;
  for (const double value : read.values.numbers) {
    if (is_marker(value))
      ++markers[value];
    else
      rest = rest.value_or(interval{value, value}).with(value);
  }
  if (!rest || rest->low == rest->high) return;
  for (const auto& [marker, count] : markers) {
    if (rest->widened(ranges_away).contains(marker) && (marker > 0 || rest->low < 0)) continue;
    read.format.missing_numbers.push_back(marker);
    read.notes.push_back({note_kind::missing_marker, p.name(), count, "", number_text(marker)});
  }
  read.values = p.read(read.format);
}

/// A number's input, or a date's but for its cycles.
[[gnu::cold]] inline input_column number_input(const column_profile& p, const numeric_column& read,
                                               bool scale) {
  const std::vector<double>& numbers = read.values.numbers;
  input_column input{.name = p.name(),
                     .fill = {0},
                     .blank_flag = read.values.blanks > 0,
                     .format = read.format,
                     .range = range_of(numbers)};
  input.two_valued = has_at_most_two_values(numbers, *input.range);
  if (scale)
    choose_scaling(numbers, input);
  else
    input.fill = {standard_scaling(numbers).centre};
  return input;
}

}  // namespace kbcc::detail
