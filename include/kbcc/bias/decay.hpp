#pragma once

#include <string_view>

#include <kbcc/bias/concept.hpp>

namespace kbcc::bias {

/// Hanson and Pratt's equation 3: each step multiplies a weight by beta = 1 - strength.
struct decay {
  static constexpr std::string_view name = "decay";

  [[nodiscard]] double retained(double strength) const { return 1 - strength; }
};

}  // namespace kbcc::bias
