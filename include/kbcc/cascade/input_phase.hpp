#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <kbcc/cascade/objective.hpp>
#include <kbcc/detail/products.hpp>

namespace kbcc::detail {

/// The copies of one input phase, and their pass over the rows: the whole pool goes through each
/// tile while that is in cache. It borrows the state, and its objective borrows it.
template <real Real>
class input_phase {
 public:
  template <std::invocable<const pool_layout<Real>&> MakeObjective>
  input_phase(std::span<const candidate<Real>> entries, cascade_state<Real>& state,
              double descendant_factor, std::size_t batch, const MakeObjective& make_objective)
      : layout(entries, state.net, descendant_factor),
        scorer(make_objective(layout)),
        needs(scorer->needed()),

        weights(layout.parameters),
        sums(layout.parameters + needs.sums),
        scores(layout.copies.size()),
        state_(state) {
    cut_batches(batch);
    for (const auto& each : layout.copies) start(each, entries[each.entry]);
  }
  input_phase(const input_phase&) = delete;
  input_phase& operator=(const input_phase&) = delete;

  const pool_layout<Real> layout;
  std::unique_ptr<objective<Real>> scorer;
  const typename objective<Real>::needs needs;
  batches order;
  buffer<Real> weights;
  buffer<Real> sums;  // the gradient of minus the scores, and then the objective's sums
  std::vector<double> scores;

  /// Takes the copies on to the state's present rows and errors, which `fresh` was made for.
  void retarget(std::unique_ptr<objective<Real>> fresh, std::size_t batch) {
    cut_batches(batch);
    std::ranges::copy(scorer->parameters(), fresh->parameters().begin());
    scorer = std::move(fresh);
  }

  /// Adds the batch's share to `scores`, and sets the gradient.
  void evaluate(std::size_t batch) {
    const auto rate = [&] {
      scorer->score(sums.data() + layout.parameters, order.rows_in(batch), scores);
    };
    if (needs.two_passes) {
      pass(batch, true, false);
      rate();
      pass(batch, false, true);
      return;
    }
    pass(batch, true, true);
    rate();
    for (std::size_t c = 0; c < scores.size(); ++c) {
      const auto factor = static_cast<Real>(scorer->slope_factor(c));
      if (factor == 1) continue;
      const affine<Real> gradient = layout.weights_of(layout.copies[c], sums.data());
      scale(state_.set(), gradient.weights, factor);
      for (std::size_t k = 0; k < gradient.width(); ++k) gradient.offsets[k] *= factor;
    }
  }

 private:
  void cut_batches(std::size_t batch) {
    if (batch < state_.rows.rows && !needs.per_row)
      fail("a covariance is taken over all rows, so this score cannot train on batches of ", batch);
    order = {state_.rows.rows, batch};
  }

  void start(const typename pool_layout<Real>::copy& which, const candidate<Real>& entry) {
    const affine<Real> map = layout.weights_of(which, weights.data());
    const std::size_t inputs = state_.net.inputs();
    if (!which.direct) {
      const double scaled = std::sqrt(3 / static_cast<double>(map.reads() + 1));
      return randomize(map, state_.random, entry.weight_range.value_or(scaled));
    }
    for (std::size_t m = 0; m < map.width(); ++m) {
      if (entry.input_map.size() == 0) {
        if (m < inputs) map.weights(m, m) = 1;
      } else {
        std::copy_n(&entry.input_map(m, 0), inputs, map.weights.column(m));
        map.offsets[m] = entry.input_map(m, inputs);
      }
    }
  }

  void pass(std::size_t batch, bool measure, bool differentiate) {
    const instruction_set set = state_.set();
    const std::size_t frozen = state_.frozen_columns();
    const std::size_t gathered = state_.rows.room_for(frozen, order.whole());
    const std::size_t columns =
        gathered + 2 * (layout.nets + layout.values) + layout.scratch + needs.scratch_columns;
    // After a measuring pass over a single tile, the forward pass is still in the scratch.
    const bool forward = measure || order.tiles_in(batch) > 1;
    const auto add_tile = [&](std::size_t t, tile<Real> spare, Real* partial) {
      spare.rows = order.rows_in(batch, t);
      const strips rows = order.tile_of(batch, t);
      const tile<const Real> read = state_.rows.read(set, rows, frozen, spare);
      const tile<Real> nets = take(spare, layout.nets);
      const tile<Real> values = take(spare, layout.values);
      const tile<Real> held = take(spare, layout.scratch);
      const tile<Real> net_seeds = take(spare, layout.nets);
      const tile<Real> seed_room = take(spare, layout.values);
      const auto activation_of = [&](const typename pool_layout<Real>::call& call) {
        return activation<Real>{slice(nets, call.net), slice(values, call.values),
                                slice(held, call.scratch), set};
      };

      if (forward) {
        for (const auto& stack : layout.stacks)
          multiply_forward(set, stack.shape.at(weights.data() + stack.first_parameter).read_only(),
                           read.slice(0, stack.shape.reads),
                           nets.slice(stack.first_net, stack.shape.width),
                           order.whole() ? state_.rows.upcoming(t) : nullptr);
        for (const auto& call : layout.calls) call.applied->forward(activation_of(call));
      }
      const pool_tile<Real> part{rows, read, values, spare};
      if (measure) scorer->measure(part, partial + layout.parameters);
      if (!differentiate) return;

      const tile<const Real> seeds = scorer->seeds(part, seed_room, partial + layout.parameters);
      for (const auto& call : layout.calls)
        call.applied->backward(activation_of(call), slice(seeds, call.values),
                               slice(net_seeds, call.net));
      for (const auto& stack : layout.stacks)
        add_gradient(set, stack.shape.at(partial + stack.first_parameter),
                     read.slice(0, stack.shape.reads),
                     net_seeds.slice(stack.first_net, stack.shape.width));
    };
    state_.reducer.run(
        {order.tiles_in(batch), order.tile_height(), columns, 2 * sums.size() + 8 * columns}, sums,
        add_tile);
  }

  cascade_state<Real>& state_;
};

}  // namespace kbcc::detail
