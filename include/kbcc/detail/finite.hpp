#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <kbcc/error.hpp>
#include <kbcc/math/elementwise.hpp>

namespace kbcc::detail {

/// Looks at the exponent bits, which -ffast-math leaves alone.
template <real Real>
bool all_finite(instruction_set set, const tile<const Real>& values) {
  const auto is_special = []<vector_lanes T>(const T& x) __attribute__((always_inline)) {
    const auto exponent = reinterpret_cast<typename T::bits>(x.v) & exponent_mask<Real>;
    return std::array{select(typename T::mask(exponent == exponent_mask<Real>), T(1), T(0))};
  };
  return totals<1>(set, is_special, values)[0] == 0;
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
