#pragma once

#include <string_view>

#include <kbcc/bias/concept.hpp>
#include <kbcc/detail/option_checks.hpp>

namespace kbcc::bias {

/// W / (1 + lambda W) for each unit: Hanson and Pratt's equation 12. The slope is its true
/// derivative, which their equation 13 is only at lambda = 1.
struct hyperbolic {
  static constexpr std::string_view name = "hyperbolic";
  static constexpr bias_scope scope = bias_scope::unit;
  double lambda = 0.1;

  void validate() const { detail::check_positive("lambda", lambda); }

  template <number T>
  [[gnu::always_inline]] T penalty(const T& size) const {
    return size / (T(1) + T(lambda) * size);
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& size) const {
    const T spread = T(1) + T(lambda) * size;
    return T(1) / (spread * spread);
  }
};

}  // namespace kbcc::bias
