#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include <kbcc/detail/dispatch.hpp>
#include <kbcc/math/elementwise.hpp>
#include <kbcc/math/tile.hpp>

namespace kbcc::detail {

/// out(j, k) gains the dot product of column k of `a` with column j of `b`.
template <real Real>
struct dot_products {
  tile<Real> out;
  tile<const Real> a;
  tile<const Real> b;
};

/// The sums of neighbouring lanes: those of `x`, then those of `y`.
template <vector_lanes T>
[[gnu::always_inline]] inline T add_pairs(const T& x, const T& y) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
    return T(__builtin_shufflevector(x.v, y.v, (2 * I)...) +
             __builtin_shufflevector(x.v, y.v, (2 * I + 1)...));
  }(std::make_index_sequence<T::width>{});
}

/// Writes the total of each vector. Folding them together takes three operations a total, where
/// folding each alone would take eight. Each total lies spread over `Spread` lanes.
template <std::size_t Spread, vector_lanes T, std::size_t Count>
[[gnu::always_inline]] inline void fold(const std::array<T, Count>& sums,
                                        typename T::value_type* totals) {
  if constexpr (Spread == 1) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count; ++i) sums[i].store(totals + i * T::width);
  } else {
    std::array<T, (Count + 1) / 2> halved;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count; i += 2)
      halved[i / 2] = add_pairs(sums[i], sums[i + 1 < Count ? i + 1 : i]);
    fold<Spread / 2>(halved, totals);
  }
}

/// Halves the number of vectors, by `add_pairs`, until one is left.
template <vector_lanes T, std::size_t Count>
[[gnu::always_inline]] inline T fold_together(const std::array<T, Count>& sums) {
  static_assert(Count == 1 || Count == 2 || Count == 4);
  if constexpr (Count == 1)
    return sums[0];
  else if constexpr (Count == 2)
    return add_pairs(sums[0], sums[1]);
  else
    return add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
}

/// Lane k is what `term(sum, values, row)` adds up down column `first + k`; lanes past the last
/// column hold anything. It takes whole vectors, so the padding must add nothing.
template <vector_lanes T, std::copy_constructible Term>
[[gnu::always_inline]] inline T column_totals(const tile<const typename T::value_type>& table,
                                              std::size_t first, const Term& term) {
  constexpr std::size_t together = std::min<std::size_t>(4, T::width);
  std::array<T, T::width / together> groups;
#pragma GCC unroll 4
  for (std::size_t g = 0; g < groups.size(); ++g, first += together) {
    if (first >= table.columns) continue;
    std::array<T, together> sums;
    const auto* const start = table.column(first);
    const std::size_t last = (table.columns - 1 - first) * table.stride;
    std::size_t row = 0;
    do {  // often just once
#pragma GCC unroll 4
      for (std::size_t k = 0; k < together; ++k)
        term(sums[k], T::load(start + std::min(k * table.stride, last) + row), row);
    } while ((row += T::width) < table.rows);
    groups[g] = fold_together(sums);
  }
  return fold_together(groups);
}

/// `A` columns of a by `B` columns of b, held in registers.
template <vector_lanes T, std::size_t A, std::size_t B>
[[gnu::always_inline]] inline void dot_registers(const dot_products<typename T::value_type>& job,
                                                 std::size_t first_a, std::size_t first_b) {
  using Real = typename T::value_type;
  const Real* const a = job.a.data + first_a * job.a.stride;
  const Real* const b = job.b.data + first_b * job.b.stride;
  std::array<T, A * B> sums;
  const auto add = [&](std::size_t row, const auto& load) __attribute__((always_inline)) {
    std::array<T, A> x;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < A; ++k) x[k] = load(a + k * job.a.stride + row);
#pragma GCC unroll 8
    for (std::size_t j = 0; j < B; ++j) {
      const T y = load(b + j * job.b.stride + row);
#pragma GCC unroll 4
      for (std::size_t k = 0; k < A; ++k) sums[k * B + j] = multiply_add(x[k], y, sums[k * B + j]);
    }
  };

  // What lies past the last row may be anything, a NaN too.
  const std::size_t whole = job.a.rows / T::width * T::width;
  if (whole < job.a.rows) {
    const auto inside = first_lanes<T>(job.a.rows - whole);
    add(whole, [&](const Real* at)
                   __attribute__((always_inline)) { return select(inside, T::load(at), T()); });
  }
  for (std::size_t row = 0; row < whole; row += T::width)
    add(row, [](const Real* at) __attribute__((always_inline)) { return T::load(at); });

  std::array<Real, std::max(A * B, T::width)> totals;
  fold<T::width>(sums, totals.data());
#pragma GCC unroll 4
  for (std::size_t k = 0; k < A; ++k) {
    Real* const out = job.out.data + (first_a + k) * job.out.stride + first_b;
    if constexpr (B == 1) {
      *out += totals[k];
    } else {
      using part = lanes<Real, B>;
      (part::load(out) + part::load(totals.data() + k * B)).store(out);
    }
  }
}

template <vector_lanes T, std::size_t A, std::size_t B>
[[gnu::always_inline]] inline void dot_row(const dot_products<typename T::value_type>& job,
                                           std::size_t k, std::size_t j, std::size_t end) {
  for (; j + B <= end; j += B) dot_registers<T, A, B>(job, k, j);
  if constexpr (B > 1) dot_row<T, A, 1>(job, k, j, end);
}

template <real Real>
void add_dots(instruction_set set, const dot_products<Real>& job) {
  const auto kernel = []<vector_lanes T>(dot_products<Real> work) __attribute__((always_inline)) {
    // So many columns of b stay in the first cache while all of a passes.
    const std::size_t group = work.a.columns == 1 ? work.b.columns : 16;
    for (std::size_t j = 0; j < work.b.columns; j += group) {
      const std::size_t end = std::min(j + group, work.b.columns);
      std::size_t k = 0;
      if constexpr (sizeof(T) == 64)
        for (; k + 4 <= work.a.columns; k += 4) dot_row<T, 4, 4>(work, k, j, end);
      for (; k + 2 <= work.a.columns; k += 2) dot_row<T, 2, 4>(work, k, j, end);
      if (k < work.a.columns) dot_row<T, 1, 8>(work, k, j, end);
    }
  };
  dispatch<Real>(set, kernel, job);
}

/// sums[k] gains the total of column k, of at most `tile_rows` rows.
template <real Real>
void add_column_sums(instruction_set set, Real* sums, const_tile<Real> values) {
  alignas(64) static constexpr auto ones = [] {
    std::array<Real, tile_rows> column{};
    column.fill(1);
    return column;
  }();
  add_dots<Real>(set,
                 {as_column(sums, values.columns), as_column(ones.data(), values.rows), values});
}

}  // namespace kbcc::detail
