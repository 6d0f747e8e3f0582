#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include <kbcc/fit/averaged_run.hpp>
#include <kbcc/fit/gated_network.hpp>

namespace kbcc::recipe {

/// The member of the default model. Each number gets a few units of its own. Those and the inputs
/// pass through gates, which a bias closes where they are of no use, and then through dense blocks.
/// A stage is a checkpoint in one run of Adam. Hidden blocks that the member has stay frozen.
struct gated {
  static constexpr double usual_rows = 2000;  // sizes and lengths are given for so many rows

  gated_shape shape{};
  std::optional<gated_shape> second_shape{};  // if there is one, every second member has it
  double width_exponent = 0.25;               // the dense blocks grow as the rows to this power,
  double most_widening = 1.5;                 // up to this factor
  double steps = 2200, steps_exponent = 0.3, fewest_steps = 300;
  double batch = 80, batch_exponent = 0.3;
  /// The steps take in at most so many rows, unless that would be fewer than `fewest_epochs`. So
  /// the time for a long table is in proportion to its rows.
  double most_rows_seen = 700'000, fewest_epochs = 5;

  optimizer::adam adam{.rate = 0.04, .beta1 = 0.7, .beta2 = 0.95, .decay = 0.15, .warm_up = 0.1};
  /// Times that rate. A dense block's also falls as the root of its columns, from 1 at
  /// `usual_reads`.
  double own_pace = 2, gate_pace = 3, output_pace = 0.5, usual_reads = 100;
  /// The bias on the gates falls a little faster with the rows than the lasso's, whose exponent is
  /// 0.5.
  double gate_strength = 0.0027, gate_exponent = 0.75;
  double input_noise = 0;
  double vector_rate = lookup_options<>{}.rate, vector_ridge = lookup_options<>{}.ridge;

  /// The shares of the steps after which held-out rows judge. Small noisy tables peak early.
  std::vector<double> checkpoints{0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1};
  /// An average of members gains from longer training than each member does.
  stage_rule stopping{.gain = -0.03, .patience = 2, .rise = 0.05, .precise = 0.1};

  template <real Real>
  learner<Real> start(fold<Real>& part) const {
    std::shared_ptr<averaged_run<Real>> run;
    return [this, &part, run, stage = std::size_t{0}](member<Real>& learned) mutable {
      if (part.room(learned) == 0 && !run) return false;
      if (!run) run = begin(part, learned);
      if (!run->advance(checkpoints[stage++])) return false;
      learned.network = without_gates(run->average(), run->settings().gates->block);
      learned.lookups = run->lookups();
      return stage < checkpoints.size();
    };
  }

 private:
  /// The kernels are quickest on whole groups of four vectors of rows, and gather whole vectors.
  [[nodiscard]] std::size_t batch_for(double size, std::size_t rows) const {
    constexpr std::size_t strip = detail::max_lanes, group = 4 * strip;
    const auto wanted =
        std::min(rows / 2, static_cast<std::size_t>(batch * std::pow(size, batch_exponent)));
    const std::size_t unit = wanted > group ? group : strip;
    return std::clamp((wanted + unit / 2) / unit * unit, strip, detail::tile_rows);
  }

  template <real Real>
  std::shared_ptr<averaged_run<Real>> begin(fold<Real>& part, member<Real>& learned) const {
    // The size follows all the rows, so that training again on those gives the same size.
    const double size = static_cast<double>(part.task.data.rows()) / usual_rows;
    const std::size_t known = learned.network.hidden_blocks().size();
    const gated_shape& own = part.index % 2 == 1 && second_shape ? *second_shape : shape;
    gated_network<Real> made(part, learned,
                             own.widened(std::min(most_widening, std::pow(size, width_exponent))));

    const std::size_t rows = part.rows.rows();
    auto settings = part.backprop_settings();
    settings.frozen_blocks = known;
    settings.batch = batch_for(size, rows);
    const double wanted = std::min(std::max(fewest_steps, steps * std::pow(size, steps_exponent)),
                                   most_rows_seen / static_cast<double>(settings.batch));
    const auto per_epoch = static_cast<double>(detail::divide_up(rows, settings.batch));
    settings.max_epochs =
        static_cast<std::size_t>(std::max(fewest_epochs, std::round(wanted / per_epoch)));
    settings.input_noise = input_noise;
    settings.gates = {made.gate_block, made.gate_of, gate_strength / std::pow(size, gate_exponent)};
    settings.lookups = {learned.lookups, vector_rate, vector_ridge};
    for (std::size_t b = 0; b < made.net.blocks().size(); ++b)
      settings.block_optimizers.emplace_back(optimizer_for(made, b, part.options.bias.has_value()));
    return std::make_shared<averaged_run<Real>>(part, std::move(made.net), std::move(settings));
  }

  template <real Real>
  [[nodiscard]] optimizer::adam optimizer_for(const gated_network<Real>& made, std::size_t b,
                                              bool own_bias) const {
    const block<Real>& each = made.net.blocks()[b];
    optimizer::adam chosen = adam;
    if (each.is_per_input() || own_bias) chosen.decay = 0;
    if (each.is_per_input())
      chosen.rate *= b == made.gate_block ? gate_pace : own_pace;
    else
      chosen.rate *= std::sqrt(usual_reads / static_cast<double>(each.reads().count)) *
                     (b + 1 == made.net.blocks().size() ? output_pace : 1);
    return chosen;
  }
};

}  // namespace kbcc::recipe
