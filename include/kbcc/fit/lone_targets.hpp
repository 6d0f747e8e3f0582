#pragma once

// Under squared error one mistyped target can outweigh all the other rows.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <kbcc/fit/search.hpp>

namespace kbcc {

/// Limits the pull of the few rows that a trial missed by far more than any other, as Huber's loss
/// would. A long tail of true values has no such gap, and is left alone.
struct lone_targets {
  std::size_t most = 3;
  /// A lone row's squared error is so many times that of the next row, and that of the mean.
  double gap = 10;

  /// Moves their targets toward the held-out answers, until they are missed as far as the next row
  /// is. Returns whether any moved; the folds must then be made again.
  template <real Real>
  bool limit(search<Real>& run, const trial<Real>& tried) const {
    problem<Real>& task = run.task;
    const std::vector<double>& errors = tried.row_errors;
    if (task.classifies() || task.validation || run.options.loss || run.options.from ||
        errors.size() <= most)
      return false;
    std::vector<std::size_t> worst = detail::first_indices(errors.size());
    std::ranges::partial_sort(worst, worst.begin() + static_cast<std::ptrdiff_t>(most + 1), {},
                              [&](std::size_t i) { return -errors[i]; });
    std::size_t count = most;
    while (count > 0 &&
           errors[worst[count - 1]] <= gap * std::max(errors[worst[count]], run.baseline().error))
      --count;
    for (std::size_t k = 0; k < count; ++k) {
      const auto [f, row] = run.held_out_at(worst[k]);
      const member<Real>& judge = tried.members[f];
      const auto answer =
          judge.network.predict(inputs_for(task, judge, take_rows(task.data, std::vector{row})));
      const auto share = static_cast<Real>(std::sqrt(errors[worst[count]] / errors[worst[k]]));
      for (std::size_t o = 0; o < answer.size(); ++o)
        if (Real& target = task.data.targets(row, o); target != no_target<Real>)
          target = std::lerp(answer(0, o), target, share);
      run.summary.notes.push_back(
          {.kind = note_kind::lone_target, .count = 1, .place = task.place(row)});
    }
    for (std::size_t o = 0; o < task.start.outputs() && count > 0; ++o) rescale(task, o);
    return count > 0;
  }

 private:
  /// The lone rows had a large part in the mean and standard deviation.
  template <real Real>
  static void rescale(problem<Real>& task, std::size_t output) {
    double count = 0, mean = 0, squares = 0;
    for (std::size_t r = 0; r < task.data.rows(); ++r)
      if (const double target = task.data.targets(r, output); target != no_target<Real>) {
        const double gap = target - mean;
        mean += gap / ++count;
        squares += gap * (target - mean);
      }
    if (!(squares > 0)) return;
    const double spread = std::sqrt(squares / count);
    for (std::size_t r = 0; r < task.data.rows(); ++r)
      if (Real& target = task.data.targets(r, output); target != no_target<Real>)
        target = static_cast<Real>((target - mean) / spread);
    scaling& scale = task.how.targets[output].scale;
    scale.centre += mean * scale.spread;
    scale.spread *= spread;
  }
};

}  // namespace kbcc
