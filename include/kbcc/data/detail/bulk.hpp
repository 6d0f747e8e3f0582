#pragma once

// Where a column's ordinary numbers lie. Codes such as -9999, and slips, would
// otherwise set its mean and standard deviation, and flatten all the rest.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <kbcc/data/detail/column_profile.hpp>
#include <kbcc/random.hpp>

namespace kbcc::detail {

/// Some of a column's numbers.
struct bulk {
  interval range{};
  scaling scale{};
  std::size_t count = 0;
};

inline std::vector<double> numbers_in(const column& cells, const index_list& rows) {
  return column_profile(cells, rows).numbers;
}

inline interval range_of(const std::vector<double>& values) {
  interval range{values.front(), values.front()};
  for (const double value : values) range = range.with(value);
  return range;
}

inline bulk bulk_within(const std::vector<double>& values, const interval& fence) {
  std::vector<double> inside;
  for (const double value : values)
    if (fence.contains(value)) inside.push_back(value);
  if (inside.empty()) return {};
  return {range_of(inside), standard_scaling(inside), inside.size()};
}

/// Enough values for rough quantiles, in order. Even steps could hit a period of the rows.
inline std::vector<double> sorted_sample(const std::vector<double>& values) {
  const std::size_t step = values.size() / 256 + 1;
  std::vector<double> sample;
  random_generator random(1);
  for (std::size_t i = 0; i + step <= values.size(); i += step)
    sample.push_back(values[i + random.below(step)]);
  std::sort(sample.begin(), sample.end());
  return sample;
}

/// As people and instruments write "no value": 99, -999.25, 999999, 1e20, -3.4e38.
inline bool looks_like_code(double value) {
  const double next = std::floor(std::abs(value)) + 1;
  double power = 100;
  while (power < next && power < 1e15) power *= 10;
  return power == next || next >= 1e20;
}

/// A code that is no price, score or count.
inline bool is_surely_code(double value) {
  return looks_like_code(value) && (value <= -999 || value >= 1e20);
}

/// Surveys tell kinds of "no value" apart as 777, -8888 and 9999.
inline bool repeats_a_digit(double value) {
  double ones = 111;
  while (9 * ones < std::abs(value) && ones < 1e15) ones = 10 * ones + 1;
  return std::abs(value) >= ones && is_whole(std::abs(value) / ones) && ones < 1e15;
}

/// The median, and the middle three quarters of the values that are not it, an extreme or a
/// possible code. Those are where many cells may agree, as the zeros of a sparse column do.
inline interval core_of(const std::vector<double>& values, const interval& all) {
  const std::vector<double> sample = sorted_sample(values);
  const double median = sample[sample.size() / 2];
  std::vector<double> rest;
  for (const std::vector<double>* from : {&sample, &values}) {
    rest.clear();
    for (const double value : *from)
      if (value != median && value != all.low && value != all.high && !repeats_a_digit(value))
        rest.push_back(value);
    if (rest.size() >= 100) break;
  }
  const interval core{median, median};
  if (rest.empty()) {
    const bool low_is_nearer = median - all.low < all.high - median;
    return core.with(median == all.high || (median != all.low && low_is_nearer) ? all.low
                                                                                : all.high);
  }
  rest = sorted_sample(rest);
  return core.with(rest[rest.size() / 8]).with(rest[rest.size() - 1 - rest.size() / 8]);
}

/// The values within three widths of the core, if the others make the spread `all` several times
/// theirs. Normal numbers reach that fence at 8 standard deviations.
inline std::optional<bulk> find_bulk(const std::vector<double>& values, const scaling& all) {
  if (values.size() < 30) return std::nullopt;
  const interval range = range_of(values), fence = core_of(values, range).widened(3);
  if (fence.contains(range.low) && fence.contains(range.high)) return std::nullopt;
  const bulk found = bulk_within(values, fence);
  if (found.count * 2 <= values.size() || all.spread < 3 * found.scale.spread) return std::nullopt;
  return found;
}

}  // namespace kbcc::detail
