#pragma once

#include <algorithm>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/strength/concept.hpp>

namespace kbcc::strength {

/// Rises while the network is solved and falls while it is not, so it finds by itself the hardest
/// push that the problem can bear. The last epochs have no bias, so that the run ends solved.
struct feedback {
  double rise = 1.01;   // the factor after a solved epoch
  double fall = 0.98;   // and after any other
  double least = 1e-6;  // from much lower it would take too long to return
  double most = 0.5;
  double until = 0.9;  // the share of the epochs that have a bias

  void validate() const {
    detail::check_option(rise >= 1, "rise", "1 or more", rise);
    detail::check_option(fall > 0 && fall <= 1, "fall", "above 0 and at most 1", fall);
    detail::check_positive("least", least);
    detail::check_option(most >= least, "most", "no less than least", most);
    detail::check_option(until > 0 && until <= 1, "until", "above 0 and at most 1", until);
  }

  [[nodiscard]] double next(const strength_state& now) const {
    if (now.progress > until) return 0;
    return std::clamp(now.current * (now.solved ? rise : fall), least, most);
  }
};

}  // namespace kbcc::strength
