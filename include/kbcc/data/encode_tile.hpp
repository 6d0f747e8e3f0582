#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/data/encode_row.hpp>
#include <kbcc/detail/transpose.hpp>

namespace kbcc::detail {

/// In double, as for a single row, since a centre may be far larger than the spread.
template <real Real>
void scale_columns(const input_column* inputs, const tile<Real>& values) {
  for (std::size_t c = 0; c < values.columns; ++c) {
    const double centre = inputs[c].scale.centre;
    const double factor = 1 / inputs[c].scale.spread;
    // Fixed runs, which -O2 turns into vectors.
    for (Real* x = values.column(c); x < values.column(c) + values.rows; x += max_lanes)
      for (std::size_t r = 0; r < max_lanes; ++r)
        x[r] = static_cast<Real>((x[r] - centre) * factor);
  }
}

/// `encode_row` for a tile of contiguous rows. Plain numbers go column by column, unchecked: the
/// network refuses whatever is not finite.
template <real Value, real Real>
void encode_tile(const encoding& how, const Value* rows, tile<Real> to, std::size_t first_row) {
  const std::size_t width = how.inputs.size();
  if (std::ranges::all_of(how.inputs, [](const input_column& c) { return c.categories.empty(); })) {
    if constexpr (std::same_as<Value, Real>) {
      rows_to_tile(rows, to);
      scale_columns(how.inputs.data(), to);
    } else {
      for (std::size_t c = 0; c < width; ++c) {
        const double centre = how.inputs[c].scale.centre;
        const double factor = 1 / how.inputs[c].scale.spread;
        Real* const column = to.column(c);
#pragma GCC unroll 4
        for (std::size_t r = 0; r < to.rows; ++r)
          column[r] = static_cast<Real>((rows[r * width + c] - centre) * factor);
      }
    }
    for (std::size_t c = 0; c < width; ++c) {
      const input_column& input = how.inputs[c];
      for (std::size_t r = 0; input.bounds && r < to.rows; ++r)
        if (const double value = rows[r * width + c]; !input.bounds->contains(value))
          to(r, c) =
              static_cast<Real>((drawn_in(input, value) - input.scale.centre) / input.scale.spread);
    }
    return;
  }
  std::vector<Real> encoded(to.rows * to.columns);
  for (std::size_t r = 0; r < to.rows; ++r) {
    try {
      encode_row(how, std::span(rows + r * width, width),
                 std::span(encoded).subspan(r * to.columns, to.columns));
    } catch (const error& cause) {
      fail("row ", first_row + r + 1, ", ", cause.what());
    }
  }
  rows_to_tile(encoded.data(), to);
}

}  // namespace kbcc::detail
