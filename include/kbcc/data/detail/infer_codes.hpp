#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <kbcc/data/detail/infer_inputs.hpp>

// Whether whole numbers are quantities or codes, judged by how other columns vary with them.
namespace kbcc::detail {

/// A column as one number of moderate size for each of the table's rows, 0 where it has none.
/// Labels get arbitrary numbers, whose mean still shifts with the labels' shares.
inline std::vector<double> signal_of(const column_profile& p, const cell_format& format,
                                     const std::vector<std::string>& labels) {
  constexpr double most_spreads = 3;
  const lookup known(labels, fold_label);
  const column_values values = p.read(format, labels.empty() ? nullptr : &known);
  std::vector<double> signal(p.data.rows());
  if (values.numbers.empty()) return signal;
  if (const interval range = range_of(values.numbers); range.low == range.high) return signal;
  const scaling scale = labels.empty() ? quantile_scaling(values.numbers) : scaling{};
  for (std::size_t i = 0; i < values.rows.size(); ++i) {
    const double x = values.numbers[i];
    signal[values.rows[i]] =
        labels.size() > 2
            ? random_generator(static_cast<std::uint64_t>(x)).within(1)
            : std::clamp((x - scale.centre) / scale.spread, -most_spreads, most_spreads);
  }
  return signal;
}

inline value_effect effect_on(const std::vector<double>& signal, const value_groups& groups,
                              const column_values& values) {
  std::vector<double> aligned(values.rows.size());
  for (std::size_t i = 0; i < aligned.size(); ++i) aligned[i] = signal[values.rows[i]];
  return effect_of(groups, aligned);
}

/// Makes a number a category too, where its values repeat and the target jumps between them.
[[gnu::cold]] inline void try_codes(const column_profile& p, const std::vector<double>& target,
                                    proposal& made) {
  constexpr std::size_t fewest_values = 5;  // a network shapes fewer by itself
  constexpr double least_of_target = 0.02;
  // With few rows to a value, a quantity's uneven scatter passes for jumps more easily.
  constexpr std::size_t many_rows = 30;
  constexpr double least_with_many = 0.2, least_with_few = 0.6;
  input_column& input = made.inputs.front();
  const column_values values = p.read(input.format);
  const auto groups =
      group_values(values.numbers, std::min(values.numbers.size() / 2, limits::categories));
  if (!groups || groups->values.size() < fewest_values) return;
  const double least_of_effect =
      values.numbers.size() >= many_rows * groups->values.size() ? least_with_many : least_with_few;
  const value_effect effect = effect_on(target, *groups, values);
  if (!effect.beyond_chance(effect.jagged) || effect.jagged < least_of_target ||
      effect.jagged < least_of_effect * effect.explained)
    return;
  made.notes.push_back(p.note_of(note_kind::codes, groups->values.size()));
  add_codes(p, *groups, values, input, made.notes);
}

}  // namespace kbcc::detail
