#pragma once

#include <array>
#include <cstddef>

#include <kbcc/detail/dispatch.hpp>
#include <kbcc/math/tile.hpp>

namespace kbcc::detail {

/// Column k of `out` is a start plus the sum over i of coefficients[k out_step + i in_step] times
/// column i of `in`. The start is offsets[k] or, without offsets, what `out` held.
template <real Real>
struct combination {
  tile<Real> out;
  tile<const Real> in;
  const Real* coefficients;
  std::size_t out_step;
  std::size_t in_step;
  const Real* offsets;
  const Real* upcoming = nullptr;  // the next job's `in`, to be fetched from memory meanwhile
};

/// `Vectors` vectors of rows by `Columns` columns, held in registers.
template <vector_lanes T, std::size_t Vectors, std::size_t Columns>
[[gnu::always_inline]] inline void combine_registers(const combination<typename T::value_type>& job,
                                                     std::size_t row, std::size_t column,
                                                     std::size_t& fetched) {
  auto* const out = job.out.data + column * job.out.stride + row;
  std::array<std::array<T, Vectors>, Columns> sums;
#pragma GCC unroll 8
  for (std::size_t k = 0; k < Columns; ++k)
#pragma GCC unroll 4
    for (std::size_t v = 0; v < Vectors; ++v)
      sums[k][v] = job.offsets ? T(job.offsets[column + k])
                               : T::load(out + k * job.out.stride + v * T::width);

  const auto* in = job.in.data + row;
  const auto* coefficient = job.coefficients + column * job.out_step;
  const bool fetching = job.upcoming && fetched < job.in.columns * job.in.stride;
  const auto* const ahead = fetching ? job.upcoming + fetched : job.coefficients;
  const std::size_t line = fetching ? 64 / sizeof(*in) : 0;
  fetched += job.in.columns * line;
  for (std::size_t i = 0; i < job.in.columns; ++i) {
    if constexpr (Vectors > 1) __builtin_prefetch(ahead + i * line, 0, 2);
    std::array<T, Vectors> x;
#pragma GCC unroll 4
    for (std::size_t v = 0; v < Vectors; ++v) x[v] = T::load(in + i * job.in.stride + v * T::width);
#pragma GCC unroll 8
    for (std::size_t k = 0; k < Columns; ++k) {
      const T factor = coefficient[k * job.out_step + i * job.in_step];
#pragma GCC unroll 4
      for (std::size_t v = 0; v < Vectors; ++v) sums[k][v] = multiply_add(factor, x[v], sums[k][v]);
    }
  }

#pragma GCC unroll 8
  for (std::size_t k = 0; k < Columns; ++k)
#pragma GCC unroll 4
    for (std::size_t v = 0; v < Vectors; ++v)
      sums[k][v].store(out + k * job.out.stride + v * T::width);
}

/// One strip of rows, `Columns` columns at a time and then ever fewer.
template <vector_lanes T, std::size_t Vectors, std::size_t Columns>
[[gnu::always_inline]] inline void combine_strip(const combination<typename T::value_type>& job,
                                                 std::size_t row, std::size_t column,
                                                 std::size_t& fetched) {
  for (; column + Columns <= job.out.columns; column += Columns)
    combine_registers<T, Vectors, Columns>(job, row, column, fetched);
  if constexpr (Columns > 1)
    combine_strip<T, Vectors, Columns / (Vectors == 1 ? Columns : 2)>(job, row, column, fetched);
}

template <real Real>
void combine(instruction_set set, const combination<Real>& job) {
  const auto kernel = []<vector_lanes T>(combination<Real> work) __attribute__((always_inline)) {
    constexpr std::size_t vectors = sizeof(T) == 64 ? 4 : 2;  // AVX-512 has twice the registers
    std::size_t row = 0;
    std::size_t fetched = 0;
    for (; row + (vectors - 1) * T::width < work.out.rows; row += vectors * T::width)
      combine_strip<T, vectors, 4>(work, row, 0, fetched);
    for (; row < work.out.rows; row += T::width) combine_strip<T, 1, 8>(work, row, 0, fetched);
  };
  dispatch<Real>(set, kernel, job);
}

}  // namespace kbcc::detail
