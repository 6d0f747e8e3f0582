#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include <kbcc/math/tile.hpp>

namespace kbcc::detail {

template <class T>
  requires std::is_object_v<T>
struct cache_line_allocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  cache_line_allocator() = default;
  template <class U>
    requires std::is_object_v<U>
  cache_line_allocator(const cache_line_allocator<U>& /*other*/) {}

  /// With room for a vector that starts at the last element.
  [[gnu::noinline]] T* allocate(std::size_t count) {
    auto* data = static_cast<T*>(::operator new((count + max_lanes) * sizeof(T), alignment));
    std::fill_n(data + count, max_lanes, T{});
    return data;
  }
  void deallocate(T* data, std::size_t /*count*/) { ::operator delete(data, alignment); }
  bool operator==(const cache_line_allocator&) const = default;
};

/// Numbers that kernels may work on.
template <real Real>
using buffer = std::vector<Real, cache_line_allocator<Real>>;

/// Owns the numbers of one tile.
template <real Real>
class tile_buffer {
 public:
  tile_buffer() = default;
  tile_buffer(std::size_t columns, std::size_t rows)
      : stride_(stride_for(rows)), columns_(columns), values_(columns * stride_) {}

  tile<Real> view(std::size_t rows) { return {values_.data(), stride_, columns_, rows}; }
  [[nodiscard]] tile<const Real> view(std::size_t rows) const {
    return {values_.data(), stride_, columns_, rows};
  }
  /// Keeps the columns that it has, up to the new number.
  void set_columns(std::size_t count) {
    values_.reserve(count * stride_);  // exactly: doubling would double the table
    values_.resize(count * stride_);
    columns_ = count;
  }

 private:
  std::size_t stride_ = 0;
  std::size_t columns_ = 0;
  buffer<Real> values_;
};

/// Hands out consecutive columns of a tile.
template <real Real>
tile<Real> take(tile<Real>& spare, std::size_t count) {
  const tile<Real> taken = spare.slice(0, count);
  spare = spare.slice(count, spare.columns - count);
  return taken;
}

}  // namespace kbcc::detail
