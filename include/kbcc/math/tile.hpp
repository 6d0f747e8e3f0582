#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include <kbcc/real.hpp>

namespace kbcc {

template <class Value>
concept real_element = real<std::remove_const_t<Value>>;

/// A borrowed table of numbers, each column contiguous. Kernels read whole vectors, so a column
/// is followed by room up to a multiple of 16 rows. A stride of 1 marks a single packed row.
template <real_element Value>
struct tile {
  Value* data = nullptr;
  std::size_t stride = 0;
  std::size_t columns = 0;
  std::size_t rows = 0;

  [[nodiscard]] Value* column(std::size_t index) const { return data + index * stride; }
  Value& operator()(std::size_t row, std::size_t index) const { return column(index)[row]; }

  /// `count` columns from `first` on.
  [[nodiscard]] tile slice(std::size_t first, std::size_t count) const {
    return {column(first), stride, count, rows};
  }
  [[nodiscard]] tile<const Value> read_only() const { return {data, stride, columns, rows}; }
  operator tile<const Value>() const
    requires(!std::is_const_v<Value>)
  {
    return read_only();
  }

  [[nodiscard]] bool is_packed_row() const { return stride == 1; }
  /// A packed row turned into one column, so that lanes run along it; any other tile as it is.
  [[nodiscard]] tile along_lanes() const {
    return is_packed_row() ? tile{data, 0, 1, columns} : *this;
  }
};

/// A tile that is only read. It takes no part in deduction, so that a writable one converts.
template <real Real>
using const_tile = std::type_identity_t<tile<const Real>>;

namespace detail {

constexpr std::size_t max_lanes = 16;
/// Rows a tile: few enough to stay in cache, enough to spread the cost of a call.
constexpr std::size_t tile_rows = 256;

constexpr std::size_t divide_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }
constexpr std::size_t padded(std::size_t count) { return divide_up(count, max_lanes) * max_lanes; }

/// Columns to set aside for `count`, so that in a packed row the next ones start a new vector: a
/// load that overlaps a recent store has to wait for it. For a few it is not worth the room.
constexpr std::size_t apart(std::size_t count) { return count <= 4 ? count : padded(count); }

/// An odd number of vectors, so that columns do not crowd into a few cache sets.
constexpr std::size_t stride_for(std::size_t rows) { return padded(rows) | max_lanes; }

template <real_element Value>
tile<Value> as_column(Value* data, std::size_t count) {
  return {data, 0, 1, count};
}

template <real Real>
void copy(const_tile<Real> from, tile<Real> to) {
  from = from.along_lanes();
  to = to.along_lanes();
  for (std::size_t c = 0; c < to.columns; ++c) std::copy_n(from.column(c), to.rows, to.column(c));
}

template <real Real>
void clear(const tile<Real>& values) {
  std::fill_n(values.data, values.columns * values.stride, Real{0});
}

}  // namespace detail
}  // namespace kbcc
