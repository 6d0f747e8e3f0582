#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/data/detail/lookup.hpp>
#include <kbcc/data/detail/match_columns.hpp>
#include <kbcc/data/detail/notes.hpp>
#include <kbcc/data/encode_row.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/data/table.hpp>

namespace kbcc {

template <real Real>
struct encoded_rows {
  dataset<Real> data{};
  std::vector<std::size_t> rows{};  // the table's row for each; see align_header
  /// Each row's index in `classes`, or classes.size() for a label that the encoding lacks, whose
  /// targets are all 0. Empty for regression and from encode_inputs.
  std::vector<std::size_t> class_of{};
  std::vector<std::string> notes{};
};

namespace detail {

inline constexpr std::size_t max_encoded_values = std::size_t{1} << 31;
inline constexpr std::size_t missing_label = not_found - 1;

/// Each row's index among `labels`, or missing_label, or not_found.
inline index_list label_indices(const column& cells, const index_list& rows,
                                const std::vector<std::string>& labels, std::size_t letter = 0) {
  const lookup find(labels, fold_label);
  const auto index_of = [&](std::size_t row) {
    const std::string text = cells.text(row);
    if (cells.kind(row) == cell_kind::missing)
      return find.exactly(text) == not_found || letter > 0 ? missing_label : find.exactly(text);
    if (letter == 0) return find(text);
    return letter <= text.size() ? find(text.substr(letter - 1, 1)) : not_found;
  };
  constexpr std::size_t unasked = not_found - 2;
  index_list of_word(cells.words.size() + 1, unasked), indices(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t code = cells.code(rows[i]);
    if (code == 0 || of_word[code] == unasked) of_word[code] = index_of(rows[i]);
    indices[i] = of_word[code];
  }
  return indices;
}

inline void note_unseen(note_list& notes, const table& data, std::size_t column,
                        const index_list& rows, const index_list& indices, std::string_view what,
                        std::string_view outcome) {
  std::size_t count = 0, first = 0;
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (indices[i] == not_found && count++ == 0) first = rows[i];
  if (count == 0) return;
  notes.push_back(concat("Unseen ", what, " in ", count_of(count, "row"), " of ",
                         column_label(data, column), ", ", outcome, ": ",
                         in_quotes(data.text(first, column)), " on ", data.place(first),
                         count > 1 ? " is the first." : "."));
}

template <real Real>
void encode_cell(const table& data, std::size_t row, std::size_t column, const scaling& scale,
                 Real* out, const input_column* input = nullptr) {
  const double value = data.number(row, column);
  if (!encode_number(scale, input ? drawn_in(*input, value) : value, out))
    fail(data.place(row, column), ": ", value, " is too large for this model");
}

/// Writes one input for all rows, `stride` values apart.
template <real Real>
void encode_input(const input_column& input, const table& data, std::size_t c,
                  const index_list& rows, Real* out, std::size_t stride, note_list& notes) {
  const auto fill = [&](std::size_t i) {
    for (std::size_t k = 0; k < input.width(); ++k)
      out[i * stride + k] = k < input.fill.size() ? static_cast<Real>(input.fill[k]) : Real{0};
  };
  if (c >= data.columns()) {
    for (std::size_t i = 0; i < rows.size(); ++i) fill(i);
    notes.push_back(concat("Filled the blank column ", c + 1, " from the training rows."));
    return;
  }
  const column& cells = data.cells(c);
  std::size_t filled = 0;
  if (input.categories.empty()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (cells.kind(rows[i]) != cell_kind::missing) {
        encode_cell(data, rows[i], c, input.scale, out + i * stride, &input);
      } else {
        fill(i);
        ++filled;
      }
    }
  } else {
    const index_list indices = label_indices(cells, rows, input.categories, input.letter);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (indices[i] < input.width())
        encode_category(indices[i], input.width(), out + i * stride);
      else
        fill(i);
      if (indices[i] == missing_label) ++filled;
    }
    note_unseen(notes, data, c, rows, indices,
                input.letter == 0 ? "category" : concat("letter ", input.letter),
                "taken as missing");
  }
  if (input.letter <= 1) note_filled(notes, data, c, filled);
}

template <real Real>
xt::xtensor<Real, 2> encoded_matrix(const table& data, std::size_t rows, std::size_t columns) {
  if (rows * columns > max_encoded_values)
    fail(data.origin().name, " gives ", rows, " rows of ", columns,
         " numbers, more than the limit of ", max_encoded_values, " in all");
  return xt::xtensor<Real, 2>::from_shape({rows, columns});
}

