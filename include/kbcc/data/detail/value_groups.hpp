#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <kbcc/data/detail/notes.hpp>

namespace kbcc::detail {

/// Numbers grouped by their value.
struct value_groups {
  std::vector<double> values{};  // the distinct ones, rising
  index_list counts{};           // one for each of those
  index_list firsts{};           // and where it first occurs
  index_list group_of{};         // for each number
};

/// Nothing if there are more than `limit` distinct values, which is found without sorting.
inline std::optional<value_groups> group_values(const std::vector<double>& numbers,
                                                std::size_t limit) {
  // A hash table of 1 + the index in `firsts`, never more than half full.
  std::vector<std::uint32_t> slots(std::bit_ceil(2 * std::min(limit, numbers.size()) + 2));
  const int shift = 64 - std::countr_zero(slots.size());
  index_list firsts, group_of(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto bits = numbers[i] == 0 ? 0 : std::bit_cast<std::uint64_t>(numbers[i]);
    auto slot = static_cast<std::size_t>((bits ^ bits >> 32) * 0x9e3779b97f4a7c15 >> shift);
    while (slots[slot] != 0 && numbers[firsts[slots[slot] - 1]] != numbers[i])
      slot = (slot + 1) & (slots.size() - 1);
    if (slots[slot] == 0) {
      if (firsts.size() == limit) return {};
      firsts.push_back(i);
      slots[slot] = static_cast<std::uint32_t>(firsts.size());
    }
    group_of[i] = slots[slot] - 1;
  }

  std::ranges::sort(firsts, {}, [&](std::size_t i) { return numbers[i]; });
  value_groups groups{.counts = index_list(firsts.size())};
  index_list rank(firsts.size());
  for (const std::size_t first : firsts) {
    rank[group_of[first]] = groups.values.size();
    groups.values.push_back(numbers[first]);
  }
  for (std::size_t& group : group_of) ++groups.counts[group = rank[group]];
  groups.firsts = std::move(firsts);
  groups.group_of = std::move(group_of);
  return groups;
}

inline value_groups group_values(const std::vector<double>& numbers) {
  return *group_values(numbers, numbers.size());
}

/// Whether at least half of the cells share their value with another.
inline bool mostly_repeat(const index_list& counts) {
  const auto lone = static_cast<std::size_t>(std::ranges::count(counts, 1U));
  return 2 * lone <= std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

/// How a signal's mean depends on the value of a whole number. Both shares are of the signal's
/// variance, less what chance alone would give, so that those of several signals can be added.
struct value_effect {
  double explained = 0;  // by the means at each value
  /// By each mean's distance from the line between its two neighbours. It is near 0 where the
  /// number is a quantity, and near `explained` where its order is arbitrary.
  double jagged = 0;
  double chance_variance = 0;  // of either share

  [[nodiscard]] bool beyond_chance(double share) const {
    constexpr double standard_errors = 6;
    return share > standard_errors * std::sqrt(chance_variance);
  }
  void operator+=(const value_effect& other) {
    explained += other.explained;
    jagged += other.jagged;
    chance_variance += other.chance_variance;
  }
};

/// `signal` has a number of moderate size for each of `groups.group_of`.
inline value_effect effect_of(const value_groups& groups, const std::vector<double>& signal) {
  const std::size_t size = groups.values.size();
  const auto rows = static_cast<double>(signal.size()), kinds = static_cast<double>(size);
  const auto count = [&](std::size_t k) { return static_cast<double>(groups.counts[k]); };
  const double mean = std::accumulate(signal.begin(), signal.end(), 0.0) / rows;
  std::vector<double> means(size);
  double total = 0, between = 0, jagged = 0;  // sums of squares
  for (std::size_t i = 0; i < signal.size(); ++i) {
    means[groups.group_of[i]] += signal[i] - mean;
    total += (signal[i] - mean) * (signal[i] - mean);
  }
  if (total < 1e-9 || size < 3 || signal.size() <= size) return {};
  for (std::size_t k = 0; k < size; ++k) {
    means[k] /= count(k);
    between += count(k) * means[k] * means[k];
  }
  for (std::size_t k = 1; k + 1 < size; ++k) {
    const std::vector<double>& x = groups.values;
    const double above = (x[k] - x[k - 1]) / (x[k + 1] - x[k - 1]), below = 1 - above;
    const double distance = means[k] - below * means[k - 1] - above * means[k + 1];
    jagged += distance * distance /
              (1 / count(k) + below * below / count(k - 1) + above * above / count(k + 1));
  }
  // By chance each term is `noise` times a chi-squared of variance 2, which the overlap of
  // neighbouring terms doubles.
  const double noise = std::max(total - between, 0.0) / (rows - kinds) / total;
  return {between / total - (kinds - 1) * noise, jagged / total - (kinds - 2) * noise,
          4 * (kinds - 2) * noise * noise};
}

}  // namespace kbcc::detail
