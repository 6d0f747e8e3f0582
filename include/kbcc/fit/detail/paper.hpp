#pragma once

// The two papers' own algorithms, with the constants that reproduce their results.

#include <utility>
#include <vector>

#include <kbcc/fit/detail/session.hpp>

namespace kbcc::detail {

/// A new network of the given hidden layers, or the one that the caller gave.
template <real Real>
network<Real> starting_network(session<Real>& run, const std::vector<std::size_t>& hidden,
                               const function<Real>& unit, std::optional<double> weight_range) {
  const network<Real>& start = run.task.start;
  if (run.options.from) return start;
  std::vector<layer<Real>> layers;
  for (const std::size_t width : run.options.hidden.empty() ? hidden : run.options.hidden)
    layers.push_back({unit, width});
  layers.push_back({start.output_block().function(), start.outputs()});
  return layered<Real>(start.inputs(), layers, run.next_seed(), weight_range);
}

/// Output phases and recruitments, until the goal or a budget is reached.
template <real Real>
stop_reason grow_until_solved(session<Real>& run, any_cascade_trainer<Real>& trainer,
                              lineage<Real>& grown, std::size_t max_recruits, std::size_t widest) {
  for (;;) {
    const phase_result trained = trainer.output_phase(run.watcher());
    grown.net = trainer.network();
    if (trained.reason == stop_reason::solved || trained.reason == stop_reason::diverged)
      return trained.reason;
    if (const auto cut = run.interruption()) return *cut;
    if (grown.recruits.size() >= max_recruits || run.room(grown) < widest)
      return stop_reason::recruit_limit;
    if (trainer.input_phase(run.watcher()).reason == stop_reason::diverged)
      return stop_reason::diverged;
    if (const auto cut = run.interruption()) return *cut;
    run.recruit_best(trainer, grown, trained.error);
  }
}

/// The most values that one recruit from these would add.
template <real Real>
std::size_t widest_recruit(const std::vector<candidate<Real>>& entries) {
  std::size_t widest = 0;
  for (const candidate<Real>& entry : entries)
    widest = std::max(widest, entry.function.outputs_for(entry.width()));
  return widest;
}

template <real Real>
outcome<Real> paper_cascade(session<Real>& run) {
  const fit_options<Real>& options = run.options;
  auto settings = run.cascade_settings();
  if (!options.pool.empty()) settings.pool.candidates = options.pool;
  for (const candidate<Real>& each : run.pooled_sources) settings.pool.candidates.push_back(each);
  settings.pool.optimizer = candidate_optimizer<optimizer::quickprop>();
  if (const auto bias = run.chosen_bias()) settings.bias = *bias;

  lineage<Real> grown{starting_network<Real>(run, {}, unit::sigmoid{}, 1)};
  any_cascade_trainer<Real> trainer(grown.net, run.rows, settings);
  const stop_reason reason =
      grow_until_solved(run, trainer, grown, options.max_recruits.value_or(settings.max_recruits),
                        widest_recruit(settings.pool.candidates));
  if (reason == stop_reason::diverged)
    run.summary.notes.emplace_back(
        "The paper's constants suit inputs of about -1 to 1, and it does not scale them.");
  return {std::move(grown), reason};
}

/// A bias does its work after the problem is solved, so a biased run takes all its epochs.
template <real Real>
outcome<Real> paper_backprop(session<Real>& run) {
  const fit_options<Real>& options = run.options;
  auto settings = run.backprop_settings();
  if (const auto bias = run.chosen_bias()) settings.bias = *bias;
  settings.batch = options.batch.value_or(1);
  settings.max_epochs = options.epochs.value_or(5000);
  settings.stop_when_solved =
      !options.epochs && std::holds_alternative<bias::none>(settings.bias.shape);
  any_backprop_trainer<Real> trainer(starting_network<Real>(run, settings.hidden, settings.unit, 1),
                                     run.rows, settings);
  const training_result result = trainer.train(run.watcher());
  const bool solved = result.solved() && !options.epochs;
  return {{trainer.network()},
          run.interruption().value_or(solved ? stop_reason::solved : result.reason)};
}

}  // namespace kbcc::detail
