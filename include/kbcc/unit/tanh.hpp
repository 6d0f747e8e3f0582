#pragma once

#include <kbcc/unit/concept.hpp>

namespace kbcc::unit {

/// From -1 to 1.
struct tanh {
  static constexpr std::string_view name = "tanh";
  static constexpr logistic_form form{.low = -1, .high = 1, .gain = 2};

  template <number T>
  [[gnu::always_inline]] T value(const T& net) const {
    using kbcc::tanh;
    return tanh(net);
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& /*net*/, const T& v) const {
    return T(1) - v * v;
  }
};

}  // namespace kbcc::unit
