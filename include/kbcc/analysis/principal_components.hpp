#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/detail/lapack.hpp>

namespace kbcc {

struct component_options {
  std::size_t count = std::numeric_limits<std::size_t>::max();  // at most so many are kept
  /// Of the correlation matrix. The covariance matrix keeps the size of the weights.
  bool correlation = false;
};

/// The largest first. Each direction's largest entry is positive.
struct components {
  std::vector<double> variances{};      // the eigenvalues
  std::vector<double> shares{};         // of the variance of all columns
  xt::xtensor<double, 2> directions{};  // a row for each column, and a column for each component
  xt::xtensor<double, 2> loadings{};    // the directions times their standard deviations
  xt::xtensor<double, 2> scores{};      // a row for each row
};

namespace detail {

/// A constant column becomes exactly 0, and stays so.
inline void centre_columns(xt::xtensor<double, 2>& table, bool standardize) {
  const std::size_t rows = table.shape(0), columns = table.shape(1);
  std::vector<double> means(columns), scatters(columns);
  for (std::size_t r = 0; r < rows; ++r) {
    for (std::size_t c = 0; c < columns; ++c) {
      if (!is_finite(table(r, c)))
        fail("the table has ", table(r, c), " in row ", r + 1, ", column ", c + 1);
      const double step = table(r, c) - means[c];
      means[c] += step / static_cast<double>(r + 1);
      scatters[c] += step * (table(r, c) - means[c]);
    }
  }
  for (double& scatter : scatters)
    scatter = standardize && scatter > 0 ? std::sqrt(static_cast<double>(rows - 1) / scatter) : 1;
  for (std::size_t r = 0; r < rows; ++r)
    for (std::size_t c = 0; c < columns; ++c) table(r, c) = (table(r, c) - means[c]) * scatters[c];
}

/// table = left diag(values) right. Unlike the covariance matrix, it is cheap for a wide table too.
struct singular_values {
  std::size_t rank;
  std::vector<double> values, left, right;  // both by rows

  /// LAPACK reads by columns, so it sees the transpose, and its two sides swap.
  explicit singular_values(xt::xtensor<double, 2> table)
      : rank(std::min(table.shape(0), table.shape(1))),
        values(rank),
        left(table.shape(0) * rank),
        right(rank * table.shape(1)) {
    using index = xt::blas_index_t;
    const auto m = static_cast<index>(table.shape(1)), n = static_cast<index>(table.shape(0));
    std::vector<index> indices(8 * rank);
    const auto run = [&](double* work, index size) {
      if (cxxlapack::gesdd<index>('S', m, n, table.data(), m, values.data(), right.data(), m,
                                  left.data(), std::min(m, n), work, size, indices.data()) != 0)
        fail("LAPACK could not find the principal components");
    };
    double wanted = 0;
    run(&wanted, -1);
    std::vector<double> work(static_cast<std::size_t>(wanted));
    run(work.data(), static_cast<index>(work.size()));
  }
};

}  // namespace detail

/// Of any table, such as `contributions` or `hidden_values`. Variances divide by rows - 1.
template <expression E>
components principal_components(const E& values, const component_options& options = {}) {
  xt::xtensor<double, 2> table = detail::to_matrix<double>(values, "the table");
  const std::size_t rows = table.shape(0), columns = table.shape(1);
  if (rows < 2 || columns == 0)
    detail::fail("principal components need 2 rows and 1 column, got ", rows, " by ", columns);
  detail::centre_columns(table, options.correlation);
  const detail::singular_values parts(std::move(table));
  double total = 0;
  for (const double value : parts.values) total += value * value;

  const std::size_t count = std::min(options.count, parts.rank);
  components found{.directions = xt::xtensor<double, 2>::from_shape({columns, count}),
                   .loadings = xt::xtensor<double, 2>::from_shape({columns, count}),
                   .scores = xt::xtensor<double, 2>::from_shape({rows, count})};
  for (std::size_t k = 0; k < count; ++k) {
    const double size = parts.values[k];
    found.variances.push_back(size * size / static_cast<double>(rows - 1));
    found.shares.push_back(total > 0 ? size * size / total : 0);
    const double* const direction = parts.right.data() + k * columns;
    const double largest = *std::ranges::max_element(direction, direction + columns, {},
                                                     [](double x) { return std::abs(x); });
    const double way = largest < 0 ? -1 : 1;
    for (std::size_t c = 0; c < columns; ++c) {
      found.directions(c, k) = way * direction[c];
      found.loadings(c, k) = way * direction[c] * std::sqrt(found.variances[k]);
    }
    for (std::size_t r = 0; r < rows; ++r)
      found.scores(r, k) = way * size * parts.left[r * parts.rank + k];
  }
  return found;
}

}  // namespace kbcc
