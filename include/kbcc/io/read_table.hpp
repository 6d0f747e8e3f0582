#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

#include <kbcc/data/table.hpp>
#include <kbcc/io/csv.hpp>
#include <kbcc/io/fann_data.hpp>

namespace kbcc {
namespace detail {

/// FANN data starts with a line of three counts. So may a table of three columns, but its other
/// lines have three cells too, and add up to those counts only by chance.
inline bool is_fann_data(text_window& window) {
  token_reader tokens = first_tokens(window);
  const auto sizes = read_fann_sizes(tokens);
  if (!sizes) return false;
  const std::size_t promised = sizes->patterns * (sizes->inputs + sizes->outputs);
  while (true) {
    record_reader reader(window.text(), ' ');
    record line;
    if (!reader.next(line) || line.cells.size() != 3) return false;
    const bool tabbed = window.text().find('\t') < reader.position();

    std::size_t lines = 0, of_three = 0, cells = 0;
    for (; reader.next(line) && (!line.cut_short || !window.can_grow()); ++lines) {
      of_three += line.cells.size() == 3 ? 1U : 0U;
      cells += line.cells.size();
      if (lines == 100 && of_three <= 60 && !tabbed) return true;
    }
    if (window.grow()) continue;
    if (window.is_last() ? cells == promised : cells <= promised) return true;
    // Tabs may enclose blank cells, or texts with spaces.
    return !tabbed && of_three * 3 < lines * 2;
  }
}

inline table any_table(text_window window) {
  return is_fann_data(window) ? fann_table(window) : csv_reader(window).read();
}

}  // namespace detail

/// A text table or FANN data, told apart by content.
inline table parse_table(std::string_view text, std::string_view name = "table") {
  return detail::any_table({text, name});
}

inline table read_table(const std::filesystem::path& path) {
  return detail::any_table(detail::text_window(path));
}

}  // namespace kbcc
