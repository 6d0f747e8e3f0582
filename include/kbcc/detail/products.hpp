#pragma once

// The three products of a layer: forward, backward and gradient. Lanes run along the rows of a
// tile, or along the columns of a single packed row.

#include <algorithm>
#include <array>
#include <cstddef>

#include <kbcc/detail/affine.hpp>
#include <kbcc/detail/combine.hpp>
#include <kbcc/detail/dots.hpp>
#include <kbcc/detail/transpose.hpp>

namespace kbcc::detail {

/// One unit's weighted sum. In a cascade the last inputs were stored a moment ago: a vector that
/// covered them would wait for the stores, so they are read one by one, and the newest last.
template <vector_lanes T, real Real>
[[gnu::always_inline]] inline Real single_net(const tile<const Real>& weights, const Real* x,
                                              Real offset) {
  const Real* const w = weights.data;
  T sums;
  std::size_t i = 0;
  for (; i + T::width <= weights.rows; i += T::width)
    sums = multiply_add(T::load(w + i), T::load(x + i), sums);
  Real other = i > 0 ? sum_lanes(sums) : 0;
  for (; i + 2 < weights.rows; i += 2) {
    offset += w[i] * x[i];
    other += w[i + 1] * x[i + 1];
  }
  for (offset += other; i < weights.rows; ++i) offset += w[i] * x[i];
  return offset;
}

template <real Real>
void multiply_row(instruction_set set, const affine<const Real>& map, const Real* in, Real* net) {
  const auto kernel = []<vector_lanes T>(affine<const Real> layer, const Real* x,
                                         Real* out) __attribute__((always_inline)) {
    const auto product = [&](T& sum, const T& weights,
                             std::size_t i) __attribute__((always_inline)) {
      sum = multiply_add(weights, load_first<T>(x + i, layer.weights.rows - i), sum);
    };
    const Real* const start = layer.offsets ? layer.offsets : out;
    if (layer.weights.columns == 1)
      return store_first(T(single_net<T>(layer.weights, x, *start)), out, 1);
    for (std::size_t k = 0; k < layer.weights.columns; k += T::width)
      store_first(T::load(start + k) + column_totals<T>(layer.weights, k, product), out + k,
                  layer.weights.columns - k);
  };
  dispatch<Real>(set, kernel, map, in, net);
}

/// net = weights in + offsets; without offsets, net gains weights in. `upcoming` is where the next
/// tile of inputs lies, if it is worth fetching meanwhile.
template <real Real>
void multiply_forward(instruction_set set, const affine<const Real>& map,
                      const const_tile<Real>& in, const tile<Real>& net,
                      const Real* upcoming = nullptr) {
  if (in.is_packed_row()) return multiply_row(set, map, in.data, net.data);
  combine<Real>(set, {net, in, map.weights.data, map.weights.stride, 1, map.offsets, upcoming});
}

/// in_seeds gains the transposed weights times net_seeds.
template <real Real>
void multiply_backward(instruction_set set, const const_tile<Real>& weights,
                       const const_tile<Real>& net_seeds, const tile<Real>& in_seeds) {
  if (in_seeds.is_packed_row())
    combine<Real>(set, {in_seeds.along_lanes(), weights, net_seeds.data, 0, 1, nullptr});
  else
    combine<Real>(set, {in_seeds, net_seeds, weights.data, 1, weights.stride, nullptr});
}

/// The gradient of one packed row: the outer product of its seeds and inputs.
template <real Real>
void set_row_gradient(instruction_set set, const affine<Real>& gradient, const Real* in,
                      const Real* net_seeds) {
  const auto kernel = []<vector_lanes T>(affine<Real> to, const Real* x,
                                         const Real* seeds) __attribute__((always_inline)) {
    const tile<Real> out = to.weights;
    constexpr std::size_t group = 16;  // units whose rows are filled side by side
    for (std::size_t first = 0; first < out.columns; first += group) {
      const std::size_t end = std::min(first + group, out.columns);
      for (std::size_t i = 0; i < out.rows; i += T::width) {
        const T inputs = load_first<T>(x + i, out.rows - i);
#pragma GCC unroll 2
        for (std::size_t k = first; k < end; ++k)
          (inputs * seeds[k]).store(out.data + k * out.stride + i);
      }
    }
    for (std::size_t k = 0; k < out.columns; k += T::width)
      store_first(T::load(seeds + k), to.offsets + k, out.columns - k);
  };
  dispatch<Real>(set, kernel, gradient, in, net_seeds);
}

/// The same sums as dot products give, but with lanes along the inputs, so that none needs folding.
template <real Real>
void add_gradient_by_rows(instruction_set set, const tile<Real>& gradient,
                          const const_tile<Real>& in, const const_tile<Real>& net_seeds) {
  constexpr std::size_t side = 256 / sizeof(Real);
  constexpr std::size_t height = 64;
  alignas(64) std::array<Real, side * height> turned;  // NOLINT(*-member-init)
  for (std::size_t i = 0; i < in.columns; i += side) {
    for (std::size_t r = 0; r < in.rows; r += height) {
      const tile<Real> rows{turned.data(), side, std::min(height, in.rows - r),
                            std::min(side, in.columns - i)};
      transpose(set, {in.column(i) + r, in.stride, rows.rows, rows.columns}, rows);
      combine<Real>(set, {{gradient.data + i, gradient.stride, gradient.columns, rows.rows},
                          rows,
                          net_seeds.data + r,
                          net_seeds.stride,
                          1,
                          nullptr});
    }
  }
}

/// Adds a tile's share to the gradient. A packed row is a whole step, so it overwrites instead.
template <real Real>
void add_gradient(instruction_set set, const affine<Real>& gradient, const const_tile<Real>& in,
                  const const_tile<Real>& net_seeds) {
  if (in.is_packed_row()) return set_row_gradient(set, gradient, in.data, net_seeds.data);
  // Folding a dot product costs as much as 40 more rows, and turning the inputs as 7 more units.
  if ((in.rows + 40) * in.columns * gradient.width() >
      in.rows * padded(in.columns) * (gradient.width() + 7))
    add_gradient_by_rows(set, gradient.weights, in, net_seeds);
  else
    add_dots<Real>(set, {gradient.weights, net_seeds, in});
  add_column_sums(set, gradient.offsets, net_seeds);
}

}  // namespace kbcc::detail
