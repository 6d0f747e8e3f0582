#pragma once

#include <cmath>
#include <cstddef>

#include <kbcc/cascade/score/concept.hpp>
#include <kbcc/detail/option_checks.hpp>

namespace kbcc::score {

/// The sum of |C|: Fahlman and Lebiere's S.
struct fahlman {
  double weight_multiplier = 1;

  void validate() const { detail::check_not_negative("weight_multiplier", weight_multiplier); }

  double evaluate(std::span<const double> covariances, std::span<double> slopes) const {
    double sum = 0;
    for (std::size_t i = 0; i < covariances.size(); ++i) {
      sum += std::abs(covariances[i]);
      slopes[i] = covariances[i] < 0 ? -1 : 1;
    }
    return sum;
  }

  /// A recruit's first output weight, from its covariance over the signals' sum of squares.
  [[nodiscard]] double output_weight(double scaled_covariance) const {
    return -weight_multiplier * scaled_covariance;
  }
};

}  // namespace kbcc::score
