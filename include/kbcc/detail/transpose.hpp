#pragma once

// Between the user's rows and the kernels' columns.

#include <cstddef>
#include <string_view>

#include <kbcc/error.hpp>
#include <kbcc/math/elementwise.hpp>

namespace kbcc::detail {

/// Fills a tile from as many contiguous rows.
template <real Real>
void rows_to_tile(const Real* rows, tile<Real> to) {
  for (std::size_t r = 0; r < to.rows; ++r, rows += to.columns)
#pragma GCC unroll 4
    for (std::size_t c = 0; c < to.columns; ++c) to(r, c) = rows[c];
}

template <real Real>
void tile_to_rows(const_tile<Real> from, Real* rows) {
  for (std::size_t r = 0; r < from.rows; ++r, rows += from.columns)
#pragma GCC unroll 4
    for (std::size_t c = 0; c < from.columns; ++c) rows[c] = from(r, c);
}

template <real Real>
[[noreturn]] void fail_not_finite(std::string_view what, std::size_t row, std::size_t column,
                                  Real value) {
  fail(what, ": row ", row + 1, ", column ", column + 1, " is ", value, ", not a finite ",
       sizeof(Real) == 4 ? "float" : "double");
}

/// Names the first NaN or infinity in a tile that starts at the user's row `first_row`.
template <real Real>
void check_finite(instruction_set set, tile<const Real> values, std::size_t first_row,
                  std::string_view what) {
  if (all_finite(set, values)) return;
  for (std::size_t r = 0; r < values.rows; ++r)
    for (std::size_t c = 0; c < values.columns; ++c)
      if (!is_finite(values(r, c))) fail_not_finite(what, first_row + r, c, values(r, c));
}

}  // namespace kbcc::detail
