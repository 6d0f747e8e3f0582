#pragma once

#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include <kbcc/data/note.hpp>
#include <kbcc/data/table.hpp>

namespace kbcc::detail {

using note_list = std::vector<note>;
using index_list = std::vector<std::size_t>;

inline std::string column_label(const table& data, std::size_t column) {
  return column_label(data.name(column));
}

/// A note on `count` cells of a column, the first of which is in `row`.
[[gnu::cold]] inline note note_on(note_kind kind, const table& data, std::size_t row,
                                  std::size_t column, std::size_t count = 1) {
  return {kind, data.name(column), count, data.place(row), data.text(row, column)};
}

/// Counts a cell towards a note, which keeps the place of the first.
inline void count_cell(note& tally, const table& data, std::size_t row, std::size_t column) {
  if (tally.count++ > 0) return;
  tally.place = data.place(row);
  if (column < data.columns()) tally.example = data.text(row, column);
}

inline void add_if_counted(note_list& notes, const note& tally) {
  if (tally.count > 0) notes.push_back(tally);
}

inline void require_rows(const table& data) {
  if (data.rows() == 0)
    fail(data.origin().name, " has no rows of data",
         data.origin().header_line > 0 ? ", only a header" : "");
}

/// 0 to count - 1.
inline index_list first_indices(std::size_t count) {
  index_list all(count);
  std::iota(all.begin(), all.end(), std::size_t{0});
  return all;
}

inline index_list all_rows_of(const table& data) { return first_indices(data.rows()); }

/// "'a', 'b', 'c' and 4 more".
[[gnu::cold]] inline std::string some_of(const std::vector<std::string>& texts) {
  constexpr std::size_t most = 8;
  std::string shown;
  for (std::size_t i = 0; i < texts.size() && i < most; ++i)
    shown += (i == 0 ? "" : ", ") + in_quotes(texts[i]);
  return texts.size() > most ? concat(shown, " and ", texts.size() - most, " more") : shown;
}

}  // namespace kbcc::detail
