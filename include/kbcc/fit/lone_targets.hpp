#pragma once

// Under squared error one mistyped target can outweigh all the other rows.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/fit/search.hpp>

namespace kbcc {

/// Limits the pull of the few rows that both a trial and the mean miss by far more than any other.
/// A long tail of true values has no such gap, and is left alone.
struct lone_targets {
  std::size_t most = 3;
  /// A lone row's squared error is so many times that of the next row, and so many times the
  /// target's variance. A true value at the edge of the inputs can be missed by three deviations.
  double gap = 10, least_miss = 25;
  double tail = 0.01;  // afterwards it is missed as far as the best of this share of worst rows
  /// It may be true, as a large claim is. So the mean answer moves by at most this share of the
  /// targets' mean size, and the rest is spread over all rows.
  double most_shift = 0.05;

  /// Moves such targets toward the held-out answers. Returns whether any moved; the folds must then
  /// be made again.
  template <real Real>
  bool limit(search<Real>& run, const trial<Real>& tried) const {
    problem<Real>& task = run.task;
    std::vector<double> errors = tried.row_errors;
    if (task.classifies() || task.validation || run.options.loss || run.options.from ||
        errors.size() <= most)
      return false;
    for (std::size_t i = 0; i < errors.size(); ++i)
      errors[i] = std::min(errors[i], run.baseline().row_errors[i]);
    const std::size_t usual =
        std::max(most, static_cast<std::size_t>(tail * static_cast<double>(errors.size())));
    std::vector<std::size_t> worst = detail::first_indices(errors.size());
    std::ranges::partial_sort(worst, worst.begin() + static_cast<std::ptrdiff_t>(usual + 1), {},
                              [&](std::size_t i) { return -errors[i]; });
    std::size_t count = most;
    while (count > 0 && errors[worst[count - 1]] <=
                            std::max(gap * errors[worst[count]], least_miss * run.baseline().error))
      --count;
    if (count == 0) return false;

    const xt::xtensor<Real, 2> before = task.data.targets;
    for (const std::size_t lone : std::span(worst).first(count)) {
      const auto [f, row] = run.held_out_at(lone);
      const member<Real>& judge = tried.members[f];
      const auto answer =
          judge.network.predict(inputs_for(task, judge, take_rows(task.data, std::vector{row})));
      const auto share =
          static_cast<Real>(std::sqrt(errors[worst[usual]] / tried.row_errors[lone]));
      for (std::size_t o = 0; o < answer.size(); ++o)
        if (Real& target = task.data.targets(row, o); target != no_target<Real>)
          target = std::lerp(answer(0, o), target, share);
      run.summary.notes.push_back(
          {.kind = note_kind::lone_target, .count = 1, .place = task.place(row)});
    }
    for (std::size_t o = 0; o < before.shape(1); ++o) rescale(task, before, o);
    return true;
  }

 private:
  /// The lone rows had a large part in the mean and standard deviation.
  template <real Real>
  void rescale(problem<Real>& task, const xt::xtensor<Real, 2>& before, std::size_t output) const {
    dataset<Real>& data = task.data;
    scaling& scale = task.how.targets[output].scale;
    double total = 0, mean = 0, squares = 0, size = 0, lost = 0;
    for (std::size_t r = 0; r < data.rows(); ++r) {
      const double target = data.targets(r, output), step = target - mean;
      if (target == no_target<Real>) continue;
      const double weight = data.weights.empty() ? 1 : data.weights[r];
      total += weight;
      mean += step * weight / total;
      squares += weight * step * (target - mean);
      size += weight * std::abs(scale.centre + scale.spread * target);
      lost += weight * scale.spread * (before(r, output) - target);
    }
    const double spread = squares > 0 ? std::sqrt(squares / total) : 1;
    for (std::size_t r = 0; r < data.rows(); ++r)
      if (Real& target = data.targets(r, output); target != no_target<Real>)
        target = static_cast<Real>((target - mean) / spread);
    const double spread_out = lost - std::clamp(lost, -most_shift * size, most_shift * size);
    scale.centre += mean * scale.spread + (total > 0 ? spread_out / total : 0);
    scale.spread *= spread;
  }
};

}  // namespace kbcc
