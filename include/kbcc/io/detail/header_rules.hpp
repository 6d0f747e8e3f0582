#pragma once

// Whether a line names the columns, where neither the user nor a model says. docs/files.md states
// these rules.

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <kbcc/io/detail/column_shapes.hpp>

namespace kbcc::detail {

/// Rising in even steps, or many and in order.
inline bool is_series(const std::vector<double>& values) {
  constexpr std::size_t many = 8;
  bool even = values.size() >= 2, ordered = values.size() >= many;
  for (std::size_t k = 1; k < values.size(); ++k) {
    const double step = values[k] - values[k - 1], first = values[1] - values[0];
    even = even && step == first && step > 0;
    ordered = ordered && step * first > 0;
  }
  return even || ordered;
}

/// Whether a line's numbers are names, as years, wavelengths or 0, 1, 2 may be.
inline bool numbers_are_names(const line_evidence& line, const line_evidence& next) {
  constexpr std::size_t long_series = 6;
  const std::vector<double>& values = line.numbers;
  const bool unlike = line.unlike * 4 >= values.size() * 3;
  const bool years = unlike && values.front() >= 1900 && values.back() <= 2100;
  if (!is_series(values)) return years && values.size() == 1 && line.names > 0;
  if (years || (unlike && values.front() == 0 && values.size() >= 3)) return true;
  return line.names > 0 || (values.size() >= long_series && !is_series(next.numbers));
}

inline bool has_numbers_or_figures(const record& line) {
  return std::ranges::any_of(line.cells, [](std::string_view cell) {
    return shape_of(cell) == cell_shape::number || shape_of(cell) == cell_shape::figure;
  });
}

inline bool looks_like_header(const text_sample& sample, const column_shapes& shapes,
                              std::size_t i) {
  const line_evidence line = shapes.compare(i);
  if (line.names > line.numbers.size() + line.repeated) return true;
  if (line.missing > 0) return false;
  if (!line.numbers.empty())
    return line.repeated == 0 && i + 1 < sample.records.size() &&
           numbers_are_names(line, shapes.compare(i + 1));
  if (line.figures > 0) return line.figures > 1;  // "1st", "2nd"; one alone may be a slip
  return line.names == 0 && line.labels > 0 && line.repeated <= line.novel &&
         !has_numbers_or_figures(sample.records[i]);
}

/// R names every column but that of its row names, which all differ, and quotes them by default.
inline bool lacks_row_name(const text_sample& sample, const column_shapes& shapes, std::size_t i) {
  constexpr std::size_t fewest_unquoted = 3;
  const record& line = sample.records[i];
  bool quoted = line.starts_quoted;
  if (line.cells.size() + 1 != sample.needed || line.starts_with_hash()) return false;
  if (!quoted && has_numbers_or_figures(line)) return false;
  std::unordered_set<std::string_view> row_names;
  for (const record& row : std::span(sample.records).subspan(i + 1)) {
    if (!sample.fits(row) || !row_names.insert(row.cells[0]).second) return false;
    quoted = quoted && row.starts_quoted;
    const auto number = read_typed_number(row.cells[0]);
    if (!quoted && number && !is_whole(number->value)) return false;
  }
  if (quoted) return !row_names.empty();
  return row_names.size() >= fewest_unquoted && sample.needed > 2 &&
         !looks_like_header(sample, shapes, i + 1);
}

/// NumPy writes its header as a comment.
inline record without_hash(record line, char separator) {
  if (!line.starts_with_hash()) return line;
  line.cells[0] = trim(line.cells[0].substr(1));
  if (separator == ' ' && line.cells[0].empty() && line.cells.size() > 1)
    line.cells.erase(line.cells.begin());
  return line;
}

}  // namespace kbcc::detail
