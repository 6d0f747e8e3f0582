#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include <kbcc/data/dataset_view.hpp>
#include <kbcc/detail/archive.hpp>
#include <kbcc/detail/option_checks.hpp>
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
      rule_ = output.gives_probabilities() ? victory::score_threshold : victory::error_index;
    tolerance_ = wanted.score_threshold * (output.range().high - output.range().low);
  }

  template <real Real>
  goal_test(const goal& wanted, const function<Real>& output, const dataset_view<Real>& data)
      : goal_test(wanted, output) {
    const auto count = static_cast<double>(data.rows() * data.outputs());
    // A square too small for `Real` is summed as 0, so the limit allows for each being lost.
    squared_limit_ = count * (wanted.error_index * wanted.error_index * variance(data) -
                              std::numeric_limits<Real>::min());
  }

  [[nodiscard]] double tolerance() const { return tolerance_; }
  [[nodiscard]] bool met(std::size_t misses, double squared_error) const {
    if (rule_ == victory::never || !is_finite(squared_error)) return false;
    return rule_ == victory::score_threshold ? misses == 0 : squared_error < squared_limit_;
  }

  void exchange(archive& io) { io(squared_limit_); }

 private:
  /// Of all targets pooled, each row by its weight. Constant targets have no spread to compare
  /// with, so they get 1 and the error stands as it is.
  template <real Real>
  static double variance(const dataset_view<Real>& data) {
    const auto count = static_cast<double>(data.rows() * data.outputs());
    if (const auto classes = static_cast<double>(data.whole().classes); classes > 1)
      return (1 - 1 / classes) / classes * count / (count - 1);
    const auto for_each_target = [&data](const auto& visit) {
      for (std::size_t r = 0; r < data.rows(); ++r)
        if (const double weight = data.weight(r); weight > 0)
          for (const Real target : data.targets(r))
            if (target != no_target<Real>) visit(target, weight);
    };
    double total = 0;
    double sum = 0;
    double low = std::numeric_limits<double>::max();
    double high = -low;
    for_each_target([&](double t, double weight) {
      total += weight;
      sum += weight * t;
      low = std::min(low, t);
      high = std::max(high, t);
    });
    if (low == high) return 1;
    const double mean = sum / total;
    double scatter = 0;
    for_each_target([&](double t, double weight) { scatter += weight * (t - mean) * (t - mean); });
    return scatter / total * count / (count - 1);
  }

  victory rule_ = victory::never;
  double tolerance_ = 0;
  double squared_limit_ = 0;
};

}  // namespace detail
}  // namespace kbcc
