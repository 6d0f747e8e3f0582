#pragma once

// The elementary functions on lanes, and under the same names on plain reals. All hold under
// -ffast-math.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include <kbcc/math/lanes.hpp>

namespace kbcc {

using std::abs, std::cos, std::exp, std::log, std::sin, std::sqrt, std::tanh;

template <real Real>
Real select(bool test, Real yes, Real no) {
  return test ? yes : no;
}

/// Both keep a NaN in their first argument.
template <number T>
[[gnu::always_inline]] inline T at_least(const T& x, const std::type_identity_t<T>& floor) {
  return select(x < floor, floor, x);
}
template <number T>
[[gnu::always_inline]] inline T at_most(const T& x, const std::type_identity_t<T>& ceiling) {
  return select(ceiling < x, ceiling, x);
}

/// -1, 0 or 1.
template <number T>
[[gnu::always_inline]] inline T sign(const T& x) {
  return select(x > T(0), T(1), select(x < T(0), T(-1), T(0)));
}

namespace detail {

template <vector_lanes T>
using whole_lanes = typename vector_of<std::int32_t, T::width>::type;

/// The coefficients sign^i / (first + step i)!, for the series of exp and sin.
template <std::size_t Count>
consteval std::array<double, Count> factorial_series(int first, int step, double sign) {
  std::array<double, Count> series{};
  double term = 1;
  for (double& coefficient : series) {
    coefficient = term;
    term *= sign;
    for (int i = 0; i < step; ++i) term /= ++first;
  }
  return series;
}

template <vector_lanes T, std::size_t Count>
[[gnu::always_inline]] inline T polynomial(const T& x, const std::array<double, Count>& series) {
  T sum = series[Count - 1];
#pragma GCC unroll 16
  for (std::size_t i = 2; i <= Count; ++i) sum = multiply_add(sum, x, T(series[Count - i]));
  return sum;
}

/// -x where the sign bit of y is set, else x.
template <vector_lanes T>
[[gnu::always_inline]] inline T flip_by(const T& x, const T& y) {
  using bits = typename T::bits;
  constexpr auto sign_bit = std::numeric_limits<bits_of<typename T::value_type>>::min();
  return T(reinterpret_cast<typename T::vector>(reinterpret_cast<bits>(x.v) ^
                                                (reinterpret_cast<bits>(y.v) & sign_bit)));
}

template <vector_lanes T>
constexpr bool is_single = sizeof(typename T::value_type) == 4;

/// exp(x) = power exp(rest), with a power of 2 and a rest within +-ln 2 / 2. It saturates where
/// the result would not be a normal number.
template <vector_lanes T>
struct split_exponent {
  T power, rest;

