#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <kbcc/fit/recipe/layered.hpp>
#include <kbcc/minimal/descent.hpp>
#include <kbcc/minimal/distillation.hpp>
#include <kbcc/minimal/options.hpp>
#include <kbcc/minimal/recipe/refit.hpp>
#include <kbcc/minimal/unused_inputs.hpp>

namespace kbcc::recipe {

/// The smallest network whose held-out error is within a tolerance. Each fold's network goes down
/// the sizes by `refit`. Held-out rows judge every size, and then all rows train it. With the
/// caller's own validation rows, a network stays the very one that they judged.
struct shrink {
  /// Sizes differ by a few hundredths of the error, which fewer rows cannot tell.
  std::size_t rows_to_hold = 900;
  double time_share = 0.7;  // for the way down
  std::size_t small_table = 2500, units_on_small_table = 48, units_on_large_table = 128;
  /// A curve takes few units only of the right kind, so for numbers ReLU gets its turn after tanh.
  double relu_share = 0.95, relu_margin = 2;
  distillation of_classes{}, of_numbers{.noise = 0.1};
  /// By default the tolerance is half of the lowest error's relative standard error, within these.
  double least_tolerance = 0.025, most_tolerance = 0.15;
  /// Below these shares of the mean's error, it tells only how far the outputs saturate or round.
  double negligible_for_classes = 1e-3, negligible_for_numbers = 1e-10;
  double far_beyond = 2, length_far_beyond = 0.25;  // such sizes only complete the path
  /// Distillation helps small networks for many epochs, so they train longer.
  std::size_t small_network = 40;
  double small_length = 10;
  std::size_t gap_share = 8;  // the size is found to within one part in so many
  unused_input_test unused{};

  template <real Real>
  descent<Real> find(search<Real>& run, const minimize_options<Real>& options) const {
    return walk<Real>{*this, run, options}.down();
  }

 private:
  template <real Real>
  struct walk {
    const shrink& way;
    search<Real>& run;
    const minimize_options<Real>& options;
    double spread = 1;  // the error of answering the mean
    /// The error of the caller's model on rows that it may have learned, and how far that flatters
    /// it.
    double seen_error = 0, optimism = 0;
    std::map<std::size_t, trial<Real>, std::greater<>> trials{};  // by hidden units
    std::vector<dataset<Real>> distilled{}, distilled_from_all{};

    descent<Real> down() {
      run.allow_time(way.time_share);
      const member<Real> original = begin();
      while (trials.rbegin()->first > 0 && !run.interruption()) {
        const auto& [units, last] = *trials.rbegin();
        step_down(units, next_size(last.members.front().network, units, options.size));
      }
      close_gap();

      descent<Real> found{.error_limit = limit() / spread};
      found.reason = run.interruption().value_or(stop_reason::no_improvement);
      for (const auto& [units, each] : trials)
        found.points.emplace(units, typename descent<Real>::point{
                                        (found.points.empty() ? original : best_of(each)).network,
                                        each.error / spread, each.error <= limit()});
      found.choose(options.size);
      run.allow_time(1);
      if (!run.task.validation) train_on_all_rows(found);
      way.unused.cut(run, trials.at(found.chosen), limit(), found);
      return found;
    }

    /// Makes the first trial, and returns the member at the head of the path.
    member<Real> begin() {
      trial<Real> top = hold_out_enough(run, way.rows_to_hold);
      if (run.baseline().error > 0) spread = run.baseline().error;
      member<Real> original{run.task.start};
      if (!options.from) {
        minibatch training;
        std::tie(top, training) = new_network(top);
        original = best_of(top);
        training.length = 2;
        if (!run.task.validation) original = run.train(training, original);
      } else if (const auto known = options.from->held_out_error();
                 known && !run.task.validation && top.error < *known * spread) {
        seen_error = top.error;
        optimism = *known * spread - top.error;
        top.error = *known * spread;
        run.summary.notes.push_back(
            remark("The model may have learned these rows, so errors on others were estimated; "
                   "validation rows would measure them."));
      }
      if (run.task.classifies() || options.from) {
        distillation rule = run.task.classifies() ? way.of_classes : way.of_numbers;
        rule.teacher_knows_rows =
            optimism > 0 || (run.task.validation && options.from && options.from->held_out_error());
        fold<Real> all = run.whole();
        for (std::size_t f = 0; f < top.members.size(); ++f)
          distilled.push_back(rule.rows_from(run.training_rows(f), top.members[f].network,
                                             all.next_seed(), run.where().set));
        if (!run.task.validation)
          distilled_from_all.push_back(
              rule.rows_from(all.rows, original.network, all.next_seed(), run.where().set));
      }
      trials.emplace(original.network.hidden_units(), std::move(top));
      return original;
    }

