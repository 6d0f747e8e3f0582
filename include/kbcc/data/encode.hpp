#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/data/detail/target_rows.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/data/make_table.hpp>
#include <kbcc/data/table_encoder.hpp>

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
  std::vector<note> notes{};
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
void add_inputs(table_encoder& encoder, const table& data, encoded_rows<Real>& result) {
  result.data.inputs =
      encoded_matrix<Real>(data, result.rows.size(), encoder.encoding().network_inputs());
  encoder.write(result.rows, result.data.inputs.data());
  result.notes = encoder.notes();
}

/// All but `data.targets`, which for many classes is far larger than `class_of`.
template <real Real>
encoded_rows<Real> encode_without_targets(const target_rows& chosen) {
  encoded_rows<Real> result{.rows = chosen.rows, .class_of = chosen.class_of};
  table_encoder encoder(chosen.how);
  encoder.start(chosen.data, chosen.columns);
  add_inputs(encoder, chosen.data, result);
  result.notes.insert(result.notes.end(), chosen.notes.begin(), chosen.notes.end());
  result.data.weights.resize(chosen.weights.size());
  convert(chosen.weights.data(), chosen.weights.size(), result.data.weights.data());
  return result;
}

template <real Real>
encoded_rows<Real> encode_rows(const target_rows& chosen) {
  encoded_rows<Real> result = encode_without_targets<Real>(chosen);
  result.data.targets =
      encoded_matrix<Real>(chosen.data, chosen.rows.size(), chosen.how.network_outputs());
  chosen.write_targets(result.data.targets.data());
  return result;
}

}  // namespace detail

/// The network's inputs for every row of a stream's next chunk, with the notes on all so far.
template <real Real = float>
encoded_rows<Real> encode_inputs(table_encoder& encoder, const table& chunk) {
  encoded_rows<Real> result{.rows = detail::first_indices(encoder.start(chunk))};
  detail::add_inputs(encoder, chunk, result);
  return result;
}

/// The network's inputs for every row of the table. The target may be absent.
template <real Real = float>
encoded_rows<Real> encode_inputs(const encoding& how, const table& given) {
  table_encoder encoder(how);
  return encode_inputs<Real>(encoder, given);
}

/// Inputs and targets for the rows that have a target. Classes come out as 0 and 1, and a blank
/// among several targets as `no_target`. It is an error if no label is one of the classes.
template <real Real = float>
encoded_rows<Real> encode(const encoding& how, const table& given,
                          std::string_view weight_column = {}) {
  const detail::matched_table matched(how, given, true);
  detail::target_rows chosen(how, matched.data, matched.columns);
  chosen.require_a_known_class();
  chosen.weigh_by<Real>(weight_column);
  return detail::encode_rows<Real>(chosen);
}

}  // namespace kbcc
