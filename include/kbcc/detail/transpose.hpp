#pragma once

// Between the user's rows and the kernels' columns.

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include <kbcc/error.hpp>
#include <kbcc/math/elementwise.hpp>

namespace kbcc::detail {

/// Swaps the off-diagonal blocks of side `Side` in a square of vectors, and then all smaller ones.
template <std::size_t Side, vector_lanes T, std::size_t... I>
[[gnu::always_inline]] inline void turn_square(std::array<T, sizeof...(I)>& square,
                                               std::index_sequence<I...> indices) {
#pragma GCC unroll 16
  for (std::size_t k = 0; k < T::width; ++k) {
    if ((k & Side) != 0) continue;
    const auto x = square[k].v;
    const auto y = square[k + Side].v;
    square[k].v = __builtin_shufflevector(x, y, ((I & Side) != 0 ? T::width + I - Side : I)...);
    square[k + Side].v =
        __builtin_shufflevector(x, y, ((I & Side) != 0 ? T::width + I : I + Side)...);
  }
  if constexpr (Side > 1) turn_square<Side / 2>(square, indices);
}

/// to(c, r) = from(r, c). Neither needs padding: nothing past `columns * stride` is touched. What
/// padding `to` has may be set to 0, and is so up to a whole vector.
template <real Real>
void transpose(instruction_set set, const const_tile<Real>& from, const tile<Real>& to) {
  const auto kernel = []<vector_lanes T>(tile<const Real> in,
                                         tile<Real> out) __attribute__((always_inline)) {
    constexpr std::size_t width = T::width;
    const std::size_t in_size = in.columns * in.stride;
    const std::size_t out_size = out.columns * out.stride;
    alignas(64) std::array<Real, width * width> staged{};
    // Backwards, so that what a short vector spills into the next column is written over.
    for (std::size_t c = divide_up(in.columns, width) * width; c > 0;) {
      c -= width;
      for (std::size_t r = 0; r < in.rows; r += width) {
        for (std::size_t k = 0, at = c * in.stride + r; k < width; ++k, at += in.stride) {
          if (at + width <= in_size) {
            T::load(in.data + at).store(&staged[k * width]);
          } else {
            T().store(&staged[k * width]);
            if (at < in_size) std::copy(in.data + at, in.data + in_size, &staged[k * width]);
          }
        }
        std::array<T, width> square;
#pragma GCC unroll 16
        for (std::size_t k = 0; k < width; ++k) square[k] = T::load(&staged[k * width]);
        turn_square<width / 2>(square, std::make_index_sequence<width>{});
#pragma GCC unroll 16
        for (std::size_t k = 0; k < width; ++k) square[k].store(&staged[k * width]);
        const std::size_t count = std::min(width, in.rows - r);
        for (std::size_t k = 0, at = r * out.stride + c; k < count; ++k, at += out.stride) {
          if (at + width <= out_size)
            T::load(&staged[k * width]).store(out.data + at);
          else
            std::copy_n(&staged[k * width], out_size - at, out.data + at);
        }
      }
    }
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

template <real Real>
[[noreturn]] void fail_not_finite(std::string_view what, std::size_t row, std::size_t column,
                                  Real value) {
  fail(what, ": row ", row + 1, ", column ", column + 1, " is ", value, ", not a finite ",
       sizeof(Real) == 4 ? "float" : "double");
}

/// Names the first NaN or infinity in a tile that starts at the user's row `first_row`.
template <real Real>
void check_finite(instruction_set set, const tile<const Real>& values, std::size_t first_row,
                  std::string_view what) {
  if (all_finite(set, values)) return;
  for (std::size_t r = 0; r < values.rows; ++r)
    for (std::size_t c = 0; c < values.columns; ++c)
      if (!is_finite(values(r, c))) fail_not_finite(what, first_row + r, c, values(r, c));
}

}  // namespace kbcc::detail
