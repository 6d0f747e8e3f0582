#pragma once

// The short training runs of which the default recipes are made.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <kbcc/fit/detail/session.hpp>

namespace kbcc::detail {

/// What holds a network back from fitting the noise.
struct restraint {
  double ridge = 0;    // times the sum of squared weights, against the loss summed over rows
  double noise = 0;    // on the scaled inputs
  double decay = 0.1;  // Adam's
};

template <real Real>
bias_options<bias::any> bias_for(const session<Real>& run, double ridge, std::size_t rows) {
  return run.chosen_bias().value_or(
      bias_options<bias::any>{bias::quadratic{}, ridge / static_cast<double>(rows)});
}

/// Minibatches for a run of a given effort. Batch and steps both grow slowly with the rows: a
/// large table needs few epochs, and a small one many.
struct schedule {
  std::size_t batch;
  std::size_t epochs;
  std::size_t rows_needed;  // fewer than all, if the effort comes to less than one epoch

  schedule(std::size_t rows, double effort,
           std::optional<std::size_t> chosen_batch = std::nullopt) {
    const auto count = static_cast<double>(rows);
    const auto strips = static_cast<std::size_t>(std::lround(1.5 * std::sqrt(count) / max_lanes));
    const std::size_t usual = std::clamp<std::size_t>(strips * max_lanes, 32, tile_rows);
    const double steps = 320 * std::max(0.5, std::pow(count / 1000, 0.4));
    const double passes = std::max(2.0, steps / static_cast<double>(divide_up(rows, usual)));
    batch = chosen_batch.value_or(usual);
    epochs = static_cast<std::size_t>(std::ceil(effort * passes));
    rows_needed = static_cast<std::size_t>(std::min(1.0, effort * passes) * count);
  }
};

/// Fits the output weights alone.
template <real Real>
lineage<Real> refit_outputs(session<Real>& run, lineage<Real> grown, const rows_of<Real>& rows,
                            double ridge, std::size_t epochs) {
  auto settings = run.cascade_settings();
  settings.solver = solver::lbfgs{.tolerance = 1e-6};
  settings.slope_offset = 0;
  settings.bias = bias_for(run, ridge, rows.rows());
  settings.phase = {.max_epochs = epochs, .patience = 0};
  settings.stop_when_solved = false;
  any_cascade_trainer<Real> trainer(grown.net, rows, settings);
  trainer.output_phase(run.watcher());
  grown.net = trainer.network();
  return grown;
}

/// Recruits a block of units, trained briefly with its own output weights on the true loss.
template <real Real>
lineage<Real> recruit_block(session<Real>& run, lineage<Real> grown, const rows_of<Real>& rows,
                            std::size_t units, std::optional<double> weight_range = std::nullopt) {
  units = std::min(units, run.room(grown));
  if (units == 0) return grown;
  const schedule plan(rows.rows(), 0.2);
  auto settings = run.cascade_settings();
  settings.slope_offset = 0;
  settings.pool = {.candidates = {{unit::smooth_relu{}, 1, units, weight_range}},
                   .score = score::loss_reduction{},
                   .optimizer = optimizer::adam{.rate = 0.02, .decay = restraint{}.decay},
                   .phase = {.max_epochs = plan.epochs, .patience = 0},
                   .batch = plan.batch};
  std::vector<std::size_t> sample;
  if (plan.rows_needed < rows.rows()) {
    sample = random_generator(settings.seed).permutation(rows.rows());
    sample.resize(plan.rows_needed);
  }
  any_cascade_trainer<Real> trainer(grown.net, sample.empty() ? rows : rows.select(sample),
                                    settings);
  const phase_result contest = trainer.input_phase(run.watcher());
  if (contest.reason == stop_reason::diverged) return grown;
  trainer.set_data(rows.select({0}));  // so that values which nothing will read are not cached
  run.recruit_best(trainer, grown, contest.error);
  return grown;
}

/// Back-propagation by annealed Adam. It leaves alone the recruits of the caller's own cascade, and
/// the weights that feed sources.
template <real Real>
typename any_backprop_trainer<Real>::options settling(session<Real>& run, const network<Real>& net,
                                                      std::size_t rows, const restraint& held,
                                                      double effort) {
  const schedule plan(rows, effort, run.options.batch);
  const auto units = static_cast<double>(std::max<std::size_t>(net.hidden_units(), 16));
  // Smaller batches than usual are noisier, and take more steps.
  const double gentle = std::min(1.0, std::sqrt(static_cast<double>(plan.batch) / 32));
  auto settings = run.backprop_settings();
  settings.optimizer =
      optimizer::adam{.rate = 0.02 * gentle * std::pow(48 / units, 0.3), .decay = held.decay};
  settings.bias = bias_for(run, held.ridge, rows);
  settings.batch = plan.batch;
  settings.input_noise = held.noise;
  settings.stop_when_solved = false;
  settings.max_epochs = plan.epochs;
  if (run.options.method == method::cascade) {
    settings.frozen_blocks = run.task.start.hidden_blocks().size();
    for (std::size_t b = 0; b < net.hidden_blocks().size(); ++b)
      if (net.blocks()[b].function()->kind() == function_kind::source)
        settings.frozen_blocks = std::max(settings.frozen_blocks, b + 1);
  }
  return settings;
}

template <real Real>
network<Real> trained(session<Real>& run, network<Real> net, const rows_of<Real>& rows,
                      const typename any_backprop_trainer<Real>::options& settings) {
  if (run.interruption()) return net;
  any_backprop_trainer<Real> trainer(std::move(net), rows, settings);
  trainer.train(run.watcher());
  return trainer.network();
}

/// Lets the blocks adjust to each other. Frozen ones alone lose to an ordinary network on tables.
template <real Real>
lineage<Real> settle(session<Real>& run, lineage<Real> grown, const rows_of<Real>& rows,
                     const restraint& held, double effort) {
  grown.net = trained(run, grown.net, rows, settling(run, grown.net, rows.rows(), held, effort));
  return grown;
}

}  // namespace kbcc::detail
