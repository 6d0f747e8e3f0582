#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include <kbcc/real.hpp>

namespace kbcc {
namespace detail {

template <class Element, std::size_t Width>
  requires std::is_arithmetic_v<Element>
struct vector_of {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from a dependent alias.
  typedef Element type __attribute__((vector_size(Width * sizeof(Element))));
};

}  // namespace detail

/// `Width` numbers worked on at once: the `T` that units, losses, biases and optimizers are given.
/// It has the arithmetic and comparisons of a number, and `select` in place of `if`.
template <real Real, std::size_t Width>
struct lanes {
  using value_type = Real;
  using vector = typename detail::vector_of<Real, Width>::type;
  using bits = typename detail::vector_of<detail::bits_of<Real>, Width>::type;
  static constexpr std::size_t width = Width;

  vector v;

  // Vectors pass in different registers on each instruction set. A user-provided copy constructor
  // makes these pass in memory, so that a call which is not inlined is still right.
  [[gnu::always_inline]] lanes(const lanes& other) : v(other.v) {}
  [[gnu::always_inline]] lanes& operator=(const lanes& other) {  // NOLINT(*-self-assignment)
    v = other.v;
    return *this;
  }
  [[gnu::always_inline]] lanes() : v{} {}
  [[gnu::always_inline]] explicit lanes(const vector& values) : v(values) {}

  /// The same number in every lane. It goes as an integer: g++ copies a real lane by lane.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  [[gnu::always_inline]] lanes(Number number)
      : v(reinterpret_cast<vector>(
            __builtin_bit_cast(detail::bits_of<Real>, static_cast<Real>(number)) + bits{})) {}

  [[gnu::always_inline]] static lanes load(const Real* from) {
    vector values;
    std::memcpy(&values, from, sizeof(vector));
    return lanes(values);
  }
  [[gnu::always_inline]] void store(Real* to) const {
    const vector values = v;
    std::memcpy(to, &values, sizeof(vector));
  }

  [[gnu::always_inline]] friend lanes operator-(const lanes& a) { return lanes(-a.v); }
  [[gnu::always_inline]] friend lanes operator+(const lanes& a, const lanes& b) {
    return lanes(a.v + b.v);
  }
  [[gnu::always_inline]] friend lanes operator-(const lanes& a, const lanes& b) {
    return lanes(a.v - b.v);
  }
  [[gnu::always_inline]] friend lanes operator*(const lanes& a, const lanes& b) {
    return lanes(a.v * b.v);
  }
  [[gnu::always_inline]] friend lanes operator/(const lanes& a, const lanes& b) {
    return lanes(a.v / b.v);
  }
  [[gnu::always_inline]] lanes& operator+=(const lanes& b) { return *this = *this + b; }
  [[gnu::always_inline]] lanes& operator-=(const lanes& b) { return *this = *this - b; }
  [[gnu::always_inline]] lanes& operator*=(const lanes& b) { return *this = *this * b; }
  [[gnu::always_inline]] lanes& operator/=(const lanes& b) { return *this = *this / b; }

  /// a b + c. clang fuses only within one expression.
  [[gnu::always_inline]] friend lanes multiply_add(const lanes& a, const lanes& b, const lanes& c) {
    return lanes(a.v * b.v + c.v);
  }

  /// The outcome of a comparison in each lane.
  struct mask {
    bits holds;
    [[gnu::always_inline]] explicit mask(const bits& outcome) : holds(outcome) {}
    [[gnu::always_inline]] mask(const mask& other) : holds(other.holds) {}
    [[gnu::always_inline]] friend lanes select(const mask& test, const lanes& yes,
                                               const lanes& no) {
      return lanes(test.holds ? yes.v : no.v);
    }
  };
  [[gnu::always_inline]] friend mask operator<(const lanes& a, const lanes& b) {
    return mask(a.v < b.v);
  }
  [[gnu::always_inline]] friend mask operator<=(const lanes& a, const lanes& b) {
    return mask(a.v <= b.v);
  }
  [[gnu::always_inline]] friend mask operator>(const lanes& a, const lanes& b) { return b < a; }
  [[gnu::always_inline]] friend mask operator>=(const lanes& a, const lanes& b) { return b <= a; }
};

template <class T>
concept vector_lanes = std::same_as<T, lanes<typename T::value_type, T::width>>;

/// What a policy's formulas are written over: one real, lanes of them, or the symbol with which an
/// export reads a formula.
template <class T>
concept number = real<T> || vector_lanes<T> || T::is_symbol;

/// The `T` against which the policy concepts check a formula.
using sample_lanes = lanes<float, 4>;

}  // namespace kbcc
