#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include <kbcc/detail/buffer.hpp>
#include <kbcc/detail/transpose.hpp>
#include <kbcc/detail/xtensor.hpp>
#include <kbcc/training/batches.hpp>

namespace kbcc::detail {

/// Some rows of a matrix, each one contiguous. A single row is then a few cache lines, where in
/// panels it is one for each column.
template <real Real>
class row_list {
 public:
  row_list() = default;
  /// Borrows the matrix. `places` are the rows to take.
  row_list(const xt::xtensor<Real, 2>& matrix, std::vector<std::size_t> places)
      : borrowed_(matrix.data()), width_(matrix.shape(1)), places_(std::move(places)) {}

  /// Ends the borrowing.
  void copy_rows() {
    own_.reserve(places_.size() * width_);
    for (std::size_t r = 0; r < places_.size(); ++r)
      own_.insert(own_.end(), (*this)[r], (*this)[r] + width_);
    borrowed_ = nullptr;
    places_ = std::vector<std::size_t>();
  }

  [[nodiscard]] std::size_t width() const { return width_; }
  const Real* operator[](std::size_t row) const {
    return borrowed_ ? borrowed_ + places_[row] * width_ : own_.data() + row * width_;
  }

  void gather(instruction_set set, const strips& rows, const tile<Real>& into) const {
    if (into.is_packed_row()) {
      if (rows.starts) fetch((*this)[rows.starts[1]], width_);
      return copy_row(set, (*this)[rows[0]], width_, into.data);
    }
    constexpr std::size_t side = 1024 / sizeof(Real);
    alignas(64) std::array<Real, max_lanes * side> staged;  // NOLINT(*-member-init)
    for (std::size_t r = 0; r < into.rows; r += max_lanes) {
      const std::size_t count = std::min(max_lanes, into.rows - r);
      for (std::size_t first = 0; first < width_; first += side) {
        const std::size_t columns = std::min(side, width_ - first);
        for (std::size_t k = 0; k < count; ++k) {
          if (r + k + max_lanes < into.rows)
            fetch((*this)[rows[r + k + max_lanes]] + first, columns);
          std::copy_n((*this)[rows[r + k]] + first, columns, &staged[k * columns]);
        }
        rows_to_tile(staged.data(), {&into(r, first), into.stride, columns, count}, set);
      }
    }
  }

 private:
  static void fetch(const Real* first, std::size_t count) {
    for (std::size_t i = 0; i < count; i += 64 / sizeof(Real)) __builtin_prefetch(first + i);
  }

  const Real* borrowed_ = nullptr;
  std::size_t width_ = 0;
  std::vector<std::size_t> places_;
  buffer<Real> own_;
};

}  // namespace kbcc::detail
