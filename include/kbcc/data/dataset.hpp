#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <kbcc/data/matrix.hpp>
#include <kbcc/error.hpp>
#include <kbcc/real.hpp>

namespace kbcc {

/// Stands for a target that a row lacks. Training skips that cell alone.
template <real Real>
inline constexpr Real no_target = std::numeric_limits<Real>::lowest();

/// Plain numbers to learn from, one row a pattern.
template <real Real = float>
struct dataset {
  xt::xtensor<Real, 2> inputs{};
  xt::xtensor<Real, 2> targets{};
  std::vector<Real> weights{};  // one a row, none negative; empty when all rows count alike
  /// If not 0, there are so many outputs, and `targets` has one column: the index of the output
  /// that is 1 where the others are 0. It saves memory where there are many classes.
  std::size_t classes = 0;
  /// Each row's index in each of a trainer's `lookups`; empty without those.
  xt::xtensor<std::uint32_t, 2> categories{};

  [[nodiscard]] std::size_t rows() const { return inputs.shape(0); }
};

/// The given rows, in the given order.
template <real Real>
dataset<Real> take_rows(const dataset<Real>& data, const std::vector<std::size_t>& rows) {
  for (const std::size_t row : rows)
    if (row >= data.rows()) detail::fail("no row ", row, " in a data set of ", data.rows());
  const auto take = [&]<expression Matrix>(const Matrix& from) {
    const std::size_t width = from.shape(1);
    auto to = Matrix::from_shape({rows.size(), width});
    for (std::size_t r = 0; r < rows.size(); ++r)
      std::copy_n(from.data() + rows[r] * width, width, to.data() + r * width);
    return to;
  };
  dataset<Real> part{
      take(data.inputs), take(data.targets), {}, data.classes, take(data.categories)};
  if (!data.weights.empty())
    for (const std::size_t row : rows) part.weights.push_back(data.weights[row]);
  return part;
}

template <real Real = float, number_matrix X, number_matrix Y>
dataset<Real> make_dataset(const X& inputs, const Y& targets) {
  return {.inputs = detail::to_matrix<Real>(inputs, "inputs"),
          .targets = detail::to_matrix<Real>(targets, "targets")};
}

}  // namespace kbcc
