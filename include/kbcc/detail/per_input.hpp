#pragma once

// The forward and backward pass of units that each read one column.

#include <cstddef>

#include <kbcc/detail/dispatch.hpp>
#include <kbcc/math/elementwise.hpp>
#include <kbcc/math/tile.hpp>

namespace kbcc::detail {

/// Borrowed weights, or their gradient: net input k is weights[k] times column columns[k], plus
/// offsets[k].
template <real_element Value>
struct per_input_map {
  const std::size_t* columns;
  Value* weights;
  Value* offsets;
};

template <real Real>
void per_input_forward(instruction_set set, const per_input_map<const Real>& map,
                       const const_tile<Real>& in, const tile<Real>& net) {
  if (in.is_packed_row()) {
    for (std::size_t k = 0; k < net.columns; ++k)
      net.data[k] = map.weights[k] * in.data[map.columns[k]] + map.offsets[k];
    return;
  }
  const auto kernel = []<vector_lanes T>(per_input_map<const Real> units, tile<const Real> x,
                                         tile<Real> out) __attribute__((always_inline)) {
    for (std::size_t k = 0; k < out.columns; ++k) {
      const T weight = units.weights[k], offset = units.offsets[k];
      const Real* const from = x.column(units.columns[k]);
      for (std::size_t r = 0; r < out.rows; r += T::width)
        multiply_add(weight, T::load(from + r), offset).store(&out(r, k));
    }
  };
  dispatch<Real>(set, kernel, map, in, net);
}

/// The seeds of the columns from `first` on gain their share of `net_seeds`.
template <real Real>
void per_input_backward(instruction_set set, const per_input_map<const Real>& map,
                        const const_tile<Real>& net_seeds, const tile<Real>& in_seeds,
                        std::size_t first) {
  if (in_seeds.is_packed_row()) {
    for (std::size_t k = 0; k < net_seeds.columns; ++k)
      in_seeds.data[map.columns[k]] += map.weights[k] * net_seeds.data[k];
    return;
  }
  const auto kernel = [first]<vector_lanes T>(per_input_map<const Real> units,
                                              tile<const Real> seeds,
                                              tile<Real> out) __attribute__((always_inline)) {
    for (std::size_t k = 0; k < seeds.columns; ++k) {
      if (units.columns[k] < first) continue;
      const T weight = units.weights[k];
      Real* const to = out.column(units.columns[k]);
      for (std::size_t r = 0; r < seeds.rows; r += T::width)
        multiply_add(weight, T::load(&seeds(r, k)), T::load(to + r)).store(to + r);
    }
  };
  dispatch<Real>(set, kernel, map, net_seeds, in_seeds);
}

/// Adds a tile's share to the gradient. A packed row is a whole step, so it overwrites instead.
template <real Real>
void add_per_input_gradient(instruction_set set, const per_input_map<Real>& gradient,
                            const const_tile<Real>& in, const const_tile<Real>& net_seeds) {
  if (in.is_packed_row()) {
    for (std::size_t k = 0; k < net_seeds.columns; ++k) {
      gradient.weights[k] = net_seeds.data[k] * in.data[gradient.columns[k]];
      gradient.offsets[k] = net_seeds.data[k];
    }
    return;
  }
  const auto kernel = []<vector_lanes T>(per_input_map<Real> sums, tile<const Real> x,
                                         tile<const Real> seeds) __attribute__((always_inline)) {
    const std::size_t whole = seeds.rows / T::width * T::width;
    for (std::size_t k = 0; k < seeds.columns; ++k) {
      const Real* const from = x.column(sums.columns[k]);
      T by_weight, by_offset;
      if (whole < seeds.rows) {
        by_offset = load_first<T>(&seeds(whole, k), seeds.rows - whole);
        by_weight = by_offset * load_first<T>(from + whole, seeds.rows - whole);
      }
      for (std::size_t r = 0; r < whole; r += T::width) {
        const T seed = T::load(&seeds(r, k));
        by_weight = multiply_add(seed, T::load(from + r), by_weight);
        by_offset += seed;
      }
      sums.weights[k] += sum_lanes(by_weight);
      sums.offsets[k] += sum_lanes(by_offset);
    }
  };
  dispatch<Real>(set, kernel, gradient, in, net_seeds);
}

}  // namespace kbcc::detail
