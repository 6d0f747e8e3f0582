#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <kbcc/data/dataset.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/network/function.hpp>

namespace kbcc {

enum class victory {
  automatic,        // by score threshold for sigmoid and softmax outputs, else by error index
  score_threshold,  // every output is close to its target
  error_index,      // the root mean squared error is small beside the targets' spread
  never
};

/// When a problem counts as solved.
struct goal {
  victory rule = victory::automatic;
  double score_threshold = 0.4;  // as a share of the output unit's range; of 1 if it has none
  double error_index = 0.2;      // over the standard deviation of all targets pooled

  void validate() const {
    detail::check_positive("score_threshold", score_threshold);
    detail::check_positive("error_index", error_index);
  }
};

namespace detail {

/// A goal worked out for one output function and one set of targets.
class goal_test {
 public:
  goal_test() = default;

  template <real Real>
  goal_test(const goal& wanted, const function<Real>& output) : rule_(wanted.rule) {
    if (rule_ == victory::automatic)
      rule_ = output->form() || output->kind() == function_kind::softmax ? victory::score_threshold
                                                                         : victory::error_index;
    tolerance_ = wanted.score_threshold * (output.range().high - output.range().low);
  }

  template <real Real>
  goal_test(const goal& wanted, const function<Real>& output, const xt::xtensor<Real, 2>& targets)
      : goal_test(wanted, output) {
    const auto count = static_cast<double>(targets.size());
    double mean = 0;
    for (const Real t : targets.storage()) mean += t / count;
    double scatter = 0;
    for (const Real t : targets.storage()) scatter += (t - mean) * (t - mean);
    // Constant targets have no spread to compare with, so the error stands as it is.
    const auto [low, high] =
        std::minmax_element(targets.storage().begin(), targets.storage().end());
    const double variance = *low == *high ? 1 : scatter / (count - 1);
    squared_limit_ = wanted.error_index * wanted.error_index * variance * count;
  }

  [[nodiscard]] double tolerance() const { return tolerance_; }
  [[nodiscard]] bool met(std::size_t misses, double squared_error) const {
    if (rule_ == victory::never || !is_finite(squared_error)) return false;
    return rule_ == victory::score_threshold ? misses == 0 : squared_error < squared_limit_;
  }

 private:
  victory rule_ = victory::never;
  double tolerance_ = 0;
  double squared_limit_ = 0;
};

}  // namespace detail
}  // namespace kbcc
