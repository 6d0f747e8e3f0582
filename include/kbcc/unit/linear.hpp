#pragma once

#include <kbcc/unit/concept.hpp>

namespace kbcc::unit {

/// The net input itself.
struct linear {
  static constexpr std::string_view name = "linear";

  template <number T>
  [[gnu::always_inline]] T value(const T& net) const {
    return net;
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& /*net*/, const T& /*v*/) const {
    return T(1);
  }
};

}  // namespace kbcc::unit
