#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include <kbcc/data/folds.hpp>

#include <kbcc/fit/detail/moves.hpp>

namespace kbcc::detail {

/// One way of learning, carried out on each fold, and how it did on the rows held out. The measure
/// is squared error, for classes too: it is steadier than accuracy, and unlike log loss it is not
/// ruled by a few confident mistakes.
template <real Real>
struct trial {
  std::vector<lineage<Real>> folds{};
  std::vector<double> row_errors{};
  double error = 0;
  restraint held{};
  /// Should this trial win: takes a fold's network on to all the rows.
  std::function<lineage<Real>(lineage<Real>, const rows_of<Real>&)> finish{};
};

/// Whether `a` is below `b` by more than so many standard errors, row for row.
template <real Real>
bool clearly_better(const trial<Real>& a, const trial<Real>& b, double standard_errors) {
  const auto count = static_cast<double>(a.row_errors.size());
  const double gain = b.error - a.error;
  double scatter = 0;
  for (std::size_t r = 0; r < a.row_errors.size(); ++r)
    scatter += std::pow(b.row_errors[r] - a.row_errors[r] - gain, 2);
  return gain > standard_errors * std::sqrt(scatter) / count;
}

template <real Real>
std::vector<double> mean_targets(const dataset_view<Real>& rows) {
  std::vector<double> mean(rows.outputs());
  double total = 0;
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    const double weight = rows.weight(r);
    total += weight;
    for (std::size_t o = 0; o < mean.size(); ++o)
      mean[o] += (rows.targets(r)[o] - mean[o]) * weight / total;
  }
  return mean;
}

/// The rows by which sizes and settings are chosen: the caller's own, or stratified folds, as many
/// as it takes to hold out a few hundred rows.
template <real Real>
class held_out {
 public:
  explicit held_out(session<Real>& run, std::size_t enough = 250) : run_(run) {
    run.time_share = 0.5;
    if (run.task.validation) {
      folds_.push_back({run.rows, *run.task.validation});
      return;
    }
    const std::size_t rows = run.rows.rows();
    const std::size_t parts = rows < 2500    ? std::min<std::size_t>(rows, 5)
                              : rows < 12000 ? 6
                                             : std::max<std::size_t>(8, rows / 20000);
    const std::vector<double> strata = detail::strata(run.rows, run.task.classifies());
    const auto folds_for = [parts](std::size_t wanted, std::size_t among) {
      return std::clamp<std::size_t>((wanted * parts + among / 2) / std::max<std::size_t>(among, 1),
                                     1, parts);
    };
    const std::size_t used = std::max(folds_for(enough, rows), folds_for(60, uncommon(strata)));
    const std::vector<std::size_t> fold_of = assign_folds(strata, parts, run.next_seed());
    for (std::size_t f = 0; f < used; ++f) {
      auto [training, held] = split_fold(fold_of, f);
      folds_.push_back({run.rows.select(std::move(training)), take_rows(run.task.data, held)});
    }
  }

  /// Applies `move(lineage, training_rows)` to each fold of a trial, and judges the result.
  trial<Real> after(const trial<Real>& before, const restraint& held,
                    callback<lineage<Real>(lineage<Real>, const rows_of<Real>&)> move) const {
    trial<Real> next{.held = held};
    for (std::size_t f = 0; f < folds_.size(); ++f) {
      const std::size_t first = run_.summary.phases.size();
      next.folds.push_back(run_.interruption() ? before.folds[f]
                                               : move(before.folds[f], folds_[f].training));
      run_.credit(next.folds.back(), first);
    }
    judge(next);
    return next;
  }

  [[nodiscard]] trial<Real> starting_from(const network<Real>& net) const {
    trial<Real> first{.folds = std::vector<lineage<Real>>(folds_.size(), {net})};
    judge(first);
    return first;
  }

  /// The errors of always answering the training rows' mean; it has no networks.
  [[nodiscard]] trial<Real> mean_answer() const {
    trial<Real> baseline;
    for (const fold& each : folds_) {
      const std::vector<double> mean = mean_targets(each.training);
      add_errors(each.held, [&](std::size_t /*row*/, std::size_t o) { return mean[o]; }, baseline);
    }
    average(baseline);
    return baseline;
  }

 private:
  struct fold {
    dataset_view<Real> training;
    dataset<Real> held;
  };

  /// The rows without the commonest target, which are the ones that tell networks apart.
  static std::size_t uncommon(const std::vector<double>& strata) {
    std::vector<std::size_t> order(strata.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    sort_indices(order, [&](std::size_t a, std::size_t b) { return strata[a] < strata[b]; });
    std::size_t commonest = 0;
    for (std::size_t first = 0, r = 0; r < order.size(); ++r) {
      if (strata[order[r]] != strata[order[first]]) first = r;
      commonest = std::max(commonest, r - first + 1);
    }
    return strata.size() - commonest;
  }

  template <std::invocable<std::size_t, std::size_t> Answer>
  static void add_errors(const dataset<Real>& rows, const Answer& answer, trial<Real>& into) {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      double sum = 0;
      for (std::size_t o = 0; o < rows.targets.shape(1); ++o) {
        const double miss = answer(r, o) - rows.targets(r, o);
        sum += miss * miss;
      }
      into.row_errors.push_back(is_finite(sum) ? sum * (rows.weights.empty() ? 1 : rows.weights[r])
                                               : 1e100);
    }
  }

  static void average(trial<Real>& judged) {
    for (const double each : judged.row_errors)
      judged.error += each / static_cast<double>(judged.row_errors.size());
  }

  void judge(trial<Real>& judged) const {
    for (std::size_t f = 0; f < folds_.size(); ++f) {
      const auto outputs = judged.folds[f].net.predict(folds_[f].held.inputs, run_.where().set);
      add_errors(
          folds_[f].held, [&](std::size_t r, std::size_t o) -> double { return outputs(r, o); },
          judged);
    }
    average(judged);
  }

  session<Real>& run_;
  std::vector<fold> folds_;
};

}  // namespace kbcc::detail
