#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/typed_number.hpp>
#include <kbcc/io/detail/records.hpp>

namespace kbcc::detail {

/// Those that are tried. '\n' leaves a line whole.
inline constexpr std::array<char, 6> usual_separators{'\t', ';', ',', '|', ' ', '\n'};

/// The first records of a text, split at one separator.
struct text_sample {
  static constexpr std::size_t most_records = 200, fewest_records = 30, enough_bytes = 65536;

  char separator;
  record_reader reader;
  std::vector<record> records;  // without those that are all blank
  std::size_t width = 1;        // the commonest number of cells, above 1 where possible
  std::size_t needed = 1;       // the same, without trailing separators
  std::size_t agreeing = 0;     // records of that width
  std::size_t numbers = 0;      // numbers in those records
  bool is_final = true;         // more text could not change the sample

  text_sample(std::string_view text, char split_at) : separator(split_at), reader(text, split_at) {
    std::map<std::size_t, std::size_t> widths;
    for (record next; records.size() < most_records &&
                      (records.size() < fewest_records || reader.position() < enough_bytes) &&
                      reader.next(next);) {
      is_final = is_final && !next.cut_short;
      if (next.used() == 0 || next.is_fence()) continue;
      records.push_back(next);
      const std::size_t cells = next.cells.size();
      if (cells == 1 || (next.starts_with_hash() && !widths.contains(cells))) continue;
      ++widths[cells];
      // Of two equally common widths the later wins, since titles come first.
      if (widths[cells] > agreeing ||
          (widths[cells] == agreeing && (cells > width || separator == ' '))) {
        agreeing = widths[cells];
        width = cells;
      }
    }
    is_final = is_final && reader.position() < text.size();
    for (const record& line : records) {
      if (line.cells.size() != width) continue;
      needed = std::max(needed, line.used());
      for (const std::string_view cell : line.cells) numbers += read_typed_number(cell) ? 1U : 0U;
    }
  }

  [[nodiscard]] bool fits(const record& line) const {
    return line.cells.size() >= needed && line.used() <= width;
  }

  /// False for a table of one column, a few of whose cells happen to hold the separator.
  [[nodiscard]] bool splits() const {
    std::size_t unsplit = 0;
    bool started = false;
    for (const record& line : records) {
      started |= line.cells.size() > 1 || read_typed_number(line.cells[0]);
      if (started && line.cells.size() == 1 && !line.starts_with_hash()) ++unsplit;
    }
    return agreeing > unsplit;
  }

  /// Whether a cell that is not a number holds `c`.
  [[nodiscard]] bool has_text_with(char c) const {
    for (const record& line : records)
      for (const std::string_view cell : line.cells)
        if (cell.find(c) != std::string_view::npos && !read_typed_number(cell)) return true;
    return false;
  }
};

/// Whether a cell holds two numbers with only spaces between them.
inline bool holds_several_numbers(std::string_view cell) {
  record words;
  record_reader reader(cell, ' ');
  if (read_typed_number(cell) || !reader.next(words)) return false;
  return std::ranges::adjacent_find(words.cells, [](std::string_view a, std::string_view b) {
           return read_typed_number(a) && read_typed_number(b);
         }) != words.cells.end();
}

/// Between tabs a cell may hold spaces, as "Car 5" does. But "20.1   4   104.9" is three cells.
inline bool spaces_separate_too(const text_sample& tabbed) {
  const auto joined = std::ranges::count_if(tabbed.records, [](const record& line) {
    return std::ranges::any_of(line.cells, holds_several_numbers);
  });
  return joined * 2 > std::ssize(tabbed.records);
}

/// "x", "1,5", "2,25": one name above numbers with decimal commas.
inline bool is_column_of_decimal_commas(const text_sample& lines) {
  const std::string_view name = lines.records[0].cells[0];
  if (name.find_first_of(", ") != std::string_view::npos || read_typed_number(name)) return false;
  return lines.numbers + 1 == lines.records.size();
}

/// The separator that splits most lines alike and lays bare most numbers; '\n' for one column.
inline char find_separator(std::string_view text) {
  if (text.size() > 5 && text.starts_with("sep=") && is_line_end(text[5])) return text[4];
  char best = '\n';
  std::size_t agreeing = 0, numbers = 0;
  for (const char separator : {'\t', ';', ',', '|'}) {
    const text_sample sample(text, separator);
    if (!sample.splits() || sample.agreeing + sample.numbers <= agreeing + numbers) continue;
    best = separator;
    agreeing = sample.agreeing;
    numbers = sample.numbers;
  }
  if (best == ',' && is_column_of_decimal_commas(text_sample(text, '\n'))) return '\n';
  // Spaces also pad cells and stand inside texts, so they need stronger evidence.
  const text_sample spaced(text, ' ');
  if (!spaced.splits()) return best;
  if (spaced.agreeing > 2 * agreeing && spaced.numbers >= numbers)
    return spaced.numbers > 0 || spaced.agreeing == spaced.records.size() ? ' ' : best;
  if (spaced.agreeing < agreeing || spaced.numbers <= numbers) return best;
  if (best == '\t') return spaces_separate_too(text_sample(text, best)) ? ' ' : best;
  return spaced.has_text_with(best) ? best : ' ';
}

/// Whether a text's start is long enough to show what all of it would.
inline bool shows_the_form(std::string_view start, std::optional<char> given) {
  if (given) return text_sample(start, *given).is_final;
  for (const char separator : usual_separators)
    if (!text_sample(start, separator).is_final) return false;
  return text_sample(start, find_separator(start)).is_final;
}

}  // namespace kbcc::detail
