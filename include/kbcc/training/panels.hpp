#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <vector>

#include <kbcc/detail/buffer.hpp>
#include <kbcc/training/batches.hpp>

namespace kbcc::detail {

/// A table of any number of rows, as tiles. It can gain columns.
template <real Real>
class panels {
 public:
  panels() = default;
  panels(std::size_t rows, std::size_t columns)
      : rows_(rows), tiles_(divide_up(rows, tile_rows), {columns, std::min(rows, tile_rows)}) {}

  [[nodiscard]] std::size_t count() const { return tiles_.size(); }
  tile<Real> operator[](std::size_t t) { return tiles_[t].view(rows_in(t)); }
  tile<const Real> operator[](std::size_t t) const { return tiles_[t].view(rows_in(t)); }
  Real& at(std::size_t row, std::size_t column) {
    return (*this)[row / tile_rows](row % tile_rows, column);
  }

  /// Where the tile after `t` lies, if the table is too large to stay in cache; else null.
  [[nodiscard]] const Real* upcoming(std::size_t t) const {
    const tile<const Real> next = (*this)[(t + 1) % count()];
    return rows_ * next.columns * sizeof(Real) > (std::size_t{1} << 19) ? next.data : nullptr;
  }

  void set_columns(std::size_t columns) {
    for (tile_buffer<Real>& each : tiles_) each.set_columns(columns);
  }

  /// The first `spare.columns` columns of some rows: where they lie if they are one of the tiles,
  /// and otherwise gathered into `spare`.
  [[nodiscard]] tile<const Real> read(const strips& rows, const tile<Real>& spare) const {
    if (!rows.starts) return (*this)[rows.index].slice(0, spare.columns);
    gather(rows, spare);
    return spare;
  }

  void gather(const strips& rows, const tile<Real>& into) const {
    if (into.is_packed_row() || rows.height == 1) return gather<1>(rows, into);
    if (!rows.starts) return copy((*this)[rows.index], into);
    if (rows.height == 4) return gather<4>(rows, into);
    gather<max_lanes>(rows, into);
  }

 private:
  [[nodiscard]] std::size_t rows_in(std::size_t t) const {
    return std::min(tile_rows, rows_ - t * tile_rows);
  }

  template <std::size_t Height>
  void gather(const strips& rows, const tile<Real>& into) const {
    Real* const data = into.data;
    const std::size_t stride = into.stride, columns = into.columns;  // memcpy might alias `into`
    for (std::size_t r = 0; r < into.rows; r += Height) {
      const std::size_t start = rows.starts ? rows.starts[r / Height] : 0;
      const tile<const Real> from = (*this)[start / tile_rows];
      const Real* first = from.data + start % tile_rows;
#pragma GCC unroll 2
      for (std::size_t c = 0; c < columns; ++c)
        std::memcpy(data + c * stride + r, first + c * from.stride, Height * sizeof(Real));
    }
  }

  std::size_t rows_ = 0;
  std::vector<tile_buffer<Real>> tiles_;
};

}  // namespace kbcc::detail
