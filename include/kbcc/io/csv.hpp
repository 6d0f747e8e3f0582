#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

#include <kbcc/io/detail/csv_reader.hpp>

namespace kbcc {
namespace detail {

/// Text that starts with = or @ is a formula. After + or -, a spreadsheet needs punctuation to call
/// anything: "+ve" and "-10 to -5" can at worst show as an error.
inline bool could_be_formula(std::string_view text) {
  if (text.size() < 2 || text.find_first_of("=+-@\r\n") != 0 || plain_number(text)) return false;
  return text.find_first_of("+-") != 0 || std::ranges::any_of(text, [](char c) {
           return is_ascii(c) && !is_letter(c) && !is_digit(c) &&
                  std::string_view(" +-._/%").find(c) == std::string_view::npos;
         });
}

}  // namespace detail

/// Reads a table as people save it; docs/files.md lists the forms.
inline table read_csv(const std::filesystem::path& path, const read_options& options = {}) {
  return detail::read_whole<detail::csv_reader>(byte_source::of_file(path), options);
}

/// `name` is for messages.
inline table parse_csv(std::string_view text, std::string_view name = "table",
                       const read_options& options = {}) {
  return detail::read_whole<detail::csv_reader>(byte_source::of_text(text, name), options);
}

/// A cell for a comma-separated file. Text that a spreadsheet could run as a formula gets an
/// apostrophe before it.
inline std::string csv_cell(std::string_view text) {
  const std::string_view core = detail::trim(text);
  std::string cell = detail::could_be_formula(core) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  const bool needs_quotes = core != text || text.starts_with('\'') ||
                            text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  return needs_quotes ? '"' + cell + '"' : cell;
}

}  // namespace kbcc
