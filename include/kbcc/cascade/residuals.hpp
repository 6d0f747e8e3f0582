#pragma once

#include <array>
#include <cstddef>

#include <kbcc/cascade/state.hpp>

namespace kbcc::detail {

/// A tile's share of Q. The signals carry their row's weight w, so e^2 / w weighs the square once.
template <real Real>
Real sum_of_squares(instruction_set set, tile<const Real> signals, const_tile<Real> weights) {
  const auto square = [](const auto& e, const auto& w) __attribute__((always_inline)) {
    return std::array{select(w > 0, e * e / w, 0)};
  };
  return totals<1>(set, square, signals, repeated(weights, signals.columns))[0];
}

/// The error signals e of the frozen network, each output's centred and all divided by
/// Q = sum e^2. They then sum to zero, so a candidate's own mean drops out of its covariance.
template <real Real>
struct residuals {
  panels<Real> scaled;
  double sum_of_squares = 0;

  explicit residuals(cascade_state<Real>& state) : scaled(state.rows.rows, state.net.outputs()) {
    const std::size_t outputs = state.net.outputs();
    const instruction_set set = state.set();
    buffer<Real> sums(state.sum_count + outputs + 1);
    state.sweep(sums, 0, [&](const auto& part, Real* partial) {
      const tile<const Real> weights = state.rows.weights[part.index];
      copy(part.seeds, scaled[part.index]);
      add_column_sums(set, partial, part.seeds);
      partial[outputs] += detail::sum_of_squares(set, part.seeds.read_only(), weights);
    });

    const Real* const column_sums = sums.data() + state.sum_count;
    sum_of_squares = column_sums[outputs];
    const auto factor = static_cast<Real>(sum_of_squares > 1e-30 ? 1 / sum_of_squares : 0);
    for (std::size_t t = 0; t < scaled.count(); ++t) {
      for (std::size_t o = 0; o < outputs; ++o)
        add_scaled(set, scaled[t].slice(o, 1), state.rows.weights[t],
                   -column_sums[o] / static_cast<Real>(state.rows.rows));
      scale(set, scaled[t], factor);
    }
  }
};

}  // namespace kbcc::detail
