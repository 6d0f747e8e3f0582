#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <kbcc/io/read_table.hpp>

namespace support {

/// The rows as "/cell|cell/...", with "_" for a missing cell.
inline std::string shown_rows(const kbcc::table& data) {
  std::string result;
  for (std::size_t row = 0; row < data.rows(); ++row)
    for (std::size_t c = 0; c < data.columns(); ++c)
      result += (c > 0 ? "|" : "/") +
                (data.kind(row, c) == kbcc::cell_kind::missing ? "_" : data.text(row, c));
  return result;
}

/// The table as "name|name/cell|cell/...".
inline std::string shown(const kbcc::table& data) {
  std::string names;
  for (std::size_t c = 0; c < data.columns(); ++c) names += (c > 0 ? "|" : "") + data.name(c);
  return names + shown_rows(data);
}

inline std::string shown(std::string_view text, const kbcc::read_options& options = {}) {
  return shown(kbcc::parse_table(text, "table", options));
}

inline bool has_note(const kbcc::table& data, kbcc::note_kind kind) {
  return std::ranges::count(data.origin().notes, kind, &kbcc::note::kind) > 0;
}

/// As parse_table, through a window that moves so many bytes at a time.
inline kbcc::table read_in_steps(std::string_view text, std::size_t bytes) {
  kbcc::detail::text_window window(kbcc::byte_source::of_text(text), bytes);
  return kbcc::detail::reader_for(window, {}, nullptr)->read({});
}

}  // namespace support
