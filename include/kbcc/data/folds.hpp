#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/data/dataset_view.hpp>
#include <kbcc/random.hpp>

namespace kbcc::detail {

/// Each row's first target as it is stored, which tells its class where there are classes.
template <real Real>
std::vector<double> strata(const dataset_view<Real>& data) {
  std::vector<double> keys(data.rows());
  for (std::size_t r = 0; r < keys.size(); ++r) keys[r] = data.targets(r)[0];
  return keys;
}

inline std::size_t commonest_count(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  std::size_t commonest = 0;
  for (std::size_t first = 0, r = 0; r < values.size(); ++r) {
    if (values[r] != values[first]) first = r;
    commonest = std::max(commonest, r - first + 1);
  }
  return commonest;
}

/// The fold of each row. Rows go in the order of their `strata`, a class or a value, each to a fold
/// that has the fewest so far, so that every fold gets its share of each. `groups` is empty, or has
/// for each row the first row of those that must share its fold. Few groups make fewer folds.
inline std::vector<std::size_t> assign_folds(std::span<const double> strata,
                                             std::span<const std::size_t> groups, std::size_t folds,
                                             std::uint64_t seed) {
  const auto group_of = [&](std::size_t row) { return groups.empty() ? row : groups[row]; };
  std::vector<std::size_t> sizes(strata.size());
  for (std::size_t r = 0; r < strata.size(); ++r) ++sizes[group_of(r)];
  random_generator random(seed);
  // A random rank settles the order of equal keys, whatever the standard library.
  const std::vector<std::size_t> shuffled = random.permutation(strata.size());
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t rank = 0; rank < shuffled.size(); ++rank)
    if (sizes[shuffled[rank]] > 0) order.emplace_back(strata[shuffled[rank]], rank);
  if (order.size() < 2) fail("rows cannot be held out, since they are all in one group");
  std::sort(order.begin(), order.end());

  folds = std::min(folds, order.size());
  std::vector<std::size_t> deal = random.permutation(folds), filled(folds), fold_of(strata.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i % folds == 0) random.shuffle(deal);
    const std::size_t fold = std::ranges::min(deal, {}, [&](std::size_t f) { return filled[f]; });
    const std::size_t row = shuffled[order[i].second];
    fold_of[row] = fold;
    filled[fold] += sizes[row];
  }
  for (std::size_t r = 0; r < fold_of.size(); ++r) fold_of[r] = fold_of[group_of(r)];
  return fold_of;
}

/// The rows outside a fold, and those in it.
inline std::pair<std::vector<std::size_t>, std::vector<std::size_t>> split_fold(
    std::span<const std::size_t> fold_of, std::size_t fold) {
  std::pair<std::vector<std::size_t>, std::vector<std::size_t>> rows;
  for (std::size_t r = 0; r < fold_of.size(); ++r)
    (fold_of[r] == fold ? rows.second : rows.first).push_back(r);
  return rows;
}

/// At most `most` rows, the same each time.
template <real Real>
dataset<Real> sample_rows(const dataset_view<Real>& rows, std::size_t most) {
  if (rows.rows() <= most) return rows.copy();
  random_generator random(most);
  std::vector<std::size_t> taken(most);
  for (std::size_t& row : taken) row = random.below(rows.rows());
  return rows.select(std::move(taken)).copy();
}

}  // namespace kbcc::detail
