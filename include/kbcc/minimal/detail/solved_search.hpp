#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include <kbcc/fit/detail/exact.hpp>
#include <kbcc/fit/detail/held_out.hpp>
#include <kbcc/minimal/detail/shrinking.hpp>
#include <kbcc/minimal/detail/unused_inputs.hpp>

namespace kbcc::detail {

/// The smallest network that solves every row. Feedback on the bias empties units, elimination
/// takes them out, and where that sticks, other starts are tried. Only what has been seen to
/// solve the rows is ever kept, so no failed attempt can spoil the result.
template <real Real>
class solved_search {
 public:
  solved_search(session<Real>& run, const minimize_options<Real>& options,
                const dataset<Real>& rows, const goal& wanted)
      : run_(run),
        options_(options),
        rows_(rows),
        goal_(wanted),
        judge_(run.judge(run.task.start, rows, wanted)),
        spread_(scatter(rows)) {}

  descent<Real> find() && {
    const network<Real> start = first_solution();
    if (note(start)) {
      descend(start);
      persist();
    }
    complete_path();
    found_.choose(options_.size);
    cut_unused_inputs();
    return std::move(found_);
  }

 private:
  static double scatter(const dataset<Real>& rows) {
    const std::vector<double> mean = mean_targets<Real>(rows);
    double sum = 0;
    for (std::size_t i = 0; i < rows.targets.size(); ++i)
      sum += std::pow(rows.targets.data()[i] - mean[i % mean.size()], 2);
    return sum > 0 ? sum : 1;
  }

  training_error measure(const network<Real>& net) { return judge_.measure(net); }

  /// Keeps the best network of each size, and the original. Returns whether this one is solved.
  bool note(const network<Real>& net) {
    const training_error error = measure(net);
    const typename descent<Real>::point made{net, error.squared_error / spread_, error.solved};
    auto& kept = found_.points.try_emplace(net.hidden_units(), made).first->second;
    const bool better = made.keeps_goal == kept.keeps_goal ? made.error < kept.error : error.solved;
    if (better && net.hidden_units() < found_.points.begin()->first) kept = made;
    return error.solved;
  }

  [[nodiscard]] const network<Real>& smallest() {
    found_.choose(std::nullopt);
    return found_.points.at(found_.chosen).net;
  }

  /// A small table takes whole batches and long strides, and Adam's short memory keeps the strides
  /// long on a plateau.
  typename any_backprop_trainer<Real>::options settings(const network<Real>& net, double effort,
                                                        double pace) {
    auto chosen = settling(run_, net, rows_.rows(), {.decay = 0}, 4 * effort);
    auto& adam = std::get<optimizer::adam>(chosen.optimizer);
    if (rows_.rows() <= tile_rows) {
      const auto units = static_cast<double>(std::max<std::size_t>(net.hidden_units(), 16));
      chosen.batch = all_rows;
      chosen.max_epochs = static_cast<std::size_t>(1000 * effort);
      adam.rate = 0.5 * std::sqrt(16 / units);
      adam.beta2 = 0.9;
    }
    adam.rate *= pace;
    chosen.bias = pulling(options_.bias.value_or(bias::exponential{}),
                          0.03 / static_cast<double>(rows_.rows()));
    chosen.goal = goal_;
    return chosen;
  }

  /// The annealed bias keeps units from saturating early, which is how narrow networks get stuck.
  network<Real> solve(network<Real> net, double effort, double pace) {
    auto chosen = settings(net, effort, pace);
    chosen.schedule = strength::annealed{};
    chosen.stop_when_solved = true;
    return trained(run_, std::move(net), rows_, chosen);
  }

  network<Real> unbiased(network<Real> net, double effort, double pace, bool until_solved) {
    auto chosen = settings(net, effort, pace);
    chosen.bias.strength = 0;
    chosen.stop_when_solved = until_solved;
    return trained(run_, std::move(net), rows_, chosen);
  }

  /// The strength can rise a millionfold within the run.
  network<Real> squeeze(network<Real> net) {
    auto chosen = settings(net, 1, 0.25);
    const double rise = std::pow(1e6, 1 / static_cast<double>(chosen.max_epochs));
    chosen.schedule = strength::feedback{.rise = rise, .fall = 1 / (rise * rise)};
    return trained(run_, std::move(net), rows_, chosen);
  }

  [[nodiscard]] network<Real> cut(const network<Real>& net, std::size_t units,
                                  std::size_t rank = 0) const {
    return eliminate(net, rows_, units, run_.where().set, rank);
  }

