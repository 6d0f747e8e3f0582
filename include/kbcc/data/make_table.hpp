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

/// What goes with `x`: columns of numbers, or a label for each row.
template <class Y>
concept targets = number_matrix<Y> || std::same_as<Y, std::vector<std::string>>;

namespace detail {

/// An xtensor container or adaptor whose floats or doubles lie row after row.
template <class M>
concept plain_matrix = std::derived_from<M, xt::xcontainer<M>> && real<typename M::value_type> &&
                       M::static_layout == xt::layout_type::row_major;

enum class cell_storage { copied, borrowed };

template <cell_storage Storage, real Value>
std::vector<column> columns_of(const Value* values, std::size_t rows, std::size_t width,
                               std::string_view what) {
  if (width == 0) fail(what, " has no columns");
  for (std::size_t i = 0; i < rows * width; ++i)
    if (!is_finite(values[i]))
      fail(what, ", row ", i / width + 1, ", column ", i % width + 1,
           " (counted from 1): expected a finite number, got NaN or infinity");
  std::vector<column> columns(width);
  if constexpr (Storage == cell_storage::borrowed) {
    for (std::size_t c = 0; c < width && rows > 0; ++c)
      columns[c].numbers = {values + c, rows, width};
  } else {
    for (std::size_t first = 0; first < rows; first += rows_at_once)
      for (std::size_t c = 0; c < width; ++c)
        for (std::size_t row = first; row < std::min(first + rows_at_once, rows); ++row)
          columns[c].numbers.push_back(values[row * width + c]);
  }
  return columns;
}

/// Only a plain matrix can be borrowed.
template <cell_storage Storage, number_matrix M>
std::vector<column> columns_of(const M& values, std::string_view what) {
  if constexpr (plain_matrix<M>) {
    const auto [rows, width] = matrix_shape(values, what);
    return columns_of<Storage>(values.data(), rows, width, what);
  } else {
    return columns_of<cell_storage::copied>(to_matrix<real_for<M>>(values, what), what);
  }
}

template <cell_storage Storage>
std::vector<column> columns_of(const std::vector<std::string>& labels, std::string_view /*what*/) {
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

template <cell_storage Storage, number_matrix X, targets Y>
table table_of(const X& x, const Y& y) {
  return numbered_table(columns_of<Storage>(x, "x"), columns_of<Storage>(y, "y"));
}

/// As `make_table`, for the length of a call: it reads plain matrices where they lie.
template <number_matrix X, targets Y>
table borrowed_table(const X& x, const Y& y) {
  return table_of<cell_storage::borrowed>(x, y);
}

}  // namespace detail

/// A table without a header, one row a pattern. One dimension is one column.
template <number_matrix X>
table make_table(const X& x) {
  return detail::numbered_table(detail::columns_of<detail::cell_storage::copied>(x, "x"), {});
}

/// The columns of `x`, then those of `y`, which are the default targets.
template <number_matrix X, targets Y = std::vector<std::string>>
table make_table(const X& x, const Y& y) {
  return detail::table_of<detail::cell_storage::copied>(x, y);
}

}  // namespace kbcc