  [[gnu::always_inline]] explicit split_exponent(const T& x) {
    using Real = typename T::value_type;
    using vector = typename T::vector;
    using bits = typename T::bits;
    constexpr double limit = is_single<T> ? 86 : 706;
    constexpr int excess = std::numeric_limits<Real>::max_exponent - 1;
    constexpr double ln2_head = 0.693359375;
    constexpr double ln2_tail = -2.12194440054690582768e-4;
    const T bounded = at_most(at_least(x, -limit), limit);
    // Adding 1.5 times 2^mantissa_bits leaves the rounded exponent in the last bits. Setting a bit
    // that is set, and clearing one that is clear, keeps -ffast-math from cancelling the sum.
    constexpr auto half = bits_of<Real>{1} << (mantissa_bits<Real> - 1);
    const T shift = 3.0 * half + excess;
    const bits exponent =
        reinterpret_cast<bits>(multiply_add(bounded, T(std::numbers::log2e), shift).v) | half;
    const T n(reinterpret_cast<vector>(
        reinterpret_cast<bits>(reinterpret_cast<vector>(exponent) - shift.v) & -2));
    rest = multiply_add(n, T(-ln2_tail), multiply_add(n, T(-ln2_head), bounded));
    power = T(reinterpret_cast<vector>(exponent << mantissa_bits<Real>));
  }
};

/// Every other coefficient, from the `first`, of P in Pade's exp(scale x) = P(x) / P(-x).
template <std::size_t Count>
consteval std::array<double, Count> pade_series(int degree, int first, double scale = 1) {
  std::array<double, Count> series{};
  double term = 1;
  for (int k = 0; k <= degree; ++k) {
    if (k % 2 == first) series[static_cast<std::size_t>(k / 2)] = term;
    term *= scale * (degree - k) / ((2 * degree - k) * (k + 1));
  }
  return series;
}

/// sin(x + phase pi), from the series about the nearest multiple of pi.
template <vector_lanes T>
[[gnu::always_inline]] inline T shifted_sine(const T& x, const T& phase) {
  constexpr double pi_head = 3.140625;  // so few bits that its multiples are exact
  constexpr double pi_tail = 9.67653589793238462643e-4;
  constexpr auto series = factorial_series<(is_single<T> ? 7 : 11)>(1, 2, -1);
  const T turns = at_most(at_least(x * std::numbers::inv_pi + phase, -1e9), 1e9);
  const auto whole =
      __builtin_convertvector((turns + select(turns < 0, T(-0.5), T(0.5))).v, whole_lanes<T>);
  const T nearest = T(__builtin_convertvector(whole, typename T::vector)) - phase;
  const T odd(__builtin_convertvector(whole & 1, typename T::vector));
  const T rest = at_most(at_least(x - nearest * pi_head - nearest * pi_tail, -1.6), 1.6);
  return (1 - 2 * odd) * rest * polynomial(rest * rest, series);
}

}  // namespace detail

template <vector_lanes T>
[[gnu::always_inline]] inline T abs(const T& x) {
  constexpr auto magnitude = std::numeric_limits<detail::bits_of<typename T::value_type>>::max();
  return T(
      reinterpret_cast<typename T::vector>(reinterpret_cast<typename T::bits>(x.v) & magnitude));
}

/// sum + x sign(y), in fewer steps.
template <vector_lanes T>
[[gnu::always_inline]] inline T add_signed(const T& sum, const T& x, const T& y) {
  const typename T::mask nonzero(reinterpret_cast<typename T::bits>(abs(y).v) != 0);
  return select(nonzero, sum + detail::flip_by(x, y), sum);
}

template <vector_lanes T>
[[gnu::always_inline]] inline T exp(const T& x) {
  constexpr auto series = detail::factorial_series<(detail::is_single<T> ? 7 : 13)>(0, 1, 1);
  const detail::split_exponent<T> split(x);
  return split.power * detail::polynomial(split.rest, series);
}

/// For positive normal numbers: x = 2^n m with m near 1, and ln m = 2 atanh((m - 1) / (m + 1)).
template <vector_lanes T>
[[gnu::always_inline]] inline T log(const T& x) {
  using Real = typename T::value_type;
  using bits = typename T::bits;
  constexpr auto series = [] {
    std::array<double, (detail::is_single<T> ? 5 : 11)> odd{};
    for (std::size_t i = 0; i < odd.size(); ++i) odd[i] = 2 / (2 * static_cast<double>(i) + 1);
    return odd;
  }();
  constexpr auto root_half = std::bit_cast<detail::bits_of<Real>>(std::numbers::sqrt2_v<Real> / 2);
  const bits magnitude = reinterpret_cast<bits>(abs(x).v);
  const bits n = (magnitude - root_half) >> detail::mantissa_bits<Real>;
  const T m(reinterpret_cast<typename T::vector>(magnitude - (n << detail::mantissa_bits<Real>)));
  const T s = (m - 1) / (m + 1);
  const T whole(__builtin_convertvector(__builtin_convertvector(n, detail::whole_lanes<T>),
                                        typename T::vector));
  return multiply_add(whole, T(std::numbers::ln2), s * detail::polynomial(s * s, series));
}

/// For x >= 0. Newton's method on 1 / sqrt(x), from a guess that halves the exponent: vector
/// extensions have no square root.
template <vector_lanes T>
[[gnu::always_inline]] inline T sqrt(const T& x) {
  using integer = detail::bits_of<typename T::value_type>;
  constexpr auto guess =
      static_cast<integer>(detail::is_single<T> ? 0x5f3759df : 0x5fe6eb50c7b537a9);
  // -ffast-math squares the inverse first, which must not overflow at 0.
  const T positive = at_least(x, 4 * std::numeric_limits<typename T::value_type>::min());
  T inverse(reinterpret_cast<typename T::vector>(
      guess - (reinterpret_cast<typename T::bits>(abs(positive).v) >> 1)));
  const T minus_half = -0.5 * positive;
#pragma GCC unroll 4
  for (int i = 0; i < (detail::is_single<T> ? 3 : 4); ++i)
    inverse *= multiply_add(minus_half * inverse, inverse, T(1.5));
  return x * inverse;
}

template <vector_lanes T>
[[gnu::always_inline]] inline T sin(const T& x) {
  return detail::shifted_sine(x, T(0));
}

template <vector_lanes T>
[[gnu::always_inline]] inline T cos(const T& x) {
  return detail::shifted_sine(x, T(0.5));
}

template <real Real>
Real logistic(Real x) {
  return 1 / (1 + exp(-x));
}

/// It has to divide anyway, so it takes exp as a ratio, which needs half the terms of a series.
template <vector_lanes T>
[[gnu::always_inline]] inline T logistic(const T& x) {
  constexpr int degree = detail::is_single<T> ? 3 : 6;
  constexpr auto even_series = detail::pade_series<degree / 2 + 1>(degree, 0);
  constexpr auto odd_series = detail::pade_series<(degree + 1) / 2>(degree, 1);
  const detail::split_exponent<T> split(x);
  const T square = split.rest * split.rest;
  const T even = detail::polynomial(square, even_series);
  const T odd = split.rest * detail::polynomial(square, odd_series);
  const T above = split.power * (even + odd);
  return above / (above + (even - odd));
}

/// Exact to the last bits of 1. In float it is the ratio of polynomials with the least relative
/// error up to 7.9, which takes half the time of going through exp.
template <vector_lanes T>
[[gnu::always_inline]] inline T tanh(const T& x) {
  if constexpr (detail::is_single<T>) {
    constexpr std::array<double, 5> above{1, 0.134528588, 0.00358164348, 2.20669463e-05,
                                          1.54896408e-08};
    constexpr std::array<double, 5> below{1, 0.467861886, 0.0262023393, 0.000342798458,
                                          8.62372135e-07};
    const T square = x * x;
    return select(square > 7.9 * 7.9, detail::flip_by(T(1), x),
                  x * detail::polynomial(square, above) / detail::polynomial(square, below));
  } else {
    // Pade's exp(x / 2) = up / down, so tanh x = (up^4 - down^4) / (up^4 + down^4).
    constexpr auto even_series = detail::pade_series<5>(9, 0, 0.5);
    constexpr auto odd_series = detail::pade_series<5>(9, 1, 0.5);
    const T square = x * x;
    const T even = detail::polynomial(square, even_series);
    const T odd = detail::polynomial(square, odd_series);
    const T up = multiply_add(x, odd, even), down = multiply_add(-x, odd, even);
    const T rise = up * up, fall = (down * down) * (down * down);
    return select(square > 18.5 * 18.5, detail::flip_by(T(1), x),
                  multiply_add(rise, rise, -fall) / multiply_add(rise, rise, fall));
  }
}

}  // namespace kbcc
