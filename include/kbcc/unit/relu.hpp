#pragma once

#include <kbcc/unit/concept.hpp>

namespace kbcc::unit {

/// max(net, 0).
struct relu {
  static constexpr std::string_view name = "relu";

  template <number T>
  [[gnu::always_inline]] T value(const T& net) const {
    return at_least(net, T(0));
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& /*net*/, const T& v) const {
    return select(v > T(0), T(1), T(0));
  }
};

}  // namespace kbcc::unit
