#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/detail/infer_categories.hpp>
#include <kbcc/data/detail/infer_dates.hpp>

// What one column becomes. docs/tables.md states these rules, in this order.
namespace kbcc::detail {

/// What the user has said that a column is.
enum class column_role { unsaid, numbers, categories, dates };

/// A column's inputs: one, one for each letter, or none if it is left out.
struct proposal {
  std::size_t column = 0;
  std::vector<input_column> inputs{};
  note_list notes{};
  bool may_be_code = false;  // whole numbers, with no role given
};

/// Whether nine numbers in ten are one more than the number above.
inline bool counts_rows(const std::vector<double>& numbers) {
  std::size_t steps = 0;
  for (std::size_t i = 1; i < numbers.size(); ++i)
    if (numbers[i] == numbers[i - 1] + 1) ++steps;
  return numbers.size() >= 3 && steps * 10 >= (numbers.size() - 1) * 9;
}

/// The values alone cannot tell a row number from x = 1, 2, 3, so the name decides.
inline bool holds_row_numbers(const column_profile& p, const std::vector<double>& whole) {
  return whole.size() >= 3 && p.data.has_header() && names_an_identifier(p.name()) &&
         (counts_rows(whole) || !mostly_repeat(group_values(whole).counts));
}

/// A number that is also a category, found by its value.
[[gnu::cold]] inline void add_codes(const column_profile& p, const value_groups& groups,
                                    const column_values& values, input_column& input,
                                    note_list& notes) {
  std::vector<level> levels;
  levels.reserve(groups.values.size());
  for (std::size_t k = 0; k < groups.values.size(); ++k)
    levels.push_back(
        {number_text(groups.values[k]), groups.counts[k], values.rows[groups.firsts[k]]});
  for (const std::size_t k : set_categories(p, std::move(levels), input, notes))
    input.codes.push_back(groups.values[k]);
}

[[gnu::cold]] inline proposal left_out(const column_profile& p, note_kind reason) {
  return {p.index, {}, {p.note_of(reason)}};
}

[[gnu::cold]] inline proposal propose_tick_box(const column_profile& p, const level& tick,
                                               const cell_format& format) {
  proposal made{p.index, {}, {p.note_of(note_kind::tick_box, tick, tick.count)}};
  made.inputs = {category_input(p, {tick}, format, made.notes)};
  return made;
}

[[gnu::cold]] inline proposal propose_numbers(const column_profile& p, numeric_column read,
                                              column_role role, const encoding_options& options) {
  const bool unsaid = role == column_role::unsaid;
  const bool adapts = unsaid && options.scale_inputs && !read.format.date;
  if (adapts) find_markers(p, false, read);
  if (!read.format.date && (adapts || role == column_role::dates))
    try_date_numbers(p, options.date_order, !unsaid, read);
  const column_values& values = read.values;
  if (values.numbers.empty()) return left_out(p, note_kind::empty_column);
  const bool is_date = read.format.date.has_value(), whole = !is_date && values.whole();
  if (unsaid && whole && holds_row_numbers(p, values.numbers))
    return left_out(p, note_kind::row_numbers);

  input_column input = number_input(p, read, options.scale_inputs || is_date);
  if (unsaid && !is_date && !p.has_words() && !p.from_matrix() && values.blanks > 0 &&
      input.range->low == input.range->high)
    return propose_tick_box(p, number_levels(p, values).front(), read.format);
  if (is_date) add_cycles(values.numbers, input, read.notes);
  if (role == column_role::categories)
    add_codes(p, group_values(values.numbers), values, input, read.notes);
  add_if_counted(read.notes, p.note_of(note_kind::blanks, values.blanks));
  const bool may_be_code = adapts && whole && !input.two_valued;
  return {p.index, {std::move(input)}, std::move(read.notes), may_be_code};
}

inline bool holds_sentences(const column_profile& p) {
  std::ptrdiff_t spaces = 0;
  for (const level& text : p.texts) spaces += std::ranges::count(text.label, ' ');
  return spaces >= 3 * std::ssize(p.texts);
}

[[gnu::cold]] inline proposal propose_labels(const column_profile& p, column_role role) {
  constexpr std::size_t small_table = 20;  // too few rows for half of them to repeat
  proposal made{p.index};
  std::vector<level> levels =
      sorted_levels(p, join_letter_cases(p, note_kind::joined_cases, made.notes));
  if (levels.empty()) return left_out(p, note_kind::empty_column);
  if (role == column_role::unsaid) {
    if (levels.size() == 1)
      return levels[0].count == p.rows.size() ? left_out(p, note_kind::constant_column)
                                              : propose_tick_box(p, levels[0], p.format);
    const bool repeats = mostly_repeat(counts_of(levels)) ||
                         (p.filled() <= small_table && levels.size() < p.filled());
    if (!repeats && !holds_sequences(p))
      return left_out(p, holds_sentences(p) ? note_kind::free_text : note_kind::identifiers);
    if (!repeats) {
      made.notes.clear();
      made.inputs = sequence_inputs(p, made.notes);
      return made;
    }
    if (p.number_cells > 0 && !p.texts.empty() && !p.cells().nominal)
      made.notes.push_back(p.note_of(note_kind::mixed_categories, p.texts.front(), p.text_cells));
  }
  note_odd_levels(p, levels, made.notes);
  made.inputs = {category_input(p, std::move(levels), p.format, made.notes)};
  return made;
}

/// Throws for a column that is refused.
[[gnu::cold]] inline proposal propose_input(const column_profile& p, column_role role,
                                            const encoding_options& options) {
  using enum column_role;
  const bool only_marks = p.number_cells == 0 && !p.has_words();
  if (p.filled() == 0 || (only_marks && role != unsaid && role != categories))
    return left_out(p, note_kind::empty_column);
  if (role == categories ? !p.from_matrix() : role == unsaid && p.cells().nominal)
    return propose_labels(p, role);
  const std::string remedy =
      role != unsaid ? "" : ", or make the column categories with " + option_and_flag("categories");
  std::optional<numeric_column> read;
  if (role == unsaid || role == dates)
    read = try_date_texts(p, options.date_order, role == dates, remedy);
  if (!read) read = try_numbers(p, role != unsaid, remedy);
  return read ? propose_numbers(p, std::move(*read), role, options) : propose_labels(p, role);
}

}  // namespace kbcc::detail
