#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <utility>

#include <kbcc/minimal/detail/original.hpp>
#include <kbcc/minimal/detail/refitting.hpp>
#include <kbcc/minimal/detail/unused_inputs.hpp>

namespace kbcc::detail {

/// The smallest network whose held-out error is within a tolerance. Each fold's network goes down
/// the sizes by elimination and refitting; held-out rows judge every size, and then all rows
/// train it. With the caller's own validation rows, a network stays the very one that they judged.
template <real Real>
class held_out_search {
 public:
  held_out_search(session<Real>& run, const minimize_options<Real>& options)
      : run_(run), options_(options), rows_(run, rows_to_hold), fitter_(run, options.bias) {
    const double mean = rows_.mean_answer().error;
    spread_ = mean > 0 ? mean : 1;
  }

  /// `seen` tells that the caller's model has learned the rows that are held out here.
  descent<Real> find(bool seen) && {
    run_.time_share = 0.7;
    const network<Real> original = begin(seen);
    while (trials_.rbegin()->first > 0 && !run_.interruption()) {
      const auto& [units, last] = *trials_.rbegin();
      step_down(units, next_size(last.folds.front().net, units, options_.size));
    }
    close_gap();

    descent<Real> found{.error_limit = limit() / spread_};
    found.reason = run_.interruption().value_or(stop_reason::no_improvement);
    for (const auto& [units, each] : trials_)
      found.points.emplace(units, point{found.points.empty() ? original : best_fold(each),
                                        each.error / spread_, each.error <= limit()});
    found.choose(options_.size);
    run_.time_share = 1;
    if (!run_.task.validation) train_on_all_rows(found);
    cut_unused_inputs(found);
    return found;
  }

 private:
  using point = typename descent<Real>::point;
  /// Sizes differ by a few hundredths of the error, which fewer rows cannot tell.
  static constexpr std::size_t rows_to_hold = 900;

  /// Makes the first trial, and returns the network at the head of the path.
  network<Real> begin(bool seen) {
    trial<Real> top = !options_.from ? large_network(run_, rows_, options_.unit)
                      : seen         ? as_if_unseen(run_, rows_)
                                     : rows_.starting_from(run_.task.start);
    lineage<Real> original{options_.from ? run_.task.start : best_fold(top)};
    if (!options_.from && !run_.task.validation && !run_.interruption())
      original = settle(run_, std::move(original), run_.rows, top.held, 2);

    rows_.after(top, {}, [this](lineage<Real> teacher, const rows_of<Real>& training) {
      fitter_.teach(training, teacher.net);
      return teacher;
    });
    if (!run_.task.validation) fitter_.teach(run_.rows, original.net);
    trials_.emplace(original.net.hidden_units(), std::move(top));
    return original.net;
  }

  /// Sizes that are far beyond the goal only complete the path.
  [[nodiscard]] double effort_for(std::size_t units, double error) const {
    return error > 2 * limit() && (!options_.size || units < *options_.size) ? 0.25 : 1;
  }

  /// Adds the trial of a size, made from a larger one.
  void step_down(std::size_t from, std::size_t to) {
    const trial<Real>& larger = trials_.at(from);
    const double effort = from == trials_.begin()->first ? 1 : effort_for(to, larger.error);
    trial<Real> next =
        rows_.after(larger, {}, [&](const lineage<Real>& fold, const rows_of<Real>& training) {
          return lineage<Real>{fitter_.shrunk(fold.net, training, to, effort)};
        });
    if (run_.interruption()) return;
    // Sources go whole, so folds may differ in size; the smallest stands for them.
    for (const lineage<Real>& fold : next.folds) to = std::min(to, fold.net.hidden_units());
    trials_.try_emplace(to, std::move(next));
  }

  /// Unless told, half of the standard error with which the lowest error is known.
  [[nodiscard]] double tolerance(const trial<Real>& best) const {
    if (options_.tolerance) return *options_.tolerance;
    double scatter = 0;
    for (const double each : best.row_errors) scatter += std::pow(each - best.error, 2);
    const double standard_error = std::sqrt(scatter) / static_cast<double>(best.row_errors.size());
    return std::clamp(best.error > 0 ? standard_error / best.error / 2 : 0, 0.025, 0.15);
  }

