#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <kbcc/data/encode_row.hpp>
#include <kbcc/random.hpp>

namespace kbcc::detail {

/// Mean and standard deviation. Values are shifted by the first and brought near 1, so that
/// neither 1e300, 1e-300 nor a timestamp overflows or cancels. A constant encodes as exactly 0.
inline scaling standard_scaling(const std::vector<double>& values) {
  const double first = values.front(), count = static_cast<double>(values.size());
  double half_range = 0, mean = 0, squares = 0;
  for (const double value : values)
    half_range = std::max(half_range, std::abs(value / 2 - first / 2));
  if (half_range < 1e-305) return {first, std::max(1.0, std::abs(first))};
  const auto reduced = [&](double value) { return (value / 2 - first / 2) / half_range; };
  for (const double value : values) mean += reduced(value);
  mean /= count;
  for (const double value : values) squares += (reduced(value) - mean) * (reduced(value) - mean);
  return {2 * (first / 2 + mean * half_range), 2 * std::sqrt(squares / count) * half_range};
}

inline interval range_of(const std::vector<double>& values) {
  interval range{values.front(), values.front()};
  for (const double value : values) range = range.with(value);
  return range;
}

inline bool has_at_most_two_values(const std::vector<double>& values, const interval& range) {
  return std::ranges::all_of(values, [&](double x) { return x == range.low || x == range.high; });
}

/// All the values, or as many as estimate a quantile well, one from each stretch of rows.
inline std::vector<double> sample_of(const std::vector<double>& values) {
  constexpr std::size_t most = 2048;
  if (values.size() <= most) return values;
  random_generator random(0);
  std::vector<double> sample(most);
  for (std::size_t i = 0; i < most; ++i)
    sample[i] = values[(i * values.size() + random.below(values.size())) / most];
  return sample;
}

/// Reorders the values.
inline double quantile_of(std::vector<double>& values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

/// The median, and a spread that is the standard deviation of normal values. The values must not
/// be all the same.
inline scaling quantile_scaling(const std::vector<double>& values) {
  constexpr double quartile_in_deviations = 0.6745;
  std::vector<double> sample = sample_of(values);
  const double median = quantile_of(sample, 0.5);
  double half_width = quantile_of(sample, 0.75) / 2 - quantile_of(sample, 0.25) / 2;
  if (half_width == 0) {  // as in a column that is mostly 0: the other values set the spread
    sample.clear();
    for (const double value : values)
      if (value != median) sample.push_back(std::abs(value / 2 - median / 2));
    half_width = 2 * quantile_of(sample, 0.5);
  }
  return {median, std::clamp(half_width / quartile_in_deviations, 1e-305, 1e307)};
}

/// Sets the centre, spread and bounds of a number, whose `range` and `two_valued` are known.
inline void choose_scaling(const std::vector<double>& values, input_column& input) {
  constexpr double spreads_to_bound = 6;  // which normal values do not reach
  // Of the training range, beyond its ends. A date's trend is meant to be followed further.
  const double margin = input.format.date ? 0.5 : 0.1;
  // Of the quantile spread: it keeps the few values of a sparse column from becoming huge.
  constexpr double least_spread = 0.25;
  constexpr double largest_bound = std::numeric_limits<double>::max() / 2;

  const interval range = *input.range;
  scaling robust = input.two_valued ? standard_scaling(values) : quantile_scaling(values);
  if (const double half_gap = range.high / 2 - range.low / 2; input.two_valued && half_gap > 1e-305)
    robust.spread = half_gap;
  const auto bound = [&](double spreads) {
    return std::clamp(robust.centre + spreads * robust.spread, -largest_bound, largest_bound);
  };
  const double room = 2 * margin * (range.high / 2 - range.low / 2);
  input.bounds = {std::max(bound(-spreads_to_bound), range.low - room),
                  std::min(bound(spreads_to_bound), range.high + room)};
  input.scale = robust;
  if (input.two_valued) return;

  // The clipped values get a standard deviation near 1.
  std::vector<double> clipped = sample_of(values);
  for (double& value : clipped) value = (soft_clip(input, value) - robust.centre) / robust.spread;
  const bool varies = range_of(clipped).high > range_of(clipped).low;
  input.scale.spread *= std::max(varies ? standard_scaling(clipped).spread : 0, least_spread);
}

}  // namespace kbcc::detail
