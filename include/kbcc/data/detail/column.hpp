#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/detail/cell_text.hpp>
#include <kbcc/data/detail/column_numbers.hpp>
#include <kbcc/data/detail/text_index.hpp>
#include <kbcc/data/encoding.hpp>

namespace kbcc {

enum class cell_kind { number, text, missing };

namespace detail {

/// A bit for each row. Unlike std::vector<bool>, it is quick to extend.
struct row_set {
  std::vector<std::uint64_t> words{};

  void add(std::size_t row) {
    if (row / 64 >= words.size()) words.resize(row / 64 + 1);
    words[row / 64] |= std::uint64_t{1} << row % 64;
  }
  [[nodiscard]] bool has(std::size_t row) const {
    return row / 64 < words.size() && (words[row / 64] >> row % 64 & 1U) != 0;
  }
};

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
  std::size_t one_of = 0;    // n, when the file declares the classes 1 to n
  interval one_of_values{};  // and the two values that their outputs took
  bool nominal = false;      // the file declares it to be categories, whatever its cells look like

  /// The rows spelled like 1.234 and like 1,234, which may be decimals or thousands.
  row_set doubtful_points{}, doubtful_commas{};
  char decimal = 0;  // the mark by which `numbers` has read those; with 0, both are decimals
  bool decimal_is_certain = false;  // so that a model's own style does not overrule it
  std::string doubt{};              // why they cannot be trusted; an error once they are used

  [[nodiscard]] std::uint32_t code(std::size_t row) const {
    return row < codes.size() ? codes[row] : 0;
  }
  [[nodiscard]] cell_kind kind(std::size_t row) const {
    return code(row) == 0 ? cell_kind::number : words[code(row) - 1].kind;
  }
  [[nodiscard]] std::string text(std::size_t row) const {
    return code(row) == 0 ? number_text(numbers[row]) : words[code(row) - 1].text;
  }

  /// '.' or ',' for a number such as 1.234 or 1,234, and otherwise 0.
  [[nodiscard]] char doubtful_mark(std::size_t row) const {
    return doubtful_points.has(row) ? '.' : doubtful_commas.has(row) ? ',' : '\0';
  }
  /// Whether a model whose decimal mark is `wanted` reads the doubtful numbers its own way.
  [[nodiscard]] bool yields_to(char wanted) const {
    return wanted != 0 && wanted != decimal && !decimal_is_certain;
  }
  /// A number, had `wanted` been the decimal mark.
  [[nodiscard]] double number_with(char wanted, std::size_t row) const {
    const char mark = doubtful_mark(row);
    if (mark == 0) return numbers[row];
    const double digits =
        decimal != 0 && mark != decimal ? numbers[row] : std::round(numbers[row] * 1000);
    return mark == wanted ? digits / 1000 : digits;
  }

  /// The same column with no rows yet, for `append`.
  [[nodiscard]] column without_rows() const {
    return {.name = name,
            .words = words,
            .one_of = one_of,
            .one_of_values = one_of_values,
            .nominal = nominal,
            .decimal = decimal,
            .decimal_is_certain = decimal_is_certain,
            .doubt = doubt};
  }
  /// Adds a row of a column that has the same words.
  void append(const column& from, std::size_t row) {
    if (const char mark = from.doubtful_mark(row); mark != 0)
      (mark == '.' ? doubtful_points : doubtful_commas).add(numbers.size());
    append(from.code(row), from.numbers[row]);
  }
  void append(std::uint32_t word_code, double number) {
    if (word_code != 0) {
      if (codes.size() < numbers.size()) codes.resize(numbers.size());
      codes.push_back(word_code);
    }
    numbers.push_back(number);
  }
  /// Keeps the spelling, even of a number, so that the label "007" stays "007".
  void add_word(std::string_view text) {
    const cell_kind other = is_missing_mark(text) ? cell_kind::missing : cell_kind::text;
    words.push_back({std::string(text), plain_number(text) ? cell_kind::number : other});
  }
  void append_word(std::size_t index) {
    const word& added = words[index];
    append(static_cast<std::uint32_t>(index + 1),
           added.kind == cell_kind::number ? plain_number(added.text).value_or(0) : 0);
  }
  void truncate(std::size_t rows) {
    numbers.truncate(rows);
    if (codes.size() > rows) codes.resize(rows);
  }
};

struct column_builder {
  column cells{};
  text_index known{};

  void add_number(double value) { cells.numbers.push_back(value); }

  void add_text(std::string_view text) {
    const std::size_t index = known.insert(text);
    if (index == cells.words.size()) cells.add_word(text);
    cells.append_word(index);
  }
};

inline column column_of_texts(const std::vector<std::string>& texts) {
  column_builder builder;
  for (const std::string& text : texts) builder.add_text(trim(text));
  return std::move(builder.cells);
}

}  // namespace detail
}  // namespace kbcc
