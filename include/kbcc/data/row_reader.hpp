#pragma once

#include <concepts>
#include <cstddef>

#include <kbcc/data/dataset.hpp>

namespace kbcc::detail {

/// Numbers as contiguous rows of `width` numbers; a plain matrix is read where it lies.
template <real Real>
class row_reader {
 public:
  template <number_matrix E>
  row_reader(const E& values, std::size_t width) : width_(width) {
    const xt::xtensor<Real, 2>* matrix = &copy_;
    if constexpr (std::same_as<E, xt::xtensor<Real, 2>>)
      matrix = &values;
    else
      copy_ = to_matrix<Real>(values, "inputs");
    const bool one_row = dimensions(values) == 1 && width > 1;
    const std::size_t columns = matrix->shape(one_row ? 0 : 1);
    if (columns != width) fail("expected ", width, " input columns, got ", columns);
    rows_ = one_row ? 1 : matrix->shape(0);
    data_ = matrix->data();
  }
  row_reader(const row_reader&) = delete;
  row_reader& operator=(const row_reader&) = delete;

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] const Real* row(std::size_t index) const { return data_ + index * width_; }

 private:
  xt::xtensor<Real, 2> copy_;
  const Real* data_;
  std::size_t width_;
  std::size_t rows_;
};

}  // namespace kbcc::detail
