#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <kbcc/fit/fold.hpp>
#include <kbcc/network/layered.hpp>
#include <kbcc/unit/smooth_relu.hpp>

namespace kbcc::recipe {

/// Back-propagation of the member as it stands, by annealed Adam, in one stage.
struct minibatch {
  double length = 1;   // times the usual number of steps
  double ridge = 0;    // times the sum of squared weights, against the loss summed over rows
  double noise = 0;    // on the scaled inputs
  double decay = 0.1;  // Adam's; none under the caller's own bias
  double pace = 1;     // times the usual rate
  std::optional<std::size_t> epochs{};  // in place of `length`

  // Batch and steps both grow slowly with the rows: a large table needs few epochs, and a small one
  // many. The rate falls as the network grows.
  static constexpr double batch_per_root_row = 1.5;
  static constexpr std::size_t least_batch = 32;
  static constexpr double steps_at_1000_rows = 320, fewest_steps = 160, steps_exponent = 0.4;
  static constexpr double rate_at_48_units = 0.02, rate_exponent = 0.3;

  template <real Real>
  typename any_backprop_trainer<Real>::options settings(fold<Real>& part, const member<Real>& from,
                                                        std::size_t rows) const {
    const auto count = static_cast<double>(rows);
    const auto strips = std::lround(batch_per_root_row * std::sqrt(count) / detail::max_lanes);
    const std::size_t usual = std::clamp(static_cast<std::size_t>(strips) * detail::max_lanes,
                                         least_batch, detail::tile_rows);
    const double steps =
        std::max(fewest_steps, steps_at_1000_rows * std::pow(count / 1000, steps_exponent));
    const double passes =
        std::max(2.0, steps / static_cast<double>(detail::divide_up(rows, usual)));
    const auto units = static_cast<double>(std::max<std::size_t>(from.network.hidden_units(), 16));

    auto chosen = part.backprop_settings();
    chosen.batch = part.options.batch.value_or(usual);
    // Smaller batches than usual are noisier, and take more steps.
    const double gentle = std::min(1.0, std::sqrt(static_cast<double>(chosen.batch) / least_batch));
    chosen.optimizer = optimizer::adam{
        .rate = pace * rate_at_48_units * gentle * std::pow(48 / units, rate_exponent),
        .decay = part.options.bias ? 0 : decay};
    chosen.bias = part.bias_or(ridge);
    chosen.input_noise = noise;
    chosen.lookups.tables = from.lookups;
    chosen.stop_when_solved = false;
    chosen.max_epochs = epochs.value_or(static_cast<std::size_t>(std::ceil(length * passes)));
    return chosen;
  }

  /// Trains a member under settings that the caller may have changed.
  template <real Real>
  static training_result train(fold<Real>& part, member<Real>& learned,
                               const detail::rows_of<Real>& rows,
                               const typename any_backprop_trainer<Real>::options& chosen) {
    if (const auto cut = part.interruption()) return {.reason = *cut};
    any_backprop_trainer<Real> trainer(learned.network, rows, chosen);
    part.lookups = &trainer.lookups();
    training_result result = trainer.train(part.watcher());
    part.lookups = &part.task.lookups;
    learned.network = trainer.network();
    learned.lookups = trainer.lookups();
    return result;
  }

  template <real Real>
  learner<Real> start(fold<Real>& part) const {
    return [this, &part](member<Real>& learned) {
      train(part, learned, part.rows, settings(part, learned, part.rows.rows()));
      return false;
    };
  }
};

/// New random weights, in layers of the caller's sizes and unit or else of these.
template <real Real = float>
struct new_layers {
  std::vector<std::size_t> hidden{64, 64};
  function<Real> unit = unit::smooth_relu{};
  std::optional<double> weight_range{};  // none: scaled to each layer

  /// The caller's model stays as it is.
  network<Real> draw(fold<Real>& part) const {
    const network<Real>& start = part.task.start;
    if (part.options.from) return start;
    std::vector<layer<Real>> layers;
    for (const std::size_t width : part.options.hidden.empty() ? hidden : part.options.hidden)
      layers.push_back({part.options.unit.value_or(unit), width});
    layers.push_back({start.output_block().function(), start.outputs()});
    return layered<Real>(start.inputs(), layers, part.next_seed(), weight_range);
  }

  learner<Real> start(fold<Real>& part) const {
    return [this, &part](member<Real>& learned) {
      learned.network = draw(part);
      return false;
    };
  }
};

}  // namespace kbcc::recipe
