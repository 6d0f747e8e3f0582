#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include <kbcc/data/folds.hpp>
#include <kbcc/fit/fold.hpp>

namespace kbcc::recipe {

/// The output weights alone, by L-BFGS. Each stage has less ridge than the last.
struct linear {
  double first_ridge = 30;  // times the sum of squared weights, against the loss summed over rows
  double ridge_step = 10;
  std::size_t stages = 7;
  /// A fold's stage takes epochs of about so many multiplications in all, within these limits.
  std::size_t stage_work = 2'000'000, fewest_epochs = 5, most_epochs = 20;
  std::size_t final_epochs = 50;
  std::size_t most_rows = 20'000;  // of a fold, which are enough to judge by
  /// Where classes separate, less ridge always gains a little, and ends in false certainty.
  stage_rule stopping{.gain = 0.002, .standard_errors = 0.5, .patience = 1};

  template <real Real>
  learner<Real> start(fold<Real>& part) const {
    std::shared_ptr<const dataset<Real>> sample;
    if (!part.is_final && part.rows.rows() > most_rows)
      sample = std::make_shared<dataset<Real>>(detail::sample_rows(part.rows, most_rows));
    return [this, &part, sample, ridge = first_ridge,
            left = stages](member<Real>& learned) mutable {
      const dataset_view<Real> rows = sample ? borrow(*sample) : part.rows;
      const std::size_t work = rows.rows() * learned.network.output_block().weight_count();
      auto settings = part.cascade_settings();
      settings.solver = solver::lbfgs{.tolerance = 1e-6};
      settings.slope_offset = 0;
      settings.bias = part.bias_or(ridge);
      settings.phase = {
          .max_epochs = part.is_final ? final_epochs
                                      : std::clamp(stage_work / work, fewest_epochs, most_epochs),
          .patience = 0};
      settings.stop_when_solved = false;
      if (part.interruption()) return false;
      any_cascade_trainer<Real> trainer(learned.network, rows, settings);
      trainer.output_phase(part.watcher());
      learned.network = trainer.network();
      ridge /= ridge_step;
      return --left > 0;
    };
  }
};

}  // namespace kbcc::recipe
