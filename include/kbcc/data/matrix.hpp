#pragma once

// The forms in which a user's numbers may come.

#include <array>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <ranges>
#include <string_view>
#include <type_traits>

#include <kbcc/detail/xtensor.hpp>
#include <kbcc/error.hpp>
#include <kbcc/real.hpp>

namespace kbcc {

/// A std::vector, span or array of numbers. A string is not one.
template <class R>
concept number_list = std::ranges::sized_range<const R> &&
                      std::is_arithmetic_v<std::ranges::range_value_t<const R>> &&
                      !std::same_as<std::ranges::range_value_t<const R>, char>;

/// Rows by columns: an xtensor expression, a list of rows, or a list, which is one column.
template <class M>
concept number_matrix =
    expression<M> || number_list<M> ||
    (std::ranges::sized_range<const M> && number_list<std::ranges::range_value_t<const M>>);

namespace detail {

template <number_matrix M>
std::size_t dimensions(const M& values) {
  if constexpr (expression<M>)
    return values.dimension();
  else
    return number_list<M> ? 1 : 2;
}

template <real Real, std::input_or_output_iterator From>
void convert(From from, std::size_t count, Real* to) {
  for (std::size_t i = 0; i < count; ++i, ++from) to[i] = static_cast<Real>(*from);
}

template <number_matrix M>
constexpr bool holds_floats() {
  if constexpr (expression<M>)
    return std::same_as<typename M::value_type, float>;
  else if constexpr (number_list<M>)
    return std::same_as<std::ranges::range_value_t<const M>, float>;
  else
    return holds_floats<std::ranges::range_value_t<const M>>();
}

/// The smaller type that holds the values.
template <number_matrix M>
using real_for = std::conditional_t<holds_floats<M>(), float, double>;

template <expression M>
std::array<std::size_t, 2> matrix_shape(const M& values, std::string_view what) {
  if (values.dimension() != 1 && values.dimension() != 2)
    fail(what, " must have 1 or 2 dimensions, got ", values.dimension());
  const auto columns = values.dimension() == 1 ? 1 : *(values.shape().end() - 1);
  return {static_cast<std::size_t>(*values.shape().begin()), static_cast<std::size_t>(columns)};
}

/// A copy as rows by columns. One dimension is one column.
template <real Real, number_matrix M>
xt::xtensor<Real, 2> to_matrix(const M& values, std::string_view what) {
  xt::xtensor<Real, 2> copy;
  if constexpr (expression<M>) {
    copy.resize(matrix_shape(values, what));
    convert(values.template cbegin<xt::layout_type::row_major>(), copy.size(), copy.data());
  } else if constexpr (number_list<M>) {
    copy.resize({std::ranges::size(values), 1});
    convert(std::ranges::begin(values), copy.size(), copy.data());
  } else {
    if (std::ranges::size(values) == 0) fail(what, " has no rows");
    const std::size_t width = std::ranges::size(*std::ranges::begin(values));
    copy.resize({std::ranges::size(values), width});
    std::size_t r = 0;
    for (const auto& row : values) {
      if (std::ranges::size(row) != width)
        fail(what, ", row ", r + 1, " (counted from 1) has ", std::ranges::size(row),
             " numbers, but the first has ", width);
      convert(std::ranges::begin(row), width, copy.data() + r++ * width);
    }
  }
  return copy;
}

}  // namespace detail

/// Numbers that lie row after row, copied into rows of `width`.
template <number_list R>
auto as_rows(const R& flat, std::size_t width) {
  using Real = detail::real_for<R>;
  const std::size_t count = std::ranges::size(flat);
  if (width == 0 || count % width != 0)
    detail::fail(count, " numbers do not make whole rows of ", width);
  auto rows = xt::xtensor<Real, 2>::from_shape({count / width, width});
  detail::convert(std::ranges::begin(flat), count, rows.data());
  return rows;
}

}  // namespace kbcc
