#pragma once

// Tables from matrices.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/matrix.hpp>
#include <kbcc/data/table.hpp>

namespace kbcc {
namespace detail {

/// An xtensor container or adaptor whose floats or doubles lie row after row.
template <class M>
concept plain_matrix = std::derived_from<M, xt::xcontainer<M>> && real<typename M::value_type> &&
                       M::static_layout == xt::layout_type::row_major;

enum class cell_storage { copied, borrowed };

template <real Value>
std::vector<column> columns_of(const Value* values, std::size_t rows, std::size_t width,
                               std::string_view what, cell_storage storage) {
  if (width == 0) fail(what, " has no columns");
  for (std::size_t i = 0; i < rows * width; ++i)
    if (!is_finite(values[i]))
      fail(what, ", row ", i / width + 1, ", column ", i % width + 1,
           " (counted from 1): expected a finite number, got NaN or infinity");
  std::vector<column> columns(width);
  if (storage == cell_storage::borrowed) {
    for (std::size_t c = 0; c < width && rows > 0; ++c)
      columns[c].numbers = {values + c, rows, width};
    return columns;
  }
  for (std::size_t first = 0; first < rows; first += rows_at_once)
    for (std::size_t c = 0; c < width; ++c)
      for (std::size_t row = first; row < std::min(first + rows_at_once, rows); ++row)
        columns[c].numbers.push_back(values[row * width + c]);
  return columns;
}

/// Only a plain matrix can be borrowed.
template <number_matrix M>
std::vector<column> columns_of(const M& values, std::string_view what, cell_storage storage) {
  if constexpr (plain_matrix<M>) {
    const auto [rows, width] = matrix_shape(values, what);
    return columns_of(values.data(), rows, width, what, storage);
  } else {
    return columns_of(to_matrix<real_for<M>>(values, what), what, cell_storage::copied);
  }
}

inline std::vector<column> columns_of(const std::vector<std::string>& labels,
                                      std::string_view /*what*/, cell_storage /*storage*/) {
  return {column_of_texts(labels)};
}

inline table numbered_table(std::vector<column> x, std::vector<column> y) {
  if (!y.empty() && x[0].numbers.size() != y[0].numbers.size())
    fail("x has ", x[0].numbers.size(), " rows, but y has ", y[0].numbers.size());
  table result(
      {.name = "the data", .has_header = false, .targets = std::max<std::size_t>(y.size(), 1)});
  for (std::vector<column>* part : {&x, &y})
    for (column& each : *part) {
      each.name = concat(result.columns() + 1);
      result.add_cells(std::move(each));
    }
  return result;
}

template <class X, class Y>
table table_of(const X& x, const Y& y, cell_storage storage) {
  return numbered_table(columns_of(x, "x", storage), columns_of(y, "y", storage));
}

/// As `make_table`, for the length of a call: it reads plain matrices where they lie.
template <class X, class Y>
table borrowed_table(const X& x, const Y& y) {
  return table_of(x, y, cell_storage::borrowed);
}

}  // namespace detail

/// A table without a header, one row a pattern. One dimension is one column.
template <number_matrix X>
table make_table(const X& x) {
  return detail::numbered_table(detail::columns_of(x, "x", detail::cell_storage::copied), {});
}

/// The columns of `x`, then those of `y`, which are the default targets.
template <number_matrix X, number_matrix Y>
table make_table(const X& x, const Y& y) {
  return detail::table_of(x, y, detail::cell_storage::copied);
}

template <number_matrix X>
table make_table(const X& x, const std::vector<std::string>& labels) {
  return detail::table_of(x, labels, detail::cell_storage::copied);
}

}  // namespace kbcc
