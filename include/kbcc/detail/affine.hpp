#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include <kbcc/math/tile.hpp>
#include <kbcc/random.hpp>

namespace kbcc::detail {

/// Borrowed weights, one column for each unit with zeros in its padding, and offsets.
template <real_element Value>
struct affine {
  tile<Value> weights;
  Value* offsets = nullptr;

  [[nodiscard]] std::size_t reads() const { return weights.rows; }
  [[nodiscard]] std::size_t width() const { return weights.columns; }
  [[nodiscard]] affine units(std::size_t first, std::size_t count) const {
    return {weights.slice(first, count), offsets + first};
  }
  [[nodiscard]] affine<const Value> read_only() const { return {weights.read_only(), offsets}; }
};

/// How weights and offsets, or their gradient, lie in one run of numbers.
struct affine_shape {
  std::size_t reads = 0;
  std::size_t width = 0;

  [[nodiscard]] std::size_t size() const { return width * padded(reads) + padded(width); }
  /// Of a unit's weight from one input; input number `reads` is its offset.
  [[nodiscard]] std::size_t place(std::size_t unit, std::size_t input) const {
    return input < reads ? unit * padded(reads) + input : width * padded(reads) + unit;
  }
  template <real_element Value>
  affine<Value> at(Value* data) const {
    return {{data, padded(reads), width, reads}, data + width * padded(reads)};
  }
};

/// Copies into a map that reads as many columns or more, from its column `first` on.
template <real Real>
void copy(affine<const Real> from, affine<Real> to, std::size_t first = 0) {
  for (std::size_t k = 0; k < from.width(); ++k)
    std::copy_n(from.weights.column(k), from.reads(), to.weights.column(k) + first);
  std::copy_n(from.offsets, from.width(), to.offsets);
}

// Built in an option's initialiser, it makes g++ 12 crash or leave a symbol undefined.
inline constexpr std::optional<double> default_weight_range = 1;

template <real Real>
void randomize(affine<Real> map, random_generator& random, double range) {
  for (std::size_t k = 0; k < map.width(); ++k) {
    map.offsets[k] = static_cast<Real>(random.within(range));
    for (std::size_t i = 0; i < map.reads(); ++i)
      map.weights(i, k) = static_cast<Real>(random.within(range));
  }
}

}  // namespace kbcc::detail
