#pragma once

// Growth by one unit or source at a time, which finds the structure of noise-free problems.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <kbcc/cascade/presets.hpp>
#include <kbcc/fit/detail/moves.hpp>
#include <kbcc/fit/detail/paper.hpp>

namespace kbcc::detail {

/// A row counts as learned within this many standard deviations of a numeric target.
template <real Real>
goal exact_goal(const problem<Real>& task) {
  if (task.classifies()) return {.rule = victory::score_threshold};
  return {.rule = victory::score_threshold, .score_threshold = 0.01};
}

/// Sines of several frequencies, Gaussians and tanh. A sine that turns faster than the rows are
/// spaced fits them as well as a slow one, and is wrong in between, so only classes on a table of
/// some size get the fastest.
template <real Real>
std::vector<candidate<Real>> mixed_units(const problem<Real>& task) {
  const auto rows = static_cast<double>(task.data.rows());
  const double along_an_axis = std::pow(rows, 1 / static_cast<double>(task.start.inputs()));
  const double fastest =
      task.classifies() && rows > 32 ? 8 : std::clamp(along_an_axis / 5, 1.0, 16.0);
  return {{unit::sine{}, 4, 1, 1.0},
          {unit::sine{}, 4, 1, std::sqrt(fastest)},
          {unit::sine{}, 4, 1, fastest},
          {unit::gaussian{}, 4, 1, 2.0},
          {unit::tanh{}, 4, 1, 2.0}};
}

template <real Real>
typename any_cascade_trainer<Real>::options single_unit_settings(session<Real>& run) {
  const typename fast_cascade_trainer<Real>::options fast = fast_cascade_options<Real>();
  auto settings = run.cascade_settings();
  settings.pool.candidates = run.options.pool.empty() ? mixed_units(run.task) : run.options.pool;
  for (const candidate<Real>& each : run.pooled_sources) settings.pool.candidates.push_back(each);
  settings.pool.score = fast.pool.score;
  settings.pool.optimizer = fast.pool.optimizer;
  settings.solver = fast.solver;
  settings.phase = fast.phase;
  if (run.task.start.output_block().function()->kind() == function_kind::softmax) {
    settings.solver = solver::lbfgs{};
    settings.phase.max_epochs = 60;
  }
  if (const auto bias = run.chosen_bias()) settings.bias = *bias;
  settings.slope_offset = 0;
  settings.goal = exact_goal(run.task);
  return settings;
}

/// Grows until the rows are learned, or there are `recruits` in all.
template <real Real>
outcome<Real> grow_by_units(session<Real>& run, lineage<Real> grown, const rows_of<Real>& rows,
                            std::size_t recruits, double ridge = 0,
                            const std::vector<candidate<Real>>& pool = {}) {
  auto settings = single_unit_settings(run);
  if (!pool.empty()) settings.pool.candidates = pool;
  if (ridge > 0) settings.bias = bias_for(run, ridge, rows.rows());
  any_cascade_trainer<Real> trainer(grown.net, rows, settings);
  const stop_reason reason =
      grow_until_solved(run, trainer, grown, recruits, widest_recruit(settings.pool.candidates));
  return {std::move(grown), reason, settings.goal};
}

}  // namespace kbcc::detail
