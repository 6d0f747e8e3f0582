#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <numbers>
#include <span>
#include <type_traits>

#include <kbcc/data/encoding.hpp>
#include <kbcc/error.hpp>
#include <kbcc/real.hpp>

namespace kbcc {
namespace detail {

/// Beyond so many spreads past a bound, all numbers are alike.
inline constexpr double farthest_excess = 1e30;

/// Out of line, since few values need it. NaN and infinity stay, to be refused.
[[gnu::noinline]] inline double from_beyond(const interval& bounds, double spread, double value) {
  if (!is_finite(value)) return value;
  const double bound = std::clamp(value, bounds.low, bounds.high);
  const double excess = std::min(std::abs(value - bound) / spread, farthest_excess);
  return bound + std::copysign(spread * std::log(1 + std::log(1 + excess)), value - bound);
}

/// See `input_column::bounds`.
inline double soft_clip(const input_column& input, double value) {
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

/// A code's category, which is `codes.size()` for an unseen one.
inline std::size_t index_of_code(const input_column& input, double value) {
  const auto found = std::ranges::lower_bound(input.codes, value);
  return found == input.codes.end() || *found != value
             ? input.codes.size()
             : static_cast<std::size_t>(found - input.codes.begin());
}

/// One row's inputs for one column, which lie `stride` apart. They must all be 0 beforehand, so
/// that the cost does not grow with the number of categories.
template <real Real>
struct input_writer {
  const input_column& input;
  Real* out;
  std::size_t stride = 1;

  /// An index of `categories.size()` is an unseen one.
  void category(std::size_t index) const {
    Real* const first = out + input.number_width() * stride;
    if (!input.vectors.empty()) {
      for (std::size_t k = 0; k < input.vector_width; ++k)
        first[k * stride] = static_cast<Real>(input.vectors[index * input.vector_width + k]);
    } else if (index < input.categories.size()) {
      first[index * stride] = 1;
    } else if (input.codes.empty()) {
      for (std::size_t k = 0; k < input.fill.size(); ++k)
        first[k * stride] = static_cast<Real>(input.fill[k]);
    }
  }

  void blank() const {
    if (!input.categories.empty()) category(input.blank_index());
    if (input.kind() == column_kind::category) return;
    if (!input.fill.empty()) *out = static_cast<Real>(input.fill[0]);
    if (input.blank_flag) out[(input.number_width() - 1) * stride] = 1;
  }

  /// A number or a date, or a code but for its category. False if it does not fit in a Real.
  [[nodiscard]] bool number(double value) const {
    Real* next = out;
    for (const double period : input.periods) {
      const double turns = value / period;
      const double angle = 2 * std::numbers::pi * (turns - std::floor(turns));
      *(next += stride) = static_cast<Real>(std::sin(angle));
      *(next += stride) = static_cast<Real>(std::cos(angle));
    }
    return encode_number(input.scale, soft_clip(input, value), out);
  }

  /// A number of a raw row. It is taken by reference, so that -ffast-math cannot lose a NaN.
  template <class Value>
    requires std::is_arithmetic_v<Value>
  void raw(const Value& given) const {
    if constexpr (real<Value>)
      if (!is_finite(given)) return not_finite(is_nan(given));
    const auto value = static_cast<double>(given);
    if (input.kind() == column_kind::category) return category(checked_index(value));
    for (const double marker : input.format.missing_numbers) {
      const bool rounded = std::is_same_v<Value, float> && value == static_cast<float>(marker);
      if (value == marker || rounded) return blank();
    }
    if (!number(value)) fail("input '", input.name, "': ", value, " is too large for this model");
    if (!input.codes.empty()) category(index_of_code(input, value));
  }

 private:
  void not_finite(bool is_blank) const {
    if (!is_blank) fail("input '", input.name, "': expected a finite number, got infinity");
    if (!input.knows_blanks())
      fail("input '", input.name, "': got NaN, but no training row was blank in this column");
    blank();
  }

  [[nodiscard]] std::size_t checked_index(double value) const {
    const std::size_t count = input.categories.size();
    if (value == -1) return count;
    if (value < 0 || value >= static_cast<double>(count) || value != std::floor(value))
      fail("input '", input.name, "': expected a category's index, from 0 to ", count - 1,
           ", or -1 for another; got ", value);
    return static_cast<std::size_t>(value);
  }
};

/// Adds the row's number to an error that `encode` throws.
template <std::invocable Encode>
void at_row(std::size_t row, const Encode& encode) {
  try {
    encode();
  } catch (const error& cause) {
    fail("row ", row + 1, ", ", cause.what());
  }
}

}  // namespace detail

/// One row's network inputs, with no allocation. `raw` holds a number for each of `how.inputs`,
/// as `input_column` describes.
template <class Value, real Real>
  requires std::is_arithmetic_v<Value>
void encode_row(const encoding& how, std::span<const Value> raw, std::span<Real> out) {
  if (raw.size() != how.inputs.size())
    detail::fail("expected a row of ", how.inputs.size(), " inputs, got ", raw.size());
  if (out.size() != how.network_inputs())
    detail::fail("expected room for ", how.network_inputs(), " network inputs, got ", out.size());
  std::ranges::fill(out, Real{0});
  Real* next = out.data();
  for (std::size_t i = 0; i < raw.size(); next += how.inputs[i++].width())
    detail::input_writer<Real>{how.inputs[i], next}.raw(raw[i]);
}

}  // namespace kbcc
