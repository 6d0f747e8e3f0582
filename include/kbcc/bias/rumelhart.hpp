#pragma once

#include <string_view>

#include <kbcc/bias/concept.hpp>

namespace kbcc::bias {

/// w^2 / (1 + w^2) for each weight, which spares large ones: Hanson and Pratt's equation 9.
struct rumelhart {
  static constexpr std::string_view name = "rumelhart";
  static constexpr bias_scope scope = bias_scope::weight;

  template <number T>
  [[gnu::always_inline]] T penalty(const T& size) const {
    return size * size / (T(1) + size * size);
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& size) const {
    const T spread = T(1) + size * size;
    return T(2) * size / (spread * spread);
  }
};

}  // namespace kbcc::bias
