#pragma once

#include <string_view>

#include <kbcc/bias/concept.hpp>
#include <kbcc/detail/option_checks.hpp>

namespace kbcc::bias {

/// 1 - exp(-lambda W) for each unit: Hanson and Pratt's equation 14. The slope is its true
/// derivative, which their equation 15 is only at lambda = 1.
struct exponential {
  static constexpr std::string_view name = "exponential";
  static constexpr bias_scope scope = bias_scope::unit;
  double lambda = 0.1;

  void validate() const { detail::check_positive("lambda", lambda); }

  template <number T>
  [[gnu::always_inline]] T penalty(const T& size) const {
    return T(1) - exp(-T(lambda) * size);
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& size) const {
    return T(lambda) * exp(-T(lambda) * size);
  }
};

}  // namespace kbcc::bias
