#pragma once

// Between the user's rows and the kernels' columns.

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include <kbcc/math/elementwise.hpp>

namespace kbcc::detail {

/// Row K of a square of vectors whose off-diagonal blocks of side `Side` have been swapped.
template <std::size_t Side, std::size_t K, vector_lanes T, std::size_t... I>
[[gnu::always_inline]] inline T swapped_row(const T& upper, const T& lower,
                                            std::index_sequence<I...> /*lanes*/) {
  return T(__builtin_shufflevector(upper.v, lower.v,
                                   ((I & Side) != 0 ? T::width : 0) + (I & ~Side) + (K & Side)...));
}

/// Swaps the blocks of side `Side`, then all smaller ones, and stores the square.
template <std::size_t Side, vector_lanes T, std::size_t... K>
[[gnu::always_inline]] inline void turn_square(const std::array<T, sizeof...(K)>& square,
                                               typename T::value_type* to, std::size_t stride,
                                               std::index_sequence<K...> all) {
  if constexpr (Side == 0)
    (square[K].store(to + K * stride), ...);
  else
    turn_square<Side / 2, T>({swapped_row<Side, K>(square[K & ~Side], square[K | Side], all)...},
                             to, stride, all);
}

/// Turns the square whose corner is at row `r` and column `c` of `in`. One that reaches past the
/// end of either table goes by way of `staged`.
template <vector_lanes T, real Real, std::size_t... K>
[[gnu::always_inline]] inline void transpose_square(const tile<const Real>& in,
                                                    const tile<Real>& out, std::size_t r,
                                                    std::size_t c, Real* staged,
                                                    std::index_sequence<K...> all) {
  constexpr std::size_t width = T::width;
  const Real* from = &in(r, c);
  std::size_t stride = in.stride;
  if (const std::size_t left = (in.columns - c) * stride - r; (width - 1) * stride + width > left) {
    for (std::size_t k = 0, at = 0; k < width; ++k, at += stride) {
      (at + width <= left ? T::load(from + at) : T()).store(staged + k * width);
      if (at < left && at + width > left) std::copy(from + at, from + left, staged + k * width);
    }
    from = staged;
    stride = width;
  }

  Real* const to = &out(c, r);
  const std::size_t room = (out.columns - r) * out.stride - c;
  const bool fits = (width - 1) * out.stride + width <= room;
  turn_square<width / 2, T>({T::load(from + K * stride)...}, fits ? to : staged,
                            fits ? out.stride : width, all);
  for (std::size_t k = 0, at = 0; !fits && k < width && at < room; ++k, at += out.stride) {
    if (at + width <= room)
      T::load(staged + k * width).store(to + at);
    else
      std::copy_n(staged + k * width, room - at, to + at);
  }
}

/// to(c, r) = from(r, c). Neither needs padding: nothing past `columns * stride` is touched. What
/// padding `to` has may be set to 0, and is so up to a whole vector.
template <real Real>
void transpose(instruction_set set, const const_tile<Real>& from, const tile<Real>& to) {
  const auto kernel = []<vector_lanes T>(tile<const Real> in,
                                         tile<Real> out) __attribute__((always_inline)) {
    alignas(64) std::array<Real, T::width * T::width> staged;  // NOLINT(*-member-init)
    // Backwards, so that what a short vector spills into the next column is written over.
    for (std::size_t squares = divide_up(in.columns, T::width); squares-- > 0;)
      for (std::size_t r = 0; r < in.rows; r += T::width)
        transpose_square<T>(in, out, r, squares * T::width, staged.data(),
                            std::make_index_sequence<T::width>{});
  };
  dispatch<Real>(set, kernel, from, to);
}

/// Fills a tile from as many contiguous rows.
template <real Real>
void rows_to_tile(const Real* rows, const tile<Real>& to,
                  instruction_set set = best_instruction_set()) {
  if (to.columns == 1) return static_cast<void>(std::copy_n(rows, to.rows, to.data));
  transpose(set, {rows, to.columns, to.rows, to.columns}, to);
}

template <real Real>
void tile_to_rows(const const_tile<Real>& from, Real* rows,
                  instruction_set set = best_instruction_set()) {
  if (from.columns == 1) return static_cast<void>(std::copy_n(from.data, from.rows, rows));
  transpose<Real>(set, from, {rows, from.columns, from.rows, from.columns});
}

/// Copies a user's row in the same vectors that will read it, which a processor then need not wait
/// for.
template <real Real>
void copy_row(instruction_set set, const Real* from, std::size_t count, Real* to) {
  const auto kernel = []<vector_lanes T>(const Real* in, std::size_t size, Real* out)
                          __attribute__((always_inline)) {
                            std::size_t i = 0;
                            for (; i + T::width <= size; i += T::width)
                              (T::load(in + i) * 1).store(out + i);
                            if (i < size) std::copy(in + i, in + size, out + i);
                          };
  dispatch<Real>(set, kernel, from, count, to);
}

}  // namespace kbcc::detail