    std::pair<trial<Real>, minibatch> new_network(const trial<Real>& start) {
      const std::size_t width = run.task.data.rows() < way.small_table ? way.units_on_small_table
                                                                       : way.units_on_large_table;
      const auto made_of = [&](const function<Real>& unit) {
        auto best = layered{}.regularized(run, run.run(new_layers<Real>{{width}, unit}, start));
        best.second.length = 2;
        trial<Real> longer = run.run(best.second, best.first);
        if (longer.error < best.first.error) best.first = std::move(longer);
        return best;
      };
      if (options.unit || run.task.classifies()) return made_of(unit::smooth_relu{});
      auto smooth = made_of(unit::tanh{}), cornered = made_of(unit::relu{});
      const bool wins = cornered.first.error < way.relu_share * smooth.first.error &&
                        clearly_better(cornered.first, smooth.first, way.relu_margin);
      return wins ? cornered : smooth;
    }

    [[nodiscard]] double length_for(std::size_t units, double error) const {
      const bool far = error > way.far_beyond * limit() && (!options.size || units < *options.size);
      return far ? way.length_far_beyond : 1;
    }

    /// A smaller network inherits what the model has memorised. The first rise d of its error on
    /// those rows only gives that up, and a large rise counts in full: d^2 / (d + optimism).
    [[nodiscard]] double on_new_rows(double error) const {
      if (optimism == 0) return error;
      const double rise = std::max(0.0, error - seen_error);
      return seen_error + optimism + rise * rise / (rise + optimism);
    }

    /// Adds the trial of a size, made from a larger one.
    void step_down(std::size_t from, std::size_t to) {
      const trial<Real>& larger = trials.at(from);
      const double length = from == trials.begin()->first ? 1 : length_for(to, larger.error);
      trial<Real> next = run.run(refit<Real>{to, length, distilled, options.bias}, larger);
      if (run.interruption()) return;
      // Sources go whole, so folds may differ in size; the smallest stands for them.
      for (const member<Real>& each : next.members) to = std::min(to, each.network.hidden_units());
      next.on_all_rows = nullptr;
      next.error = on_new_rows(next.error);
      trials.try_emplace(to, std::move(next));
    }

    [[nodiscard]] double limit() const {
      const auto error_of = [](const auto& each) { return each.second.error; };
      const trial<Real>& best = std::ranges::min_element(trials, {}, error_of)->second;
      const double sum = std::accumulate(best.row_errors.begin(), best.row_errors.end(), 0.0);
      const double mean = sum / static_cast<double>(best.row_errors.size());
      double scatter = 0;
      for (const double each : best.row_errors) scatter += (each - mean) * (each - mean);
      const double tolerance = options.tolerance.value_or(std::clamp(
          sum > 0 ? std::sqrt(scatter) / sum / 2 : 0, way.least_tolerance, way.most_tolerance));
      const double negligible =
          run.task.classifies() ? way.negligible_for_classes : way.negligible_for_numbers;
      return (1 + tolerance) * std::max(best.error, negligible * spread);
    }

    /// Halves the gap below the smallest size that keeps the goal.
    void close_gap() {
      for (std::size_t known = 0; known < trials.size() && !options.size;) {
        known = trials.size();
        const double most = limit();
        auto good = trials.begin();
        for (auto at = good; at != trials.end(); ++at)
          if (at->second.error <= most) good = at;
        if (std::next(good) == trials.end()) return;
        const std::size_t gap = good->first - std::next(good)->first;
        if (gap > std::max<std::size_t>(1, good->first / way.gap_share))
          step_down(good->first, good->first - gap / 2);
      }
    }

    member<Real> best_of(const trial<Real>& judged) {
      if (judged.members.size() == 1) return judged.members.front();
      detail::network_error<Real> judge = judge_of(run.task, run.rows(), {}, run.where());
      const auto merit = [&](const member<Real>& each) {
        return std::pair(each.network.hidden_units(), judge.measure(each.network).squared_error);
      };
      return *std::ranges::min_element(judged.members, {}, merit);
    }

    /// The chosen point goes first, in case time runs out.
    void train_on_all_rows(descent<Real>& found) {
      const auto finish = [&](std::size_t units) {
        if (units == found.points.begin()->first) return;
        network<Real>& net = found.points.at(units).net;
        double length = length_for(units, trials.at(units).error);
        if (!distilled.empty() && length == 1 &&
            (units <= way.small_network || units == found.chosen))
          length = way.small_length;
        net = run.train(refit<Real>{net.hidden_units(), length, distilled_from_all}, {net}).network;
      };
      finish(found.chosen);
      for (const auto& each : trials)
        if (each.first != found.chosen) finish(each.first);
    }
  };
};

}  // namespace kbcc::recipe
