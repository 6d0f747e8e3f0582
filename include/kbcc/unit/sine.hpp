#pragma once

#include <kbcc/unit/concept.hpp>

namespace kbcc::unit {

/// Periodic, so that one unit can learn parity or a chessboard.
struct sine {
  static constexpr std::string_view name = "sine";

  template <number T>
  [[gnu::always_inline]] T value(const T& net) const {
    return sin(net);
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& net, const T& /*v*/) const {
    return cos(net);
  }
};

}  // namespace kbcc::unit