template <real Real>
void encode_all_inputs(const encoding& how, const table& data, const index_list& columns,
                       encoded_rows<Real>& result) {
  const std::size_t width = how.network_inputs();
  result.data.inputs = encoded_matrix<Real>(data, result.rows.size(), width);
  const index_list& rows = result.rows;
  // Columns of nothing but numbers need no notes, so they can go a few rows at a time.
  for (std::size_t first = 0; first < rows.size(); first += rows_at_once) {
    Real* out = result.data.inputs.data();
    for (std::size_t i = 0; i < how.inputs.size(); out += how.inputs[i++].width()) {
      const input_column& input = how.inputs[i];
      const std::size_t c = columns[i];
      if (c >= data.columns() || !input.categories.empty() || !data.cells(c).codes.empty() ||
          !data.cells(c).doubt.empty()) {
        if (first == 0) encode_input(input, data, c, rows, out, width, result.notes);
        continue;
      }
      const double* const numbers = data.cells(c).numbers.data();
      for (std::size_t r = first; r < std::min(first + rows_at_once, rows.size()); ++r)
        if (!encode_number(input.scale, drawn_in(input, numbers[rows[r]]), out + r * width))
          encode_cell(data, rows[r], c, input.scale, out + r * width, &input);  // names the cell
    }
  }
}

template <real Real>
void encode_targets(const encoding& how, const table& data, const index_list& columns,
                    encoded_rows<Real>& result) {
  const index_list& rows = result.rows;
  const std::size_t width = how.network_outputs(), classes = how.classes.size();
  result.data.targets = encoded_matrix<Real>(data, rows.size(), width);
  Real* const out = result.data.targets.data();
  if (classes == 0) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      for (std::size_t k = 0; k < width; ++k)
        encode_cell(data, rows[i], columns[k], how.targets[k].scale, out + i * width + k);
    return;
  }
  result.class_of = label_indices(data.cells(columns[0]), rows, how.classes);
  note_unseen(result.notes, data, columns[0], rows, result.class_of, "class",
              "which the model cannot predict");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::size_t& index = result.class_of[i];
    if (width == 1)
      out[i] = index == 1 ? Real{1} : Real{0};
    else
      encode_category(index, width, out + i * width);
    if (index > classes) index = classes;
  }
}

template <real Real>
std::vector<Real> row_weights(const table& data, std::size_t column, const index_list& rows) {
  std::vector<Real> weights(rows.size());
  bool any = false;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    encode_cell(data, rows[i], column, {}, &weights[i]);
    if (weights[i] < 0) fail(data.place(rows[i], column), ": a weight cannot be negative");
    any |= weights[i] > 0;
  }
  if (!any) fail(data.origin().name, ": every weight in ", column_label(data, column), " is 0");
  return weights;
}

/// `columns` is the table's column for each input, and then for each target.
template <real Real>
encoded_rows<Real> encode_columns(const encoding& how, const table& data, const index_list& columns,
                                  std::string_view weight_column) {
  const index_list targets(columns.begin() + std::ssize(how.inputs), columns.end());
  for (const std::size_t c : targets)
    if (c >= data.columns())
      fail(data.origin().name, ": no row has a value for the target, column ", c + 1);
  bool na_is_label = false;
  for (const std::string& label : how.classes) na_is_label |= label == "NA";

  encoded_rows<Real> result{.notes = data.origin().notes};
  result.rows = rows_with_targets(data, targets, na_is_label, result.notes);
  encode_all_inputs(how, data, columns, result);
  encode_targets(how, data, targets, result);
  if (!weight_column.empty())
    result.data.weights = row_weights<Real>(data, data.find(weight_column), result.rows);
  return result;
}

}  // namespace detail

/// The table with its first line as header or as data, as the encoding's names and categories
/// show it to be. encode and encode_inputs do this themselves, and their `rows` count the rows of
/// the aligned table; call it first to look those rows up.
inline table align_header(const encoding& how, table data) {
  if (auto corrected = detail::with_header_corrected(how, data)) return std::move(*corrected);
  return data;
}

/// The network's inputs for every row of the table. The target may be absent.
template <real Real = float>
encoded_rows<Real> encode_inputs(const encoding& how, const table& given) {
  const auto corrected = detail::with_header_corrected(how, given);
  const table& data = corrected ? *corrected : given;
  detail::require_rows(data);
  encoded_rows<Real> result{.rows = detail::index_list(data.rows()), .notes = data.origin().notes};
  for (std::size_t row = 0; row < data.rows(); ++row) result.rows[row] = row;
  detail::encode_all_inputs(how, data, detail::match_columns(how, data, false), result);
  return result;
}

/// Inputs and targets for the rows that have a target. Classes come out as 0 and 1.
template <real Real = float>
encoded_rows<Real> encode(const encoding& how, const table& given,
                          std::string_view weight_column = {}) {
  const auto corrected = detail::with_header_corrected(how, given);
  const table& data = corrected ? *corrected : given;
  detail::require_rows(data);
  if (how.targets.empty()) detail::fail("the encoding has no target");
  return detail::encode_columns<Real>(how, data, detail::match_columns(how, data, true),
                                      weight_column);
}

}  // namespace kbcc
