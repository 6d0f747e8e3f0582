#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/detail/blas.hpp>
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

/// a b, or with `transposed` a' b.
inline xt::xtensor<double, 2> product(const xt::xtensor<double, 2>& a, bool transposed,
                                      const xt::xtensor<double, 2>& b) {
  auto result = xt::xtensor<double, 2>::from_shape({a.shape(transposed ? 1 : 0), b.shape(1)});
  const auto size = [](const auto& matrix, std::size_t axis) {
    return static_cast<xt::blas_index_t>(matrix.shape(axis));
  };
  cxxblas::gemm<xt::blas_index_t>(cxxblas::RowMajor, transposed ? cxxblas::Trans : cxxblas::NoTrans,
                                  cxxblas::NoTrans, size(result, 0), size(result, 1), size(b, 0),
                                  1.0, a.data(), size(a, 1), b.data(), size(b, 1), 0.0,
                                  result.data(), size(result, 1));
  return result;
}

/// The eigenvalues and eigenvectors of X' X. They come from the singular values of that matrix or,
/// where it is smaller, of X itself.
struct principal_axes {
  std::vector<double> squares;
  std::vector<double> directions;  // end to end

  explicit principal_axes(const xt::xtensor<double, 2>& table) {
    const bool tall = table.shape(0) > table.shape(1);
    xt::xtensor<double, 2> matrix = tall ? product(table, true, table) : table;
    const std::size_t rank = matrix.shape(0);
    squares.resize(rank);
    directions.resize(matrix.size());
    // LAPACK reads by columns, so it sees the transpose, and the directions are its left vectors.
    using index = xt::blas_index_t;
    const auto m = static_cast<index>(matrix.shape(1)), n = static_cast<index>(rank);
    std::vector<double> unwanted(rank * rank);
    std::vector<index> indices(8 * rank);
    const auto run = [&](double* work, index size) {
      if (cxxlapack::gesdd<index>('S', m, n, matrix.data(), m, squares.data(), directions.data(), m,
                                  unwanted.data(), n, work, size, indices.data()) != 0)
        fail("LAPACK could not find the principal components");
    };
    double wanted = 0;
    run(&wanted, -1);
    std::vector<double> work(static_cast<std::size_t>(wanted));
    run(work.data(), static_cast<index>(work.size()));
    if (!tall)
      for (double& value : squares) value *= value;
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
  if (options.count == 0) detail::fail("count must be 1 or more, got 0");
  detail::centre_columns(table, options.correlation);
  const detail::principal_axes axes(table);
  double total = 0;
  for (const double square : axes.squares) total += square;

  const std::size_t count = std::min(options.count, axes.squares.size());
  components found{.directions = xt::xtensor<double, 2>::from_shape({columns, count}),
                   .loadings = xt::xtensor<double, 2>::from_shape({columns, count})};
  for (std::size_t k = 0; k < count; ++k) {
    found.variances.push_back(axes.squares[k] / static_cast<double>(rows - 1));
    found.shares.push_back(total > 0 ? axes.squares[k] / total : 0);
    const double* const direction = axes.directions.data() + k * columns;
    const double largest = *std::ranges::max_element(direction, direction + columns, {},
                                                     [](double x) { return std::abs(x); });
    const double way = largest < 0 ? -1 : 1;
    for (std::size_t c = 0; c < columns; ++c) {
      found.directions(c, k) = way * direction[c];
      found.loadings(c, k) = way * direction[c] * std::sqrt(found.variances[k]);
    }
  }
  found.scores = detail::product(table, false, found.directions);
  return found;
}

}  // namespace kbcc