  /// The caller's model, trained on if need be, or a new network. Each fresh start trains longer,
  /// with steeper units, and with more of them unless the caller has given the size.
  network<Real> first_solution() {
    const auto fresh = [this](std::size_t level) {
      return starting_network<Real>(run_, {16U << level}, options_.unit.value_or(unit::sigmoid{}),
                                    1 + 2 * static_cast<double>(level));
    };
    network<Real> net = fresh(0);
    network<Real> best = net;
    const std::size_t rounds = rows_.rows() <= tile_rows ? 12 : 8;
    for (std::size_t round = 0; round < rounds && !measure(best).solved; ++round) {
      const std::size_t level = std::min<std::size_t>(round / 2, 4);
      const bool gentle = (round % 2 == 1) != options_.from.has_value();
      if (round > 0 && round % 2 == 0) net = fresh(level);
      net = unbiased(std::move(net), static_cast<double>(2U << level), gentle ? 0.1 : 0.5, true);
      const training_error error = measure(net);
      if (error.solved || error.squared_error < measure(best).squared_error) best = net;
    }
    return options_.from && !measure(best).solved ? run_.task.start : best;
  }

  /// Takes out a third of the units at a time, and fewer as that fails.
  void descend(network<Real> net) {
    if (network<Real> leaner = squeeze(net); note(leaner)) net = std::move(leaner);
    for (std::size_t step = net.hidden_units(); !run_.interruption(); step /= 2) {
      while ((step = std::min(step, divide_up(net.hidden_units(), 3))) > 0) {
        const network<Real> smaller = cut(net, net.hidden_units() - step);
        network<Real> mended = solve(smaller, 1, 0.25);
        if (!note(mended)) {
          mended = unbiased(smaller, 1, 0.03, true);
          if (!note(mended)) break;
        }
        net = std::move(mended);
      }
      if (step <= 1) return;
    }
  }

  /// Tries for one unit fewer, by turns without another unit and from new weights, until many
  /// attempts in a row have failed: the cheaper they are, the more.
  void persist() {
    for (std::size_t failures = 0, attempts = 0; !run_.interruption(); ++attempts) {
      const network<Real> net = smallest();
      const std::size_t units = net.hidden_units();
      const std::size_t work = (rows_.rows() + 64) * (net.weight_count() + 16);
      const std::size_t patience = std::clamp<std::size_t>(400'000 / work, 2, 40);
      if (units == 0 || failures >= patience || attempts >= 3 * patience) return;
      const network<Real> smaller = cut(net, units - 1, (failures + 1) / 2);
      if (failures % 2 == 1 || failures >= 4 * units)
        note(solve(redrawn(smaller, run_.next_seed()), 1, 1));
      else
        note(solve(smaller, 1, failures % 4 == 0 ? 1 : 0.1));
      failures = smallest().hidden_units() < units ? 0 : failures + 1;
    }
  }

  /// Fills in the sizes that the search passed over, and gives solved networks a wider margin.
  void complete_path() {
    for (auto at = found_.points.begin(); at != found_.points.end() && !run_.interruption(); ++at) {
      const auto& [units, point] = *at;
      if (point.keeps_goal && at != found_.points.begin())
        note(unbiased(point.net, 0.3, 0.1, false));
      if (units == 0) return;
      const std::size_t next = next_size(point.net, units, options_.size);
      if (std::next(at) == found_.points.end() || std::next(at)->first < next)
        note(solve(cut(point.net, next), 0.5, 0.25));
    }
  }

  void cut_unused_inputs() {
    auto& point = found_.points.at(found_.chosen);
    if (!point.keeps_goal) return;
    const input_lesion<Real> lesion(run_.task.how, rows_);
    const auto solved_without = [&](std::span<const std::size_t> columns) {
      return measure(lesion.without(point.net, columns)).solved;
    };
    found_.unused = lesion.unused(
        [&](std::size_t column) {
          const training_error error = measure(lesion.without(point.net, std::array{column}));
          return error.solved ? error.squared_error / (error.squared_error + spread_) : 2;
        },
        solved_without);
    if (found_.unchanged()) return;
    point.net = lesion.without(point.net, found_.unused);
    point.error = measure(point.net).squared_error / spread_;
  }

  session<Real>& run_;
  const minimize_options<Real>& options_;
  const dataset<Real>& rows_;
  goal goal_;
  network_error<Real> judge_;
  double spread_;  // the squared error of always answering the mean
  descent<Real> found_;
};

}  // namespace kbcc::detail
