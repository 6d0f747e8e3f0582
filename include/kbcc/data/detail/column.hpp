#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <kbcc/data/detail/cell_text.hpp>
#include <kbcc/data/detail/column_numbers.hpp>

namespace kbcc {

enum class cell_kind { number, text, missing };

namespace detail {

/// A table's column. Each distinct text is stored once, and a plain number has none.
struct column {
  struct word {
    std::string text;
    cell_kind kind;
  };

  std::string name{};
  column_numbers numbers{};            // one a row; 0 where the cell is no number
  std::vector<std::uint32_t> codes{};  // 1 + the index in `words`, or 0; ends at the last word
  std::vector<word> words{};
  std::size_t one_of = 0;  // n, when the file declares the classes 1 to n
  std::string doubt{};     // why the numbers cannot be trusted; an error once they are used
  bool nominal = false;    // the file declares it to be categories, whatever its cells look like

  [[nodiscard]] std::uint32_t code(std::size_t row) const {
    return row < codes.size() ? codes[row] : 0;
  }
  [[nodiscard]] cell_kind kind(std::size_t row) const {
    return code(row) == 0 ? cell_kind::number : words[code(row) - 1].kind;
  }
  [[nodiscard]] std::string text(std::size_t row) const {
    return code(row) == 0 ? number_text(numbers[row]) : words[code(row) - 1].text;
  }
  void truncate(std::size_t rows) {
    numbers.truncate(rows);
    if (codes.size() > rows) codes.resize(rows);
  }
};

struct column_builder {
  column cells{};
  std::unordered_map<std::string, std::uint32_t> code_of{};

  void add_number(double value) { cells.numbers.push_back(value); }

  /// Keeps the spelling, even of a number, so that the label "007" stays "007".
  void add_text(std::string_view text) {
    const auto number = plain_number(text);
    const auto [entry, is_new] =
        code_of.try_emplace(std::string(text), static_cast<std::uint32_t>(code_of.size() + 1));
    if (is_new) {
      const cell_kind other = is_missing_mark(text) ? cell_kind::missing : cell_kind::text;
      cells.words.push_back({entry->first, number ? cell_kind::number : other});
    }
    cells.codes.resize(cells.numbers.size());
    cells.codes.push_back(entry->second);
    add_number(number.value_or(0));
  }
};

inline column column_of_texts(const std::vector<std::string>& texts) {
  column_builder builder;
  for (const std::string& text : texts) builder.add_text(trim(text));
  return std::move(builder.cells);
}

}  // namespace detail
}  // namespace kbcc
