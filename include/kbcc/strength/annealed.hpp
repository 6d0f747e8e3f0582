#pragma once

#include <algorithm>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/strength/concept.hpp>

namespace kbcc::strength {

/// Falls in a straight line to 0, so that the bias picks the units and an unbiased fit ends the
/// run.
struct annealed {
  double until = 0.7;  // the share of the epochs after which no bias is left

  void validate() const {
    detail::check_option(until > 0 && until <= 1, "until", "above 0 and at most 1", until);
  }

  [[nodiscard]] double next(const strength_state& now) const {
    return now.initial * std::max(0.0, 1 - now.progress / until);
  }
};

}  // namespace kbcc::strength
