#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/data/detail/match_columns.hpp>
#include <kbcc/data/detail/target_rows.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/data/make_table.hpp>

namespace kbcc {

template <real Real>
struct encoded_rows {
  dataset<Real> data{};
  /// The table's row for each. Where the encoding's names or categories show that the reader took
  /// a header for a row, or a row for a header, they are counted as if it had not.
  std::vector<std::size_t> rows{};
  /// Each row's index in `classes`, or classes.size() for a label that the encoding lacks, whose
  /// targets are all 0. Empty for regression and from encode_inputs.
  std::vector<std::size_t> class_of{};
  std::vector<std::string> notes{};
};

namespace detail {

template <real Real>
xt::xtensor<Real, 2> encoded_matrix(const table& data, std::size_t rows, std::size_t columns) {
  if (rows * columns > max_cells)
    fail(data.origin().name, " gives ", rows, " rows of ", columns,
         " numbers, more than the limit of ", max_cells, " in all");
  return xt::xtensor<Real, 2>::from_shape({rows, columns});
}

template <real Real>
void add_inputs(const encoding& how, const table& data, const index_list& columns,
                encoded_rows<Real>& result) {
  result.data.inputs = encoded_matrix<Real>(data, result.rows.size(), how.network_inputs());
  input_encoder encoder(how, data, columns);
  encoder.write(result.rows, result.data.inputs.data());
  encoder.add_notes(result.notes);
}

template <real Real>
encoded_rows<Real> encode_rows(const target_rows& chosen) {
  encoded_rows<Real> result{
      .rows = chosen.rows, .class_of = chosen.class_of, .notes = chosen.notes};
  add_inputs(chosen.how, chosen.data, chosen.columns, result);
  result.data.targets =
      encoded_matrix<Real>(chosen.data, chosen.rows.size(), chosen.how.network_outputs());
  chosen.write_targets(result.data.targets.data());
  result.data.weights.resize(chosen.weights.size());
  convert(chosen.weights.data(), chosen.weights.size(), result.data.weights.data());
  return result;
}

}  // namespace detail

/// The network's inputs for every row of the table. The target may be absent.
template <real Real = float>
encoded_rows<Real> encode_inputs(const encoding& how, const table& given) {
  const detail::matched_table matched(how, given, false);
  encoded_rows<Real> result{.rows = detail::all_rows_of(matched.data),
                            .notes = detail::notes_of(matched.data)};
  detail::add_inputs(how, matched.data, matched.columns, result);
  return result;
}

/// Inputs and targets for the rows that have a target. Classes come out as 0 and 1.
template <real Real = float>
encoded_rows<Real> encode(const encoding& how, const table& given,
                          std::string_view weight_column = {}) {
  const detail::matched_table matched(how, given, true);
  detail::target_rows chosen(how, matched.data, matched.columns);
  chosen.weigh_by<Real>(weight_column);
  return detail::encode_rows<Real>(chosen);
}

}  // namespace kbcc
