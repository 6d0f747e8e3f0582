#pragma once

#include <cstddef>

#include <kbcc/data/dataset.hpp>
#include <kbcc/math/tile.hpp>

namespace kbcc {

/// A column of many categories. Each has a vector of values, which stand in some of the network's
/// inputs. A row's vector is found by the index in `dataset::categories`, so that the cost of a row
/// does not grow with the number of categories.
template <real Real = float>
struct category_vectors {
  std::size_t first_input = 0;
  xt::xtensor<Real, 2> vectors{};  // a row for each category

  [[nodiscard]] std::size_t categories() const { return vectors.shape(0); }
  [[nodiscard]] std::size_t width() const { return vectors.shape(1); }

  /// Writes a category's vector into one row of a network's inputs.
  void write(std::size_t category, const tile<Real>& inputs, std::size_t row) const {
    const Real* const vector = vectors.data() + category * width();
    for (std::size_t k = 0; k < width(); ++k) inputs(row, first_input + k) = vector[k];
  }
};

}  // namespace kbcc
