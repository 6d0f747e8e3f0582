#pragma once

#include <kbcc/unit/concept.hpp>

namespace kbcc::unit {

/// exp(-net^2 / 2).
struct gaussian {
  static constexpr std::string_view name = "gaussian";

  template <number T>
  [[gnu::always_inline]] T value(const T& net) const {
    return exp(T(-0.5) * net * net);
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& net, const T& v) const {
    return -net * v;
  }
};

}  // namespace kbcc::unit
