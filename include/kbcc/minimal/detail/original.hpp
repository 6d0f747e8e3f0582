#pragma once

// The large network at the head of a path, and its held-out error.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include <kbcc/fit/detail/ladders.hpp>

namespace kbcc::detail {

/// Trains a new one. A curve takes few units only of the right kind, so for numbers a ReLU gets
/// its turn after tanh.
template <real Real>
trial<Real> large_network(session<Real>& run, const held_out<Real>& rows,
                          const std::optional<function<Real>>& chosen) {
  const std::size_t width = run.task.data.rows() < 2500 ? 48 : 128;
  const auto made_of = [&](const function<Real>& unit) {
    const network<Real> start = starting_network<Real>(run, {width}, unit, std::nullopt);
    trial<Real> first = restraint_ladder(run, rows, rows.starting_from(start));
    trial<Real> longer = settled(run, rows, first, first.held, 2);
    return longer.error < first.error ? longer : first;
  };
  if (chosen) return made_of(*chosen);
  if (run.task.classifies()) return made_of(unit::smooth_relu{});
  trial<Real> smooth = made_of(unit::tanh{});
  trial<Real> cornered = made_of(unit::relu{});
  const bool wins = cornered.error < 0.95 * smooth.error && clearly_better(cornered, smooth, 2);
  return wins ? cornered : smooth;
}

/// Whether the caller's model has learned these very rows: its scaling is their fingerprint.
template <real Real>
bool was_trained_on(const table& rows, const session<Real>& run) {
  if (!run.options.from || run.task.validation) return false;
  const encoding& known = run.task.how;
  encoding_options wanted{run.options.targets, run.options.ignore, run.options.weight_column,
                          known.task(), true};
  if (wanted.targets.empty() && known.has_header && rows.has_header())
    for (const target_column& target : known.targets)
      if (rows.try_find(target.name)) wanted.targets.push_back(target.name);
  const encoding how = infer_encoding(rows, wanted).encoding;
  return std::ranges::all_of(known.inputs, [&inputs = how.inputs](const input_column& column) {
    return std::ranges::find(inputs, column) != inputs.end();
  });
}

/// A model's error on rows that it has learned flatters it. A copy trains on without the held-out
/// rows, and the gap that opens between those and the others is added to the model's own error.
template <real Real>
trial<Real> as_if_unseen(session<Real>& run, const held_out<Real>& rows) {
  trial<Real> original = rows.starting_from(run.task.start);
  trial<Real> copy = restraint_ladder(run, rows, original);
  double learned = 0;
  rows.after(copy, {}, [&](lineage<Real> fold, const rows_of<Real>& training) {
    learned += run.measure(fold.net, training).squared_error /
               static_cast<double>(training.rows() * copy.folds.size());
    return fold;
  });
  if (run.interruption()) return original;
  const double estimate = original.error + std::max(0.0, copy.error - learned);
  run.summary.notes.emplace_back(
      "The model had learned these rows, so its error on others was estimated; validation rows "
      "would measure it.");
  // A copy that training has spoiled is no place to start from.
  trial<Real> top = copy.error < 2 * estimate ? copy : original;
  // The smaller networks are judged with a fold's rows too, so the copy is the fair rival while
  // the estimate, which runs low, can bear it out.
  top.error = std::min(copy.error, 1.25 * estimate);
  return top;
}

}  // namespace kbcc::detail
