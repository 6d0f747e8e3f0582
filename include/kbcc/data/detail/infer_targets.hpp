#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/detail/infer_codes.hpp>

// Whether a target is classes or numbers. docs/tables.md states these rules, in this order.
namespace kbcc::detail {

[[noreturn]] inline void refuse_target(const column_profile& p, const std::string& reason) {
  fail(p.data.origin().name, ": the target, ", column_label(p.name()), ", ", reason);
}

[[gnu::cold]] inline void set_classes(const column_profile& p, const std::vector<level>& levels,
                                      encoding& how, note_list& notes) {
  if (levels.empty()) refuse_target(p, "has no values");
  if (levels.size() > limits::classes)
    refuse_target(p, concat("has more than the limit of ", limits::classes,
                            " classes; choose another target"));
  for (const level& value : levels) how.classes.push_back(value.label);
  if (levels.size() == 1) notes.push_back(p.note_of(note_kind::one_class, levels[0], 1));
  note_odd_levels(p, levels, notes);
}

/// Texts keep their letter case, since i and I may differ.
[[gnu::cold]] inline void add_text_target(const column_profile& p, bool asked, encoding& how,
                                          note_list& notes) {
  constexpr std::size_t small_table = 50;
  const std::vector<level> levels = sorted_levels(p, p.texts);
  if (!asked && p.filled() > small_table && levels.size() * 2 > p.filled())
    refuse_target(p, concat("has ", levels.size(), " different texts in ", p.filled(),
                            " rows; choose another target, or set the task to classify"));
  how.targets.push_back({.name = p.name(), .format = p.format});
  set_classes(p, levels, how, notes);
  join_letter_cases(p, note_kind::similar_classes, notes);
}

/// Adds a target. One of numbers stays numbers until `choose_task` has seen the inputs.
[[gnu::cold]] inline void add_target(const column_profile& p, std::optional<task> asked,
                                     bool finds_markers, encoding& how, note_list& notes) {
  if (p.cells().one_of > 0) {
    if (asked == task::regress)
      fail(p.data.origin().name, ": its one-of-n outputs are classes, not values for regression");
    how.targets.push_back({.name = p.name()});
    how.one_of_n = p.cells().one_of_values;
    for (std::size_t k = 1; k <= p.cells().one_of; ++k) how.classes.push_back(concat(k));
    return;
  }
  if (p.cells().nominal && asked != task::regress) return add_text_target(p, true, how, notes);
  if (!asked && holds_date_texts(p, date_survey(p.texts)))
    refuse_target(p, "holds dates; choose another target, or set the task to classify");
  std::optional<numeric_column> read;
  if (asked != task::classify || (!p.has_words() && p.number_cells > 0))
    read =
        try_numbers(p, asked == task::regress, ", or set the task to classify (--task classify)");
  if (read && !asked && p.has_words() && group_values(read->values.numbers, 2)) read.reset();
  if (!read && p.filled() > 0) return add_text_target(p, asked.has_value(), how, notes);
  if (read && finds_markers) find_markers(p, true, *read);
  if (!read || read->values.numbers.empty()) refuse_target(p, "has no values");
  const std::vector<double>& numbers = read->values.numbers;
  how.targets.push_back(
      {p.name(), standard_scaling(numbers), range_of(numbers).low >= 0, read->format});
  notes.insert(notes.end(), read->notes.begin(), read->notes.end());
}

/// For a target that had missing cells. Unlike an input's, they may stand for unknown answers.
[[gnu::cold]] inline void note_ticked_target(const column_profile& p, const encoding& how,
                                             note_list& notes) {
  const bool has_one_value =
      how.classes.empty() ? group_values(p.read(how.targets[0].format).numbers, 1).has_value()
                          : how.classes.size() == 1;
  if (has_one_value)
    notes.push_back(note_on(note_kind::ticked_target, p.data, p.rows[0], p.index, p.rows.size()));
}

/// Points out the few values of a target that a wide gap parts from the others, if they make up
/// most of its squared error. They may be true, so they still train.
[[gnu::cold]] inline void note_far_targets(const column_profile& p, const cell_format& format,
                                           note_list& notes) {
  constexpr std::size_t fewest_rows = 10, rows_for_each = 50;
  constexpr double gap = 4;
  const column_values values = p.read(format);
  if (values.numbers.size() < fewest_rows) return;
  std::vector<double> distances = values.numbers;
  const double median = quantile_of(distances, 0.5);
  const auto distance = [&](double value) { return std::abs(value / 2 - median / 2); };
  for (double& each : distances) each = distance(each);
  const std::size_t most = 1 + distances.size() / rows_for_each;
  std::ranges::partial_sort(distances, distances.begin() + std::ptrdiff_t(most + 1),
                            std::greater{});
  std::size_t count = most;
  while (count > 0 && distances[count - 1] / gap <= distances[count]) --count;
  if (count == 0 || distances[count] == 0) return;
  double far_squares = 0, other_squares = 0;
  for (std::size_t i = 0; i < distances.size(); ++i)
    (i < count ? far_squares : other_squares) += std::pow(distances[i] / distances[0], 2);
  if (far_squares <= other_squares) return;

  interval others{median, median};
  for (const double value : values.numbers)
    if (distance(value) < distances[count - 1] / 2) others = others.with(value);
  const auto farthest = std::ranges::max_element(values.numbers, {}, distance);
  const std::size_t row = values.rows[static_cast<std::size_t>(farthest - values.numbers.begin())];
  notes.push_back(note_on(note_kind::far_target, p.data, row, p.index, count));
  notes.back().other = concat(number_text(others.low), " to ", number_text(others.high));
}

/// How the inputs' means depend on the target's value, over at most so many of them.
[[gnu::cold]] inline value_effect effect_on_inputs(const column_profile& target,
                                                   const column_values& values,
                                                   const value_groups& groups,
                                                   const std::vector<proposal>& inputs) {
  constexpr std::size_t most = 64;
  value_effect sum;
  for (std::size_t i = 0; i < inputs.size(); i += (inputs.size() + most - 1) / most) {
    if (inputs[i].inputs.size() != 1) continue;
    const input_column& input = inputs[i].inputs.front();
    const column_profile p(target.data, inputs[i].column, target.rows, {});
    sum += effect_on(signal_of(p, input.format, input.categories), groups, values);
  }
  return sum;
}

/// For whole numbers that repeat. Neighbouring values of a count or a rating come with similar
/// inputs, while neighbouring class codes have nothing in common.
[[gnu::cold]] inline bool holds_class_codes(const column_profile& p, const column_values& values,
                                            const value_groups& groups,
                                            const std::vector<proposal>& inputs) {
  // The share of the effect that must be jagged. Evenly filled values are likelier to be classes.
  constexpr double of_few_even = 0.1, of_few = 0.3, of_many = 0.6;
  if (names_classes(p.name())) return true;
  if (names_a_quantity(p.name())) return false;
  const index_list& counts = groups.counts;
  const bool thins_out = 4 * counts.back() < std::ranges::max(counts);
  // Three classes are often in order by chance, so only 0, 1, 2 can be a count.
  const bool counts_to_two = groups.values == std::vector{0.0, 1.0, 2.0} && thins_out &&
                             counts[0] > counts[1] && counts[1] > counts[2];
  if (counts.size() == 3 && !counts_to_two) return true;
  const value_effect effect = effect_on_inputs(p, values, groups, inputs);
  const bool even = 2 * std::ranges::min(counts) >= std::ranges::max(counts);
  const double least = counts.size() > few_values ? of_many : even ? of_few_even : of_few;
  if (effect.beyond_chance(effect.jagged) && effect.jagged > least * effect.explained) return true;
  if (effect.beyond_chance(effect.explained / 2)) return false;
  return counts.size() <= few_categories && !thins_out;
}

/// Turns a lone target of numbers into classes, where that is asked for or likelier.
[[gnu::cold]] inline void choose_task(const column_profile& p, bool asked_for_classes,
                                      const std::vector<proposal>& inputs, encoding& how,
                                      note_list& notes) {
  target_column& target = how.targets.front();
  const column_values values = p.read(target.format);
  if (!asked_for_classes) {
    const std::size_t rows = values.numbers.size();
    const auto groups =
        group_values(values.numbers, values.whole() ? std::min(rows / 2 + 1, limits::classes) : 2);
    if (!groups || rows < 3 || groups->values.size() < 2 || p.has_words() ||
        !target.format.unit.empty())
      return;
    const std::size_t count = groups->values.size();
    if (count > 2 && std::ranges::min(groups->counts) < 2 && rows < 5 * count) return;
    const bool classes = count == 2 || holds_class_codes(p, values, *groups, inputs);
    if (classes || count <= few_categories)
      notes.push_back(
          p.note_of(classes ? note_kind::numeric_classes : note_kind::numeric_target, count));
    if (!classes) return;
  }
  target = {.name = target.name, .format = target.format};
  set_classes(p, number_levels(p, values), how, notes);
}

}  // namespace kbcc::detail
