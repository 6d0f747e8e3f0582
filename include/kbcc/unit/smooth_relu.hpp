#pragma once

#include <kbcc/unit/concept.hpp>

namespace kbcc::unit {

/// ReLU with its corner rounded by a parabola between -1 and 1. It is as cheap, and with no kink
/// it generalises better on tables and does not die under a high learning rate.
struct smooth_relu {
  static constexpr std::string_view name = "smooth_relu";

  template <number T>
  [[gnu::always_inline]] T value(const T& net) const {
    const T rise = slope(net, net);
    return select(net > T(1), net, rise * rise);
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& net, const T& /*v*/) const {
    return at_most(at_least(T(0.5) * net + T(0.5), T(0)), T(1));
  }
};

}  // namespace kbcc::unit
