#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/data/table.hpp>

// What infer_encoding and encode both say, in the same words, so that a caller can drop repeats.
namespace kbcc::detail {

using note_list = std::vector<std::string>;
using index_list = std::vector<std::size_t>;

inline note_list notes_of(const table& data) {
  return {data.origin().notes.begin(), data.origin().notes.end()};
}

inline std::string column_label(const table& data, std::size_t column) {
  return "column " + (data.has_header() ? in_quotes(data.name(column)) : concat(column + 1));
}

inline void note_filled(note_list& notes, const table& data, std::size_t column,
                        std::size_t count) {
  if (count == 0) return;
  notes.push_back(concat("Filled ", count_of(count, "missing cell"), " in ",
                         column_label(data, column), " from the training rows."));
}

inline void require_rows(const table& data) {
  if (data.rows() == 0)
    fail(data.origin().name, " has no rows of data",
         data.origin().header_line > 0 ? ", only a header" : "");
}

inline index_list all_rows_of(const table& data) {
  index_list rows(data.rows());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = row;
  return rows;
}

/// The rows that have every target. `na_is_label` keeps those whose target is spelled NA.
inline index_list rows_with_targets(const table& data, const index_list& targets, bool na_is_label,
                                    note_list& notes) {
  index_list rows;
  std::size_t first_lost = 0;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    bool whole = true;
    for (const std::size_t c : targets)
      if (data.kind(row, c) == cell_kind::missing && !(na_is_label && data.text(row, c) == "NA"))
        whole = false;
    if (whole)
      rows.push_back(row);
    else if (rows.size() == row)
      first_lost = row;
  }
  if (rows.empty())
    fail(data.origin().name, ": no row has a value for the target, ",
         column_label(data, targets.front()), targets.size() > 1 ? " and the others" : "");
  if (const std::size_t lost = data.rows() - rows.size(); lost > 0)
    notes.push_back(concat("Left out ", count_of(lost, "row"), " without a target (",
                           lost > 1 ? "the first is " : "", data.place(first_lost), ")."));
  return rows;
}

}  // namespace kbcc::detail
