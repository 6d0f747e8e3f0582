#pragma once

#include <string_view>

namespace kbcc::unit {

/// exp(net) over its sum across a whole block: the outputs for one of several classes.
struct softmax {
  static constexpr std::string_view name = "softmax";
};

}  // namespace kbcc::unit
