#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace kbcc {

template <class T>
concept real = std::same_as<T, float> || std::same_as<T, double>;

namespace detail {

template <real Real>
using bits_of = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

template <real Real>
constexpr int mantissa_bits = std::numeric_limits<Real>::digits - 1;

template <real Real>
constexpr bits_of<Real> exponent_mask =
    bits_of<Real>{sizeof(Real) == 4 ? 0xff : 0x7ff} << mantissa_bits<Real>;

/// Reads the bits through memory, since a host built with -ffast-math folds std::isfinite to true.
template <real Real>
bool is_finite(const Real& value) {
  const volatile auto bits = std::bit_cast<bits_of<Real>>(value);
  return (bits & exponent_mask<Real>) != exponent_mask<Real>;
}

template <real Real>
bool is_nan(const Real& value) {
  const volatile auto bits = std::bit_cast<bits_of<Real>>(value);
  return (bits & std::numeric_limits<bits_of<Real>>::max()) > exponent_mask<Real>;
}

}  // namespace detail
}  // namespace kbcc
