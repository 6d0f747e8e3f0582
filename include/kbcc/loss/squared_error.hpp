#pragma once

#include <kbcc/loss/concept.hpp>

namespace kbcc::loss {

/// (y - t)^2 / 2. The half makes the slope y - t, which the published learning rates assume.
struct squared_error {
  template <number T>
  [[gnu::always_inline]] T value(const T& output, const T& target) const {
    return T(0.5) * (output - target) * (output - target);
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& output, const T& target) const {
    return output - target;
  }
};

}  // namespace kbcc::loss
