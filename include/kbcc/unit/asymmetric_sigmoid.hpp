#pragma once

#include <kbcc/unit/concept.hpp>

namespace kbcc::unit {

/// The logistic function, from 0 to 1.
struct asymmetric_sigmoid {
  static constexpr std::string_view name = "asymmetric_sigmoid";
  static constexpr logistic_form form{.low = 0, .high = 1, .gain = 1};

  template <number T>
  [[gnu::always_inline]] T value(const T& net) const {
    return logistic(net);
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& /*net*/, const T& v) const {
    return v * (T(1) - v);
  }
};

}  // namespace kbcc::unit
