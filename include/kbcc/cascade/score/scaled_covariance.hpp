#pragma once

#include <cstddef>

#include <kbcc/cascade/score/concept.hpp>

namespace kbcc::score {

/// The sum of C^2: Rivest and Shultz's equations 2 and 3.
struct scaled_covariance {
  static constexpr bool squared = true;

  double evaluate(std::span<const double> covariances, std::span<double> slopes) const {
    double sum = 0;
    for (std::size_t i = 0; i < covariances.size(); ++i) {
      sum += covariances[i] * covariances[i];
      slopes[i] = 2 * covariances[i];
    }
    return sum;
  }
};

}  // namespace kbcc::score
