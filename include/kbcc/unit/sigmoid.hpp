#pragma once

#include <kbcc/unit/concept.hpp>

namespace kbcc::unit {

/// Fahlman's sigmoid, from -0.5 to 0.5.
struct sigmoid {
  static constexpr std::string_view name = "sigmoid";
  static constexpr logistic_form form{.low = -0.5, .high = 0.5, .gain = 1};

  template <number T>
  [[gnu::always_inline]] T value(const T& net) const {
    using kbcc::tanh;
    return T(0.5) * tanh(T(0.5) * net);  // logistic(net) - 0.5, but faster
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& /*net*/, const T& v) const {
    return T(0.25) - v * v;
  }
};

}  // namespace kbcc::unit
