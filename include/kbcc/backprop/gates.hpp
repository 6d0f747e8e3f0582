#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/bias/hyperbolic.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc {

/// Takes the weights of a per-input block as gates, and puts Hanson and Pratt's hyperbolic bias on
/// them, so that those of useless inputs close.
struct gate_options {
  std::size_t block = 0;
  /// For each unit of the block, the number of its gate. Units with one gate move as one.
  std::vector<std::size_t> gate_of{};
  /// Times the root mean square error of each batch, since chance opens a gate in proportion to it.
  double strength = 0;
  bias::hyperbolic shape{};

  template <real Real>
  void validate(const network<Real>& net) const {
    if (block >= net.blocks().size() || !net.blocks()[block].is_per_input() ||
        net.blocks()[block].width() != gate_of.size() ||
        std::ranges::max(gate_of) >= gate_of.size())
      detail::fail("gates need a per-input block, and a gate for each of its units");
    detail::check_not_negative("the strength of gates", strength);
    shape.validate();
  }
};

namespace detail {

/// Gives each unit the slope of its gate: that of all the gate's units, and of the bias. `sums` is
/// scratch.
template <real Real>
void share_gate_slopes(const gate_options& gates, std::span<const Real> weights, Real* slopes,
                       double squared_error, std::size_t rows, std::vector<Real>& sums) {
  const auto pull =
      static_cast<Real>(gates.strength * std::sqrt(squared_error * static_cast<double>(rows)));
  sums.assign(gates.gate_of.size(), 0);
  for (std::size_t k = 0; k < sums.size(); ++k) sums[gates.gate_of[k]] += slopes[k];
  for (std::size_t k = 0; k < sums.size(); ++k)
    slopes[k] =
        sums[gates.gate_of[k]] + pull * sign(weights[k]) * gates.shape.slope(abs(weights[k]));
}

}  // namespace detail
}  // namespace kbcc
