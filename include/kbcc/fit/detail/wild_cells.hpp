#pragma once

// One mistyped number, such as 9999 among ones, would set its column's scale and flatten the rest.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <kbcc/data/encode.hpp>
#include <kbcc/data/infer_encoding.hpp>

namespace kbcc::detail {

struct wild_cell {
  std::size_t row;
  scaling others;
};

/// The one number of a column that lies over 20 times the others' range beyond them. Several such
/// are no slip but part of the data, and new rows will have them too.
inline std::optional<wild_cell> find_wild_cell(const table& data, std::size_t column) {
  const auto& cells = data.cells(column);
  std::vector<double> values;
  values.reserve(data.rows());
  for (std::size_t r = 0; r < data.rows(); ++r)
    if (cells.kind(r) == cell_kind::number) values.push_back(cells.numbers[r]);
  if (values.size() < 30) return std::nullopt;
  const auto [low, high] = std::ranges::minmax(values);
  const double middle = low / 2 + high / 2;
  const auto above = std::ranges::count_if(values, [&](double value) { return value > middle; });
  if (above != 1 && above != std::ssize(values) - 1) return std::nullopt;
  const double wild = above == 1 ? high : low;
  std::erase(values, wild);
  const auto [least, most] = std::ranges::minmax(values);
  const double gap = above == 1 ? wild - most : least - wild;
  // Still farther out, the row could not be put to the model at all.
  if (gap <= 20 * (most - least) || gap > 1e15 * (most - least)) return std::nullopt;
  std::size_t row = 0;
  while (cells.kind(row) != cell_kind::number || cells.numbers[row] != wild) ++row;
  return wild_cell{row, standard_scaling(values)};
}

/// Scales each column without its wild cell, and returns those cells' rows. A row of a rare class
/// stays, since the cell may be what marks the class.
inline index_list set_aside_wild_cells(const table& data, inferred_encoding& inferred) {
  inferred_encoding tamed = inferred;
  encoding& how = tamed.encoding;
  const index_list columns = own_columns(how);
  const auto of_rare_class = [&](std::size_t row) {
    std::size_t alike = 0;
    for (std::size_t r = 0; r < data.rows() && alike < 10; ++r)
      if (data.text(r, columns.back()) == data.text(row, columns.back())) ++alike;
    return alike < 10;
  };
  index_list rows;
  const auto inspect = [&](std::size_t column, scaling& scale) {
    const std::optional<wild_cell> wild = find_wild_cell(data, column);
    if (!wild || (!how.classes.empty() && of_rare_class(wild->row))) return;
    scale = wild->others;
    rows.push_back(wild->row);
    tamed.notes.push_back(concat("Did not train on ", data.place(wild->row), ": its ",
                                 data.text(wild->row, column), " lies far beyond the rest of ",
                                 column_label(data, column),
                                 ". Scores of the whole table still count it."));
  };
  for (std::size_t i = 0; i < how.inputs.size(); ++i)
    if (how.inputs[i].categories.empty()) inspect(columns[i], how.inputs[i].scale);
  for (std::size_t o = 0; o < how.targets.size() && how.classes.empty(); ++o)
    inspect(columns[how.inputs.size() + o], how.targets[o].scale);
  // In a wide and sparse table such cells are the rule.
  if (rows.size() > 1 + data.rows() / 50) return {};
  inferred = std::move(tamed);
  return rows;
}

}  // namespace kbcc::detail
