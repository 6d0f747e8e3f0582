#pragma once

// Summaries and test statistics of replications. What the numbers leave undefined, such as the
// spread of one value, is NaN. A p value is the statistic's tail in any library of distributions.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <kbcc/error.hpp>
#include <kbcc/real.hpp>

namespace kbcc {

struct summary {
  static constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

  std::size_t count = 0;
  double mean = undefined;
  double standard_deviation = undefined;  // of a sample: the divisor is count - 1
  double standard_error = undefined;      // of the mean
  double min = undefined;
  double median = undefined;
  double max = undefined;
};

struct t_statistic {
  double t;  // positive if the first mean is the larger
  double degrees_of_freedom;
};

struct f_statistic {
  double f;
  double between;  // degrees of freedom
  double within;
};

namespace detail {

struct sample_moments {
  explicit sample_moments(std::span<const double> values)
      : count(static_cast<double>(values.size())) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!is_finite(values[i])) fail("value ", i + 1, " of a sample is NaN or infinite");
      mean += values[i];
    }
    mean /= count;
    for (const double value : values) scatter += (value - mean) * (value - mean);
  }
  [[nodiscard]] double variance_of_mean() const { return scatter / (count - 1) / count; }

  double count;
  double mean = 0;
  double scatter = 0;
};

inline void check_paired(std::span<const double> a, std::span<const double> b) {
  if (a.size() != b.size())
    fail("paired samples must be of one size, got ", a.size(), " and ", b.size());
}

}  // namespace detail

inline summary summarize(std::span<const double> values) {
  if (values.empty()) return {};
  const detail::sample_moments m(values);
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return {.count = values.size(),
          .mean = m.mean,
          .standard_deviation = std::sqrt(m.scatter / (m.count - 1)),
          .standard_error = std::sqrt(m.variance_of_mean()),
          .min = sorted.front(),
          .median = (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2,
          .max = sorted.back()};
}

/// One-way analysis of variance. Groups may differ in size.
inline f_statistic anova(std::span<const std::vector<double>> groups) {
  if (groups.size() < 2) detail::fail("an ANOVA needs 2 groups or more, got ", groups.size());
  std::vector<detail::sample_moments> parts(groups.begin(), groups.end());
  double count = 0, sum = 0, within = 0, between = 0;
  for (const detail::sample_moments& part : parts) {
    count += part.count;
    sum += part.count * part.mean;
    within += part.scatter;
  }
  for (const detail::sample_moments& part : parts)
    between += part.count * std::pow(part.mean - sum / count, 2);
  const auto k = static_cast<double>(groups.size());
  return {between / (k - 1) / (within / (count - k)), k - 1, count - k};
}

/// Welch's test of two independent means, whose variances may differ.
inline t_statistic welch_t(std::span<const double> a, std::span<const double> b) {
  const detail::sample_moments first(a), second(b);
  const double u = first.variance_of_mean(), v = second.variance_of_mean();
  return {(first.mean - second.mean) / std::sqrt(u + v),
          (u + v) * (u + v) / (u * u / (first.count - 1) + v * v / (second.count - 1))};
}

/// Student's test of matched runs.
inline t_statistic paired_t(std::span<const double> a, std::span<const double> b) {
  detail::check_paired(a, b);
  std::vector<double> differences(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) differences[i] = a[i] - b[i];
  const detail::sample_moments m(differences);
  return {m.mean / std::sqrt(m.variance_of_mean()), m.count - 1};
}

/// Pearson's r.
inline double correlation(std::span<const double> a, std::span<const double> b) {
  detail::check_paired(a, b);
  const detail::sample_moments first(a), second(b);
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - first.mean) * (b[i] - second.mean);
  return sum / std::sqrt(first.scatter * second.scatter);
}

}  // namespace kbcc
