#pragma once

// What the readers of all table formats share.

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <kbcc/data/table.hpp>
#include <kbcc/io/detail/text_window.hpp>

namespace kbcc::detail {

inline constexpr std::size_t max_columns = 100'000;

/// How much of a table is read at once.
struct batch_size {
  static constexpr std::size_t all = std::numeric_limits<std::size_t>::max();
  /// So that a piece of wide rows, or of long texts, stays small too.
  static constexpr std::size_t most_cells = std::size_t{1} << 19, most_bytes = std::size_t{1} << 22;

  std::size_t most_rows = all;

  [[nodiscard]] bool is_whole_table() const { return most_rows == all; }
  [[nodiscard]] bool is_reached(std::size_t rows, std::size_t columns, std::size_t bytes) const {
    return !is_whole_table() &&
           (rows >= most_rows || rows * columns >= most_cells || bytes >= most_bytes);
  }
};

/// Gives a text's rows in order, all at once or in pieces. Only the first piece can be empty.
class format_reader {
 public:
  virtual ~format_reader() = default;
  [[nodiscard]] virtual bool at_end() const = 0;
  virtual table read(const batch_size& size) = 0;
};

template <std::derived_from<format_reader> Reader, class... Settings>
  requires std::constructible_from<Reader, text_window&, const Settings&...>
table read_whole(byte_source source, const Settings&... settings) {
  text_window window(std::move(source));
  return Reader(window, settings...).read({});
}

/// Decimal digits alone.
inline std::optional<std::size_t> whole_number_in(std::string_view text) {
  std::size_t value = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc{} || end != text.data() + text.size()) return {};
  return value;
}

inline void check_size(std::string_view name, std::size_t rows, std::size_t columns) {
  if (columns > max_columns) fail(name, " has more than the limit of ", max_columns, " columns");
  if (rows * columns > max_cells) fail(name, " has more than the limit of ", max_cells, " cells");
}

/// A repeated "x" becomes "x (2)".
inline void make_distinct(std::vector<std::string>& names, std::vector<note>& notes) {
  std::unordered_map<std::string, std::size_t> uses;
  for (std::size_t c = 0; c < names.size(); ++c) {
    const std::string given = names[c];
    while (!uses.try_emplace(names[c], 1).second)
      names[c] = concat(given, " (", ++uses[given], ")");
    if (names[c] != given)
      notes.push_back(
          {.kind = note_kind::repeated_name, .column = names[c], .count = c + 1, .example = given});
  }
}

/// Counts a line in the note of its kind, which it starts if there is none.
inline void count_line(std::vector<note>& notes, note_kind kind, std::size_t line) {
  // From the back, since many notes on columns may come first.
  const auto said = std::find_if(notes.rbegin(), notes.rend(),
                                 [&](const note& each) { return each.kind == kind; });
  if (said == notes.rend())
    notes.push_back({.kind = kind, .count = 1, .place = concat("line ", line)});
  else
    ++said->count;
}

}  // namespace kbcc::detail
