#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include <kbcc/fit/recipe/exact.hpp>
#include <kbcc/minimal/elimination.hpp>
#include <kbcc/minimal/options.hpp>
#include <kbcc/minimal/unused_inputs.hpp>

namespace kbcc::recipe {

/// The smallest network that solves every row. Feedback on the bias empties units, elimination
/// takes them out, and where that sticks, other starts are tried. Only what has been seen to solve
/// the rows is ever kept, so no failed attempt can spoil the result.
struct shrink_exactly {
  /// A run's length and rate, as multiples of the usual ones.
  struct run_size {
    double length, pace;
  };
  run_size squeezing{1, 0.25}, mending{1, 0.25}, gentle_mending{1, 0.03};
  run_size bold_attempt{1, 1}, gentle_attempt{1, 0.1}, widening{0.3, 0.1}, filling_in{0.5, 0.25};
  double bold_start = 0.5, gentle_start = 0.1;  // the paces of the first solution

  /// A table of one tile takes whole batches and long strides, and Adam's short memory keeps the
  /// strides long on a plateau. A larger one takes minibatches, for `long_run` times the usual.
  double whole_epochs = 1000, whole_rate = 0.5, whole_beta2 = 0.9, long_run = 4;
  double pull = 0.03;      // of the bias, over the rows
  double most_rise = 1e6;  // of its strength within one run under feedback
  std::size_t first_units = 16, most_doublings = 4, small_rounds = 12, large_rounds = 8;
  /// So many attempts in a row may fail: this work over that of an epoch, within the limits.
  std::size_t attempt_work = 400'000, fewest_attempts = 2, most_attempts = 40;

  template <real Real>
  descent<Real> find(search<Real>& run, const minimize_options<Real>& options,
                     const goal& wanted) const {
    descent<Real> found;
    const stop_reason reason = exact::on_distinct_rows(run, [&](const dataset<Real>& rows) {
      found = walk<Real>{*this, options, run.whole(&rows), wanted}.down();
      return found.points.at(found.chosen).keeps_goal ? stop_reason::solved
                                                      : stop_reason::epoch_limit;
    });
    found.reason = run.interruption().value_or(reason);
    return found;
  }

 private:
  template <real Real>
  struct walk {
    using trainer_options = typename any_backprop_trainer<Real>::options;

    const shrink_exactly& way;
    const minimize_options<Real>& options;
    fold<Real> all;
    goal wanted;
    detail::network_error<Real> judge = judge_of(all.task, all.rows, wanted, all.where());
    double spread = judge.measure(constant_answer(all.task, all.rows)).squared_error;
    descent<Real> found{};

    descent<Real> down() {
      if (!(spread > 0)) spread = 1;
      const network<Real> start = first_solution();
      if (keep(start)) {
        descend(start);
        persist();
      }
      complete_path();
      found.choose(options.size);
      cut_unused_inputs();
      return std::move(found);
    }

    /// Keeps the best network of each size, and the original. Returns whether this one is solved.
    bool keep(const network<Real>& net) {
      const training_error error = judge.measure(net);
      const typename descent<Real>::point made{net, error.squared_error / spread, error.solved};
      auto& kept = found.points.try_emplace(net.hidden_units(), made).first->second;
      const bool better =
          made.keeps_goal == kept.keeps_goal ? made.error < kept.error : error.solved;
      if (better && net.hidden_units() < found.points.begin()->first) kept = made;
      return error.solved;
    }

    [[nodiscard]] const network<Real>& smallest() {
      found.choose(std::nullopt);
      return found.points.at(found.chosen).net;
    }

    template <std::invocable<trainer_options&> Change>
    network<Real> train(network<Real> net, const run_size& size, const Change& change) {
      member<Real> learned{std::move(net)};
      const std::size_t rows = all.rows.rows();
      auto chosen =
          minibatch{.length = way.long_run * size.length, .decay = 0}.settings(all, learned, rows);
      auto& adam = std::get<optimizer::adam>(chosen.optimizer);
      if (rows <= detail::tile_rows) {
        const std::size_t units = std::max(learned.network.hidden_units(), way.first_units);
        chosen.batch = all_rows;
        chosen.max_epochs = static_cast<std::size_t>(way.whole_epochs * size.length);
        adam.rate = way.whole_rate *
                    std::sqrt(static_cast<double>(way.first_units) / static_cast<double>(units));
        adam.beta2 = way.whole_beta2;
      }
      adam.rate *= size.pace;
      chosen.bias = with_pull(options.bias.value_or(bias::exponential{}),
                              way.pull / static_cast<double>(rows));
      chosen.goal = wanted;
      change(chosen);
      minibatch::train(all, learned, all.rows, chosen);
      return std::move(learned.network);
    }

    /// The annealed bias keeps units from saturating early, which is how narrow networks get stuck.
    network<Real> solve(network<Real> net, const run_size& size) {
      return train(std::move(net), size, [](trainer_options& chosen) {
        chosen.schedule = strength::annealed{};
        chosen.stop_when_solved = true;
      });
    }

    network<Real> unbiased(network<Real> net, const run_size& size, bool until_solved) {
      return train(std::move(net), size, [until_solved](trainer_options& chosen) {
        chosen.bias.strength = 0;
        chosen.stop_when_solved = until_solved;
      });
    }

