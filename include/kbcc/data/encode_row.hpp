#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <type_traits>

#include <kbcc/data/encoding.hpp>
#include <kbcc/error.hpp>
#include <kbcc/real.hpp>

namespace kbcc {
namespace detail {

/// Beyond so many spreads past a bound, all numbers are alike.
inline constexpr double farthest_excess = 1e30;

/// Out of line, so that columns without bounds pay for one test. NaN and infinity stay, to be
/// refused.
[[gnu::cold, gnu::noinline]] inline double from_beyond(const interval& bounds, double spread,
                                                       double value) {
  if (!is_finite(value)) return value;
  const double bound = std::clamp(value, bounds.low, bounds.high);
  const double excess = std::min(std::abs(value - bound) / spread, farthest_excess);
  return bound + std::copysign(spread * std::log1p(std::log1p(excess)), value - bound);
}

/// See `input_column::bounds`.
inline double drawn_in(const input_column& input, double value) {
  return !input.bounds || input.bounds->contains(value)
             ? value
             : from_beyond(*input.bounds, input.scale.spread, value);
}

/// Writes the scaled value, or returns false when it does not fit in a Real.
template <real Real>
[[nodiscard]] bool encode_number(const scaling& scale, double value, Real* out) {
  const double scaled = (value - scale.centre) / scale.spread;
  if (!is_finite(scaled) ||
      std::abs(scaled) > static_cast<double>(std::numeric_limits<Real>::max()))
    return false;
  *out = static_cast<Real>(scaled);
  return true;
}

template <real Real>
void encode_category(std::size_t index, std::size_t width, Real* out) {
  for (std::size_t i = 0; i < width; ++i) out[i] = i == index ? Real{1} : Real{0};
}

}  // namespace detail

/// One row's network inputs, with no allocation. `raw` holds a number for each of `how.inputs`,
/// a category as its index.
template <class Value, real Real>
  requires std::is_arithmetic_v<Value>
void encode_row(const encoding& how, std::span<const Value> raw, std::span<Real> out) {
  if (raw.size() != how.inputs.size())
    detail::fail("expected a row of ", how.inputs.size(), " inputs, got ", raw.size());
  if (out.size() != how.network_inputs())
    detail::fail("expected room for ", how.network_inputs(), " network inputs, got ", out.size());
  Real* next = out.data();
  for (std::size_t i = 0; i < raw.size(); ++i) {
    const input_column& column = how.inputs[i];
    const auto value = static_cast<double>(raw[i]);
    if (column.categories.empty() &&
        detail::encode_number(column.scale, detail::drawn_in(column, value), next)) {
      ++next;
      continue;
    }
    if (!detail::is_finite(value))
      detail::fail("input '", column.name, "': expected a finite number, got NaN or infinity");
    if (column.categories.empty())
      detail::fail("input '", column.name, "': ", value, " is too large for this model");
    if (value < 0 || value >= static_cast<double>(column.width()) || value != std::floor(value))
      detail::fail("input '", column.name, "': expected a category's index, from 0 to ",
                   column.width() - 1, ", got ", value);
    detail::encode_category(static_cast<std::size_t>(value), column.width(), next);
    next += column.width();
  }
}

}  // namespace kbcc
