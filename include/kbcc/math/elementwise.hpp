#pragma once

#include <array>
#include <cstddef>
#include <tuple>

#include <kbcc/detail/dispatch.hpp>
#include <kbcc/math/functions.hpp>
#include <kbcc/math/tile.hpp>

namespace kbcc {
namespace detail {

/// Holds in the first `count` lanes.
template <vector_lanes T>
[[gnu::always_inline]] inline typename T::mask first_lanes(std::size_t count) {
  using Real = typename T::value_type;
  static constexpr std::array<Real, max_lanes> index{0, 1, 2,  3,  4,  5,  6,  7,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
  return T::load(index.data()) < T(static_cast<int>(count));
}

/// The first `count` values, or a whole vector if there are more; zero in the other lanes.
template <vector_lanes T>
[[gnu::always_inline]] inline T load_first(const typename T::value_type* from, std::size_t count) {
  if (count >= T::width) return T::load(from);
  return select(first_lanes<T>(count), T::load(from), T());
}

template <vector_lanes T, real_element Value>
[[gnu::always_inline]] inline void store_first(const T& values, Value* to, std::size_t count) {
  if constexpr (!std::is_const_v<Value>) {
    if (count >= T::width) return values.store(to);
    select(first_lanes<T>(count), values, T::load(to)).store(to);
  }
}

template <vector_lanes T>
[[gnu::always_inline]] inline typename T::value_type sum_lanes(const T& x) {
  if constexpr (T::width == 2) {
    return x.v[0] + x.v[1];
  } else {
    using half = lanes<typename T::value_type, T::width / 2>;
    return [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
      return sum_lanes(half(__builtin_shufflevector(x.v, x.v, I...) +
                            __builtin_shufflevector(x.v, x.v, (I + half::width)...)));
    }(std::make_index_sequence<half::width>{});
  }
}

/// Calls `visit.operator()<T>(left, addresses...)` for each vector of tiles of one shape, where
/// `left` values remain in the column.
template <vector_lanes T, std::copy_constructible Visit, real_element First, real_element... Rest>
[[gnu::always_inline]] inline void for_each_vector(const Visit& visit, const tile<First>& first,
                                                   const tile<Rest>&... rest) {
  for (std::size_t c = 0; c < first.columns; ++c)
    for (std::size_t r = 0; r < first.rows; r += T::width)
      visit(first.rows - r, first.data + c * first.stride + r, rest.data + c * rest.stride + r...);
}

}  // namespace detail

/// Calls `rule(values...)` on lanes from the same place in each tile, and stores back those of
/// the writable tiles.
template <std::copy_constructible Rule, real_element First, real_element... Rest>
void elementwise(instruction_set set, const Rule& rule, tile<First> first, tile<Rest>... rest) {
  detail::dispatch<std::remove_const_t<First>>(
      set, [rule, head = first.along_lanes(),
            ... tail = rest.along_lanes()]<vector_lanes T>() __attribute__((always_inline)) {
        const auto visit = [&](std::size_t left, auto*... at) __attribute__((always_inline)) {
          [&](auto&&... values) __attribute__((always_inline)) {
            rule(values...);
            (detail::store_first(values, at, left), ...);
          }(T::load(at)...);
        };
        detail::for_each_vector<T>(visit, head, tail...);
      });
}

/// The totals of `rule(values...)`, which returns an array of `Count` terms, over tiles of one
/// shape.
template <std::size_t Count, std::copy_constructible Rule, real Real, std::same_as<Real>... Rest>
std::array<Real, Count> totals(instruction_set set, const Rule& rule, tile<const Real> first,
                               tile<const Rest>... rest) {
  std::array<Real, Count> result{};
  detail::dispatch<Real>(
      set, [rule, to = result.data(), head = first.along_lanes(),
            ... tail = rest.along_lanes()]<vector_lanes T>() __attribute__((always_inline)) {
        std::array<T, Count> sums;
        const auto visit = [&](std::size_t left, auto*... at) __attribute__((always_inline)) {
          const std::array<T, Count> terms = rule(T::load(at)...);
#pragma GCC unroll 4
          for (std::size_t i = 0; i < Count; ++i)
            sums[i] +=
                left >= T::width ? terms[i] : select(detail::first_lanes<T>(left), terms[i], T());
        };
        detail::for_each_vector<T>(visit, head, tail...);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < Count; ++i) to[i] = detail::sum_lanes(sums[i]);
      });
  return result;
}

namespace detail {

/// One column standing in for each of `count`.
template <real Real>
tile<const Real> repeated(tile<const Real> column, std::size_t count) {
  return {column.data, 0, count, column.rows};
}

/// Looks at the exponent bits, which -ffast-math leaves alone.
template <real Real>
bool all_finite(instruction_set set, tile<const Real> values) {
  const auto is_special = []<vector_lanes T>(const T& x) __attribute__((always_inline)) {
    const auto exponent = reinterpret_cast<typename T::bits>(x.v) & exponent_mask<Real>;
    return std::array{select(typename T::mask(exponent == exponent_mask<Real>), T(1), T(0))};
  };
  return totals<1>(set, is_special, values)[0] == 0;
}

template <real Real>
void scale(instruction_set set, tile<Real> values, Real factor) {
  elementwise(set, [factor](auto& x) __attribute__((always_inline)) { x *= factor; }, values);
}

template <real Real>
void multiply(instruction_set set, tile<Real> values, const_tile<Real> factors) {
  elementwise(
      set, [](auto& x, const auto& factor) __attribute__((always_inline)) { x *= factor; }, values,
      factors);
}

/// to += factor from.
template <real Real>
void add_scaled(instruction_set set, tile<Real> to, const_tile<Real> from, Real factor) {
  elementwise(
      set, [factor](auto& y, const auto& x) __attribute__((always_inline)) { y += factor * x; }, to,
      from);
}

}  // namespace detail
}  // namespace kbcc