  [[nodiscard]] double limit() const {
    const auto error_of = [](const auto& each) { return each.second.error; };
    const trial<Real>& best = std::ranges::min_element(trials_, {}, error_of)->second;
    // Where no class is ever in doubt, the error only tells how far the outputs saturate; for
    // numbers, it ends in rounding.
    const double negligible = (run_.task.classifies() ? 1e-3 : 1e-10) * spread_;
    return (1 + tolerance(best)) * std::max(best.error, negligible);
  }

  /// Halves the gap below the smallest size that keeps the goal, down to an eighth of that size.
  void close_gap() {
    for (std::size_t known = 0; known < trials_.size() && !options_.size;) {
      known = trials_.size();
      const double most = limit();
      auto good = trials_.begin();
      for (auto at = good; at != trials_.end(); ++at)
        if (at->second.error <= most) good = at;
      if (std::next(good) == trials_.end()) return;
      const std::size_t gap = good->first - std::next(good)->first;
      if (gap > std::max<std::size_t>(1, good->first / 8))
        step_down(good->first, good->first - gap / 2);
    }
  }

  network<Real> best_fold(const trial<Real>& judged) {
    const auto merit = [this](const lineage<Real>& fold) {
      return std::pair(fold.net.hidden_units(), run_.measure(fold.net, run_.rows).squared_error);
    };
    return std::ranges::min_element(judged.folds, {}, merit)->net;
  }

  /// The chosen point goes first, in case time runs out.
  void train_on_all_rows(descent<Real>& found) {
    const auto finish = [&](std::size_t units) {
      if (units == found.points.begin()->first || run_.interruption()) return;
      network<Real>& net = found.points.at(units).net;
      const double effort = effort_for(units, trials_.at(units).error);
      // A narrow classifier goes on gaining from the imitations for long.
      const bool narrow = run_.task.classifies() && units <= 40 && effort == 1;
      net = fitter_.refitted(net, run_.rows, narrow ? 10 : effort);
    };
    finish(found.chosen);
    for (const auto& each : trials_)
      if (each.first != found.chosen) finish(each.first);
  }

  /// An input is unused if it explains no more than its weights would by chance, and held-out
  /// rows bear its loss.
  void cut_unused_inputs(descent<Real>& found) {
    point& chosen = found.points.at(found.chosen);
    // Each input costs a pass over the sample, so a wide table gets a smaller one.
    const std::size_t work = chosen.net.inputs() * chosen.net.weight_count();
    const dataset<Real> sample =
        sample_rows(run_.rows, std::clamp<std::size_t>(50'000'000'000 / work, 256, 2048));
    const input_lesion<Real> lesion(run_.task.how, run_.task.data);
    network_error<Real> on_sample = run_.judge(chosen.net, sample);
    const double whole = on_sample.measure(chosen.net).squared_error;
    const double per_input = static_cast<double>(chosen.net.weight_count()) /
                             static_cast<double>(chosen.net.inputs() * sample.rows());
    const trial<Real>& judged = trials_.at(found.chosen);
    // A classifier can bend its border round single rows, so its own error is no measure.
    const double chance =
        1e-9 * spread_ + (run_.task.classifies()
                              ? 0.5 * judged.error * static_cast<double>(sample.rows())
                              : std::min(0.05, 4 * per_input) * whole);
    const auto harm = [&](std::size_t column) {
      if (run_.interruption()) return 2.0;
      const network<Real> cut = lesion.without(chosen.net, std::array{column});
      return (on_sample.measure(cut).squared_error - whole) / chance;
    };

    double error = judged.error;
    found.unused = lesion.unused(harm, [&](std::span<const std::size_t> columns) {
      const auto cut = [&](const lineage<Real>& fold, const rows_of<Real>& /*training*/) {
        return lineage<Real>{lesion.without(fold.net, columns)};
      };
      const trial<Real> after = rows_.after(judged, {}, cut);
      error = after.error;
      const bool slight = error <= 1.025 * judged.error || !clearly_better(judged, after, 1);
      return !run_.interruption() && slight && error <= std::max(limit(), judged.error);
    });
    if (found.unchanged() || found.unused.empty()) return;
    chosen = {lesion.without(chosen.net, found.unused), error / spread_, error <= limit()};
  }

  session<Real>& run_;
  const minimize_options<Real>& options_;
  held_out<Real> rows_;
  refitting<Real> fitter_;
  double spread_;                                              // the error of answering the mean
  std::map<std::size_t, trial<Real>, std::greater<>> trials_;  // by hidden units
};

}  // namespace kbcc::detail
