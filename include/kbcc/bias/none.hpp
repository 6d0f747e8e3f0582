#pragma once

#include <string_view>

#include <kbcc/bias/concept.hpp>

namespace kbcc::bias {

/// Every weight is kept whole.
struct none {
  static constexpr std::string_view name = "none";

  [[nodiscard]] double retained(double /*strength*/) const { return 1; }
};

}  // namespace kbcc::bias
