#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/data/dataset_view.hpp>
#include <kbcc/detail/order.hpp>
#include <kbcc/random.hpp>

namespace kbcc::detail {

/// Each row's class, or its first target.
template <real Real>
std::vector<double> strata(const dataset_view<Real>& data, bool classes) {
  const std::size_t width = data.outputs();
  std::vector<double> keys(data.rows());
  for (std::size_t r = 0; r < keys.size(); ++r) {
    const Real* const row = data.targets(r).data();
    keys[r] =
        classes && width > 1 ? static_cast<double>(std::max_element(row, row + width) - row) : *row;
  }
  return keys;
}

/// The fold of each row. Rows are sorted by `strata`, a class or a value, and each run of `folds`
/// is dealt out at random, so that every fold gets its share of each.
inline std::vector<std::size_t> assign_folds(std::span<const double> strata, std::size_t folds,
                                             std::uint64_t seed) {
  random_generator random(seed);
  std::vector<std::size_t> order = random.permutation(strata.size());
  sort_indices(order, [&](std::size_t a, std::size_t b) { return strata[a] < strata[b]; });
  std::vector<std::size_t> deal = random.permutation(folds);
  std::vector<std::size_t> fold_of(strata.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i % folds == 0) random.shuffle(deal);
    fold_of[order[i]] = deal[i % folds];
  }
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

}  // namespace kbcc::detail
