#pragma once

// A row that is held out while its copy trains tells nothing about new rows.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include <kbcc/fit/distinct_rows.hpp>
#include <kbcc/fit/problem.hpp>

namespace kbcc::detail {

template <expression Matrix>
std::size_t hash_of_row(const Matrix& matrix, std::size_t row) {
  const auto bytes = std::as_bytes(row_of(matrix, row));
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

/// For each row, the first that has the same inputs.
template <real Real>
std::vector<std::size_t> first_equal_rows(const dataset<Real>& data) {
  std::vector<std::pair<std::size_t, std::size_t>> hashed(data.rows());
  for (std::size_t r = 0; r < data.rows(); ++r)
    hashed[r] = {hash_of_row(data.inputs, r) + 3 * hash_of_row(data.categories, r), r};
  std::sort(hashed.begin(), hashed.end());
  std::vector<std::size_t> first(data.rows());
  for (std::size_t i = 0, start = 0; i < hashed.size(); ++i) {
    if (hashed[i].first != hashed[start].first) start = i;
    first[hashed[i].second] = hashed[start].second;
  }
  return first;
}

/// Whether the columns allow so many different rows that two are seldom equal by chance.
template <real Real>
bool has_room_for_distinct_rows(const problem<Real>& task) {
  const double enough = 10 * static_cast<double>(task.data.rows());
  double patterns = 1;
  std::size_t input = 0;
  for (const input_column& column : task.how.inputs) {
    std::unordered_set<Real> values;
    for (std::size_t r = 0; r < task.data.rows() && column.categories.empty(); ++r)
      values.insert(task.data.inputs(r, input));
    patterns *= static_cast<double>(std::max(values.size(), column.categories.size()));
    if (patterns >= enough) return true;
    input += column.width();
  }
  return false;
}

/// Groups of rows with equal inputs, as `problem::groups`, if those are copies. They are not where
/// the columns have few values, or where their targets often differ: new rows will then repeat old
/// ones too, and held-out rows must do the same.
template <real Real>
std::vector<std::size_t> copied_rows(const problem<Real>& task) {
  constexpr double rarely = 0.5;  // of how often two random rows' targets differ
  const dataset<Real>& data = task.data;
  std::vector<std::size_t> first = first_equal_rows(data);
  const std::vector<std::size_t> others = random_generator(1).permutation(data.rows());
  const auto differ = [&](std::size_t a, std::size_t b) {
    return hash_of_row(data.targets, a) != hash_of_row(data.targets, b) ? 1 : 0;
  };
  double repeats = 0, among_repeats = 0, by_chance = 0;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    if (first[r] == r) continue;
    ++repeats;
    among_repeats += differ(r, first[r]);
    by_chance += differ(r, others[r]);
  }
  if (repeats == 0 || among_repeats > rarely * by_chance || !has_room_for_distinct_rows(task))
    return {};
  return first;
}

}  // namespace kbcc::detail
