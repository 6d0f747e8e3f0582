#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <kbcc/detail/cholesky.hpp>
#include <kbcc/detail/dots.hpp>

namespace kbcc::detail {

/// The weighted sums of products of some columns and a last, constant one: the matrix of the
/// normal equations.
template <real Real>
struct gram {
  std::size_t columns;

  /// Cuts a column's ties to the others in a `matrix`, so that they are solved for without it.
  void isolate(std::vector<double>& full, std::size_t column) const {
    for (std::size_t i = 0; i < order(); ++i)
      if (i != column) full[i * order() + column] = full[column * order() + i] = 0;
  }

  [[nodiscard]] std::size_t order() const { return columns + 1; }
  [[nodiscard]] std::size_t size() const { return order() * order(); }

  /// Adds a tile to the lower triangle of `sums`. `spare` has as many columns as `values`.
  void add(instruction_set set, Real* sums, const_tile<Real> values, const_tile<Real> weights,
           tile<Real> spare) const {
    const auto weigh = [](auto& out, const auto& x, const auto& w)
                           __attribute__((always_inline)) { out = x * w; };
    elementwise(set, weigh, spare, values, repeated(weights, columns));
    for (std::size_t first = 0; first < columns; first += max_lanes) {
      const std::size_t count = std::min(max_lanes, columns - first);
      add_dots<Real>(set, {{sums + first * order() + first, order(), count, columns - first},
                           spare.slice(first, count),
                           values.slice(first, columns - first)});
    }
    add_column_sums(set, sums + columns * order(), spare);
    add_column_sums(set, sums + size() - 1, weights);
  }

  /// The finished sums as `cholesky` takes them.
  [[nodiscard]] std::vector<double> matrix(const Real* sums) const {
    std::vector<double> lower(sums, sums + size());
    for (std::size_t j = 0; j < columns; ++j)
      lower[j * order() + columns] = sums[columns * order() + j];
    return lower;
  }

  /// Factors a matrix of sums over `rows` rows. Columns may be collinear or constant, and the sums
  /// are rounded, so it adds the least share of the diagonal that makes the matrix definite.
  [[nodiscard]] cholesky factor(const std::vector<double>& lower, double rows) const {
    double damping = sizeof(Real) == 4 ? 1e-6 : 1e-12;
    for (;; damping *= 30) {
      std::vector<double> damped = lower;
      for (std::size_t i = 0; i < size(); i += order() + 1)
        damped[i] += damping * (lower[i] + 1e-3 * rows);
      cholesky result(std::move(damped), order());
      if (result.definite() || damping > 1) return result;
    }
  }
};

}  // namespace kbcc::detail
