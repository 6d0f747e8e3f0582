#pragma once

#include <array>
#include <cstddef>
#include <utility>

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

struct extent {
  std::size_t columns, rows;
};

/// The shape of the first tile, with the lanes running along it if it is a packed row.
template <real_element First, real_element... Rest>
[[gnu::always_inline]] inline extent extent_of(const tile<First>& first,
                                               const tile<Rest>&... /*rest*/) {
  return first.is_packed_row() ? extent{1, first.columns} : extent{first.columns, first.rows};
}

// These two kernels are flat loops, since the compiler optimises each level of nested calls anew
// for every rule and instruction set.

template <std::copy_constructible Rule, std::size_t... Index>
struct elementwise_kernel {
  Rule rule;

  template <vector_lanes T, real_element... Values>
  [[gnu::always_inline]] void operator()(tile<Values>... tiles) const {
    const extent shape = extent_of(tiles...);
    for (std::size_t c = 0; c < shape.columns; ++c) {
      for (std::size_t r = 0; r < shape.rows; r += T::width) {
        T values[]{T::load(tiles.data + c * tiles.stride + r)...};  // NOLINT(*-c-arrays)
        rule(values[Index]...);
        (store_first(values[Index], tiles.data + c * tiles.stride + r, shape.rows - r), ...);
      }
    }
  }
};

template <std::copy_constructible Rule, std::size_t... Index>
elementwise_kernel<Rule, Index...> kernel_of(const Rule& rule,
                                             std::index_sequence<Index...> /*tiles*/) {
  return {rule};
}

template <std::copy_constructible Rule, std::size_t Count>
struct totals_kernel {
  Rule rule;

  template <vector_lanes T, real Real, real_element... Values>
  [[gnu::always_inline]] void operator()(Real* result, tile<Values>... tiles) const {
    const extent shape = extent_of(tiles...);
    T sums[Count];  // NOLINT(*-c-arrays)
    for (std::size_t c = 0; c < shape.columns; ++c) {
      for (std::size_t r = 0; r < shape.rows; r += T::width) {
        const std::array<T, Count> terms = rule(T::load(tiles.data + c * tiles.stride + r)...);
        const std::size_t left = shape.rows - r;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < Count; ++i)
          sums[i] += left >= T::width ? terms[i] : select(first_lanes<T>(left), terms[i], T());
      }
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Count; ++i) result[i] = sum_lanes(sums[i]);
  }
};

}  // namespace detail

/// Calls `rule(values...)` on lanes from the same place in each tile, and stores back those of
/// the writable tiles.
template <std::copy_constructible Rule, real_element First, real_element... Rest>
void elementwise(instruction_set set, const Rule& rule, const tile<First>& first,
                 const tile<Rest>&... rest) {
  detail::dispatch<std::remove_const_t<First>>(
      set, detail::kernel_of(rule, std::index_sequence_for<First, Rest...>{}), first, rest...);
}

/// The totals of `rule(values...)`, which returns an array of `Count` terms, over tiles of one
/// shape.
template <std::size_t Count, std::copy_constructible Rule, real Real, std::same_as<Real>... Rest>
std::array<Real, Count> totals(instruction_set set, const Rule& rule, const tile<const Real>& first,
                               const tile<const Rest>&... rest) {
  std::array<Real, Count> result{};
  detail::dispatch<Real>(set, detail::totals_kernel<Rule, Count>{rule}, result.data(), first,
                         rest...);
  return result;
}

namespace detail {

/// One column standing in for each of `count`.
template <real Real>
tile<const Real> repeated(tile<const Real> column, std::size_t count) {
  return {column.data, 0, count, column.rows};
}

template <real Real>
void scale(instruction_set set, const tile<Real>& values, Real factor) {
  elementwise(set, [factor](auto& x) __attribute__((always_inline)) { x *= factor; }, values);
}

template <real Real>
void multiply(instruction_set set, const tile<Real>& values, const const_tile<Real>& factors) {
  elementwise(
      set, [](auto& x, const auto& factor) __attribute__((always_inline)) { x *= factor; }, values,
      factors);
}

/// to += factor from.
template <real Real>
void add_scaled(instruction_set set, const tile<Real>& to, const const_tile<Real>& from,
                Real factor) {
  elementwise(
      set, [factor](auto& y, const auto& x) __attribute__((always_inline)) { y += factor * x; }, to,
      from);
}

}  // namespace detail
}  // namespace kbcc
