#pragma once

#include <string_view>

#include <kbcc/bias/concept.hpp>

namespace kbcc::bias {

/// w^2 for each weight: Hanson and Pratt's equation 7.
struct quadratic {
  static constexpr std::string_view name = "quadratic";
  static constexpr bias_scope scope = bias_scope::weight;

  template <number T>
  [[gnu::always_inline]] T penalty(const T& size) const {
    return size * size;
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& size) const {
    return T(2) * size;
  }
};

}  // namespace kbcc::bias
