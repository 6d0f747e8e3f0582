#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

#include <kbcc/data/table.hpp>
#include <kbcc/detail/file.hpp>
#include <kbcc/io/csv.hpp>
#include <kbcc/io/fann_data.hpp>

namespace kbcc {
namespace detail {

/// FANN data starts with a line of three counts. So may a table of three columns, but its other
/// lines have three cells too, and add up to those counts only by chance.
inline bool is_fann_data(std::string_view text) {
  token_reader tokens(text);
  const auto sizes = read_fann_sizes(tokens);
  if (!sizes) return false;
  record_reader reader(without_byte_order_mark(text), ' ');
  record line;
  if (!reader.next(line) || line.cells.size() != 3) return false;
  const bool tabbed = text.substr(0, reader.position()).find('\t') != std::string_view::npos;

  std::size_t lines = 0, of_three = 0, cells = 0;
  for (; reader.next(line); ++lines) {
    of_three += line.cells.size() == 3 ? 1U : 0U;
    cells += line.cells.size();
    if (lines == 100 && of_three <= 60 && !tabbed) return true;
  }
  if (cells == sizes->patterns * (sizes->inputs + sizes->outputs)) return true;
  // Tabs may enclose blank cells, or texts with spaces.
  return !tabbed && of_three * 3 < lines * 2;
}

}  // namespace detail

/// A text table or FANN data, told apart by content.
inline table parse_table(std::string_view text, std::string_view name = "table") {
  return detail::is_fann_data(text) ? parse_fann_data(text, name) : parse_csv(text, name);
}

inline table read_table(const std::filesystem::path& path) {
  return parse_table(detail::read_file(path), path.string());
}

}  // namespace kbcc
