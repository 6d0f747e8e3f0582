#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include <kbcc/cascade/presets.hpp>
#include <kbcc/fit/input_map.hpp>
#include <kbcc/fit/outcome.hpp>

namespace kbcc::recipe {

/// Runs a cascade trainer, whose own loop does the growing, for up to `more` recruits.
template <real Real>
stop_reason grow(fold<Real>& part, member<Real>& grown, const detail::rows_of<Real>& rows,
                 typename any_cascade_trainer<Real>::options settings, std::size_t more) {
  std::size_t widest = 1;
  for (const candidate<Real>& entry : settings.pool.candidates)
    widest = std::max(widest, entry.function.outputs_for(entry.width()));
  if (const auto most = part.options.max_recruits)
    more = std::min(more, *most - std::min(*most, grown.recruits.size()));
  settings.max_recruits = std::min(more, part.room(grown) / widest);
  if (const auto cut = part.interruption()) return *cut;
  any_cascade_trainer<Real> trainer(grown.network, rows, settings);
  observer<Real> watcher = part.watcher();
  if (!part.announces_recruits) watcher.on_recruit = nullptr;
  const training_result result = trainer.train(watcher);
  grown.network = trainer.network();
  grown.recruits.insert(grown.recruits.end(), result.recruits.begin(), result.recruits.end());
  return part.interruption().value_or(result.reason);
}

/// The caller's sources, as entries in a pool.
template <real Real>
void add_sources(const fold<Real>& part, std::vector<candidate<Real>>& pool) {
  const fit_options<Real>& options = part.options;
  for (const knowledge<Real>& each : options.sources)
    pool.push_back(detail::source_candidate(each.function, each.copies,
                                            options.direct || !options.paper, part.task.how));
}

/// Cascade-correlation with today's policies, one unit a stage. It finds the structure of small
/// problems that are free of noise.
struct single_units {
  bool periodic = true;        // otherwise all units are tanh
  std::size_t copies = 4;      // of each kind of unit
  double weight_range = 2;     // of the Gaussians and tanh units
  double most_frequency = 16;  // of the sines' starting weights
  double class_frequency = 8;  // for classes, on more than `few_rows`
  std::size_t few_rows = 32;
  double rows_per_radian = 5;  // along an axis, for anything else
  /// Just enough to keep the output weights finite.
  double class_ridge = 1e-4, number_ridge = 1e-6;
  /// Newton's method and the projected score cost the square of the columns for each row.
  std::size_t most_columns_for_newton = 600;
  std::size_t lbfgs_epochs = 60;
  std::size_t most_units = 100;
  stage_rule stopping{.gain = 0.03, .patience = 8};

  /// Sines of several frequencies, Gaussians and tanh. A sine that turns faster than the rows are
  /// spaced fits them as well as a slow one, and is wrong in between.
  template <real Real>
  std::vector<candidate<Real>> pool(const problem<Real>& task) const {
    constexpr std::size_t kinds = 5;
    if (!periodic) return {{unit::tanh{}, kinds * copies, 1, weight_range}};
    const double along_an_axis = std::pow(static_cast<double>(task.data.rows()),
                                          1 / static_cast<double>(task.varying_inputs));
    const double fastest = task.classifies() && task.data.rows() > few_rows
                               ? class_frequency
                               : std::clamp(along_an_axis / rows_per_radian, 1.0, most_frequency);
    return {{unit::sine{}, copies, 1, 1.0},
            {unit::sine{}, copies, 1, std::sqrt(fastest)},
            {unit::sine{}, copies, 1, fastest},
            {unit::gaussian{}, copies, 1, weight_range},
            {unit::tanh{}, copies, 1, weight_range}};
  }

  template <real Real>
  typename any_cascade_trainer<Real>::options settings(fold<Real>& part) const {
    const typename fast_cascade_trainer<Real>::options fast = fast_cascade_options<Real>();
    const network<Real>& start = part.task.start;
    const bool narrow = start.columns() <= most_columns_for_newton;
    auto chosen = part.cascade_settings();
    chosen.pool.candidates = part.options.pool.empty() ? pool(part.task) : part.options.pool;
    if (narrow) chosen.pool.score = fast.pool.score;
    chosen.pool.optimizer = fast.pool.optimizer;
    chosen.solver = fast.solver;
    chosen.phase = fast.phase;
    if (!narrow || part.options.loss ||
        start.output_block().function()->kind() == function_kind::softmax) {
      chosen.solver = solver::lbfgs{};
      chosen.phase.max_epochs = lbfgs_epochs;
    }
    chosen.slope_offset = 0;
    chosen.goal = exact_goal(part.task);
    return chosen;
  }

  template <real Real>
  learner<Real> start(fold<Real>& part) const {
    return [this, &part, left = most_units](member<Real>& grown) mutable {
      auto chosen = settings(part);
      chosen.bias = part.bias_or(part.task.classifies() ? class_ridge : number_ridge);
      const std::size_t before = grown.recruits.size();
      const stop_reason reason = grow(part, grown, part.rows, chosen, 1);
      return reason == stop_reason::recruit_limit && grown.recruits.size() > before && --left > 0;
    };
  }
};

}  // namespace kbcc::recipe
