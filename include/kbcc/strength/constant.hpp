#pragma once

#include <kbcc/strength/concept.hpp>

namespace kbcc::strength {

/// One strength throughout, as Hanson and Pratt had it.
struct constant {
  [[nodiscard]] double next(const strength_state& now) const { return now.current; }
};

}  // namespace kbcc::strength