    network<Real> squeeze(network<Real> net) {
      return train(std::move(net), way.squeezing, [this](trainer_options& chosen) {
        const double rise = std::pow(way.most_rise, 1 / static_cast<double>(chosen.max_epochs));
        chosen.schedule = strength::feedback{.rise = rise, .fall = 1 / (rise * rise)};
      });
    }

    [[nodiscard]] network<Real> cut(const network<Real>& net, std::size_t units,
                                    std::size_t rank = 0) const {
      return detail::eliminate(net, all.rows, units, all.where().set, rank);
    }

    /// The same network with new weights, but for those that feed a source what it expects.
    network<Real> redrawn(const network<Real>& net) {
      random_generator random(all.next_seed());
      network<Real> fresh(net.inputs());
      for (block<Real> each : net.blocks()) {
        if (each.function()->kind() != function_kind::source)
          each.randomize(random, 2 / std::sqrt(static_cast<double>(each.inputs_of(0).count)));
        fresh.add(std::move(each));
      }
      return fresh;
    }

    /// The caller's model, trained on if need be, or a new network. Each fresh start trains longer,
    /// with steeper units, and with more of them unless the caller has given the size.
    network<Real> first_solution() {
      const auto fresh = [this](std::size_t level) {
        const auto range = static_cast<double>(1 + 2 * level);
        return new_layers<Real>{{way.first_units << level}, unit::sigmoid{}, range}.draw(all);
      };
      network<Real> net = fresh(0), best = net;
      const std::size_t rounds =
          all.rows.rows() <= detail::tile_rows ? way.small_rounds : way.large_rounds;
      for (std::size_t round = 0; round < rounds && !judge.measure(best).solved; ++round) {
        const std::size_t level = std::min(round / 2, way.most_doublings);
        const bool gentle = (round % 2 == 1) != options.from.has_value();
        if (round > 0 && round % 2 == 0) net = fresh(level);
        const run_size size{static_cast<double>(2U << level),
                            gentle ? way.gentle_start : way.bold_start};
        net = unbiased(std::move(net), size, true);
        const training_error error = judge.measure(net);
        if (error.solved || error.squared_error < judge.measure(best).squared_error) best = net;
      }
      return options.from && !judge.measure(best).solved ? all.task.start : best;
    }

    /// Takes out a third of the units at a time, and fewer as that fails.
    void descend(network<Real> net) {
      if (network<Real> leaner = squeeze(net); keep(leaner)) net = std::move(leaner);
      for (std::size_t step = net.hidden_units(); !all.interruption(); step /= 2) {
        while ((step = std::min(step, detail::divide_up(net.hidden_units(), 3))) > 0) {
          const network<Real> smaller = cut(net, net.hidden_units() - step);
          network<Real> mended = solve(smaller, way.mending);
          if (!keep(mended)) {
            mended = unbiased(smaller, way.gentle_mending, true);
            if (!keep(mended)) break;
          }
          net = std::move(mended);
        }
        if (step <= 1) return;
      }
    }

    /// Tries for one unit fewer, by turns without another unit and from new weights.
    void persist() {
      for (std::size_t failures = 0, attempts = 0; !all.interruption(); ++attempts) {
        const network<Real> net = smallest();
        const std::size_t units = net.hidden_units();
        // An epoch has a fixed cost too, of about 64 rows and 16 weights.
        const std::size_t work = (all.rows.rows() + 64) * (net.weight_count() + 16);
        const std::size_t patience =
            std::clamp(way.attempt_work / work, way.fewest_attempts, way.most_attempts);
        if (units == 0 || failures >= patience || attempts >= 3 * patience) return;
        const network<Real> smaller = cut(net, units - 1, (failures + 1) / 2);
        if (failures % 2 == 1 || failures >= 4 * units)
          keep(solve(redrawn(smaller), way.bold_attempt));
        else
          keep(solve(smaller, failures % 4 == 0 ? way.bold_attempt : way.gentle_attempt));
        failures = smallest().hidden_units() < units ? 0 : failures + 1;
      }
    }

    /// Fills in the sizes that the search passed over, and gives solved networks a wider margin.
    void complete_path() {
      for (auto at = found.points.begin(); at != found.points.end() && !all.interruption(); ++at) {
        const auto& [units, point] = *at;
        if (point.keeps_goal && at != found.points.begin())
          keep(unbiased(point.net, way.widening, false));
        if (units == 0) return;
        const std::size_t next = next_size(point.net, units, options.size);
        if (std::next(at) == found.points.end() || std::next(at)->first < next)
          keep(solve(cut(point.net, next), way.filling_in));
      }
    }

    void cut_unused_inputs() {
      auto& point = found.points.at(found.chosen);
      if (!point.keeps_goal) return;
      const input_lesion<Real> lesion(all.task.how, all.rows.whole());
      const auto without = [&](std::span<const std::size_t> columns) {
        return judge.measure(lesion.without(point.net, columns));
      };
      found.unused = lesion.unused(
          [&](std::size_t column) {
            const training_error error = without(std::array{column});
            return error.solved ? error.squared_error / (error.squared_error + spread) : 2;
          },
          [&](std::span<const std::size_t> columns) { return without(columns).solved; });
      if (found.unchanged()) return;
      point.error = without(found.unused).squared_error / spread;
      point.net = lesion.without(point.net, found.unused);
    }
  };
};

}  // namespace kbcc::recipe
