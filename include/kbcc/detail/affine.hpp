#pragma once

// The three products of a layer: forward, backward and gradient. Lanes run along the rows of a
// tile, or along the columns of a single packed row.

#include <algorithm>
#include <cstddef>
#include <optional>

#include <kbcc/detail/combine.hpp>
#include <kbcc/detail/dots.hpp>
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

/// net = weights in + offsets; without offsets, net gains weights in.
template <real Real>
void multiply_forward(instruction_set set, affine<const Real> map, const_tile<Real> in,
                      tile<Real> net) {
  if (in.is_packed_row()) {
    if (map.offsets) std::copy_n(map.offsets, map.width(), net.data);
    add_dots<Real>(set, {net.along_lanes(), in.along_lanes(), map.weights});
  } else {
    combine<Real>(set, {net, in, map.weights.data, map.weights.stride, 1, map.offsets});
  }
}

/// in_seeds gains the transposed weights times net_seeds.
template <real Real>
void multiply_backward(instruction_set set, const_tile<Real> weights, const_tile<Real> net_seeds,
                       tile<Real> in_seeds) {
  if (in_seeds.is_packed_row())
    combine<Real>(set, {in_seeds.along_lanes(), weights, net_seeds.data, 0, 1, nullptr});
  else
    combine<Real>(set, {in_seeds, net_seeds, weights.data, 1, weights.stride, nullptr});
}

/// Adds a tile's share to the gradient. A packed row is a whole step, so it overwrites instead.
template <real Real>
void add_gradient(instruction_set set, affine<Real> gradient, const_tile<Real> in,
                  const_tile<Real> net_seeds) {
  if (!in.is_packed_row()) {
    add_dots<Real>(set, {gradient.weights, net_seeds, in});
    add_column_sums(set, gradient.offsets, net_seeds);
    return;
  }
  std::copy_n(net_seeds.data, gradient.width(), gradient.offsets);
  dispatch<Real>(set, [out = gradient.weights, x = in.data,
                       seeds = net_seeds.data]<vector_lanes T>() __attribute__((always_inline)) {
    constexpr std::size_t group = 8;  // units whose rows are filled side by side
    for (std::size_t first = 0; first < out.columns; first += group) {
      const std::size_t end = std::min(first + group, out.columns);
      for (std::size_t i = 0; i < out.rows; i += T::width) {
        const T inputs = load_first<T>(x + i, out.rows - i);
        for (std::size_t k = first; k < end; ++k)
          (inputs * seeds[k]).store(out.data + k * out.stride + i);
      }
    }
  });
}

}  // namespace kbcc::detail
