#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <kbcc/fit/lone_targets.hpp>
#include <kbcc/fit/recipe/ensemble.hpp>
#include <kbcc/fit/recipe/gated.hpp>
#include <kbcc/fit/recipe/linear.hpp>
#include <kbcc/fit/recipe/structure.hpp>

namespace kbcc::recipe {

/// The default: a linear model, an ensemble of gated networks or a cascade of single units, as
/// held-out rows prefer.
struct table {
  ensemble folds{};
  linear direct{};
  gated networks{};
  single_units units{.copies = 8};
  /// The linear model joins the average if its best share is above the first, and is the model on
  /// its own above the second.
  double least_simple_share = 0.1, most_simple_share = 0.8;
  /// Where the error is below this share of the mean's, a gentler and longer run is tried too.
  double noise_free = 3e-4;
  gated smooth{.shape = {.step_slope = 2, .wave_frequency = 0.7},
               .steps = 10'000,
               .adam = {.rate = 0.01, .beta1 = 0.95, .decay = 0.02, .warm_up = 0.1}};
  /// Single units are tried where rows times inputs times outputs is at most this. Sines
  /// extrapolate badly, so they must cut the error to a share, and by some standard errors.
  std::size_t small_work = 1000;
  double units_share = 0.7, units_margin = 0.5, pool_margin = 0.25;
  double negligible = 1e-8;  // of the mean's error, which leaves nothing for hidden units
  structure_test structure{};
  lone_targets slips{};

  static table of(effort level) {
    table chosen;
    if (level == effort::quick) {
      chosen.folds.members = 3;
      chosen.networks.shape.widths = {28, 32};
      chosen.networks.steps = 900;
      chosen.networks.fewest_epochs = 3;
      chosen.small_work /= 4;
      chosen.noise_free = 0;
    } else if (level == effort::best) {
      chosen.folds.members = chosen.folds.parts = 12;
      chosen.networks.second_shape = {
          .own_units = 6, .step_slope = 20, .wave_frequency = 4, .widths = {80, 96}};
      chosen.networks.steps = 4000;
      chosen.networks.most_rows_seen *= 3;
      chosen.networks.fewest_epochs *= 2;
    }
    return chosen;
  }

  /// The winner among the ways to go on from a trial.
  template <real Real>
  struct choice {
    trial<Real> best;
    bool is_gated = false;
    ensemble::blend<Real> linear_part{};
  };

  /// `simple` stays unless hidden units, grown on `start`, do better.
  template <real Real>
  choice<Real> with_units(search<Real>& run, const trial<Real>& start, trial<Real> simple) const {
    choice<Real> found{std::move(simple)};
    const auto leaves = [&](double share) {
      return found.best.error >= share * run.baseline().error && !run.interruption();
    };
    if (!leaves(negligible) || run.whole().room(start.members.front()) == 0) return found;
    if (!run.options.pool.empty()) {
      trial<Real> grown = run.run(units, start);
      return clearly_better(grown, found.best, pool_margin) ? choice<Real>{std::move(grown)}
                                                            : found;
    }
    trial<Real> tried = run.run(networks, start);
    if (const double share = folds.best_share(run, tried, found.best); share < most_simple_share)
      found = {
          std::move(tried), true, {found.best.on_all_rows, share < least_simple_share ? 0 : share}};
    if (found.is_gated && !leaves(noise_free) && leaves(negligible))
      if (tried = run.run(smooth, start); tried.error < found.best.error)
        found = {std::move(tried), true};
    const std::size_t work =
        run.task.data.rows() * run.task.varying_inputs * run.task.start.outputs();
    if (work <= small_work && leaves(negligible))
      if (tried = run.run(units, start); tried.error < units_share * found.best.error &&
                                         clearly_better(tried, found.best, units_margin))
        found = {std::move(tried)};
    return found;
  }

  /// Hidden units are kept only where there is a signal for them to have found.
  template <real Real>
  choice<Real> choose(search<Real>& run, const trial<Real>& start) const {
    trial<Real> simple = run.run(direct, start);
    if (start.error <= simple.error) simple = start;
    choice<Real> found = with_units(run, start, simple);
    return has_signal(run, found.best) ? std::move(found) : choice<Real>{std::move(simple)};
  }

  template <real Real>
  outcome<Real> finish(search<Real>& run, const choice<Real>& found,
                       std::size_t known_blocks) const {
    return chosen(run, found.best,
                  found.is_gated ? folds.combine(run, found.best, known_blocks, found.linear_part)
                                 : run.adopt(found.best));
  }

  template <real Real>
  outcome<Real> learn(search<Real>& run) const {
    if (exact::is_called_for(run)) return exact{}.learn(run);
    choice<Real> found = choose(run, folds.hold_out(run));
    if (run.has_time_to_repeat() && slips.limit(run, found.best))
      found = choose(run, folds.hold_out(run));
    return conclude(run, found);
  }

  /// As `finish`, unless held-out rows could tell nothing.
  template <real Real>
  outcome<Real> conclude(search<Real>& run, const choice<Real>& found) const {
    if (run.options.from) return finish(run, found, run.task.start.hidden_blocks().size());
    if (exact::is_called_for(run)) return exact{}.learn(run);
    if (auto learned = structure.learn_if_found(run, found.best)) return std::move(*learned);
    return finish(run, found, 0);
  }
};

}  // namespace kbcc::recipe
