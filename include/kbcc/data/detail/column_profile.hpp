#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/cell_reader.hpp>
#include <kbcc/data/detail/notes.hpp>
#include <kbcc/data/schema.hpp>

namespace kbcc::detail {

/// One distinct value of a column.
struct level {
  std::string label{};
  std::size_t count = 0;
  std::size_t first_row = 0;
};

/// The cells that a format can read, as numbers.
struct column_values {
  std::vector<double> numbers{};
  index_list rows{};  // the table's row for each
  std::size_t blanks = 0, unknowns = 0;
  std::size_t first_unknown = 0;  // its row

  [[nodiscard]] bool whole() const { return std::ranges::all_of(numbers, is_whole); }
};

/// What one column holds in the rows that train.
struct column_profile {
  const table& data;
  std::size_t index;
  const index_list& rows;
  cell_format format{};        // the table's decimal mark, and the user's missing markers
  std::vector<level> texts{};  // in the order in which they first appear
  std::size_t text_cells = 0, number_cells = 0;

  column_profile(const table& given, std::size_t column, const index_list& chosen,
                 const std::vector<std::string>& missing)
      : data(given), index(column), rows(chosen), format{.decimal = cells().decimal} {
    for (const std::string& marker : missing) {
      format.missing.emplace_back(trim(marker));
      if (const auto number = read_typed_number(trim(marker)))
        format.missing_numbers.push_back(number->value);
    }
    if (cells().words.empty())
      number_cells = rows.size();
    else
      count_words();
  }

  [[nodiscard]] const column& cells() const { return data.cells(index); }
  [[nodiscard]] const std::string& name() const { return cells().name; }
  [[nodiscard]] std::size_t filled() const { return number_cells + text_cells; }
  /// Whether any text is more than a mark such as None.
  [[nodiscard]] bool has_words() const {
    return !std::ranges::all_of(texts, is_missing_among_numbers, &level::label);
  }
  /// A matrix's numbers must mean the same in a raw row, so they are never dates or indices.
  [[nodiscard]] bool from_matrix() const {
    return !data.has_header() && data.origin().lines.empty() && cells().words.empty();
  }

  [[nodiscard]] note note_of(note_kind kind, std::size_t count = 0) const {
    return {kind, name(), count};
  }
  [[nodiscard]] note note_of(note_kind kind, const level& first, std::size_t count) const {
    return note_on(kind, data, first.first_row, index, count);
  }

  [[nodiscard]] column_values read(const cell_format& as, const lookup* labels = nullptr) const {
    cell_reader reader(cells(), as, labels);
    column_values found{std::vector<double>(rows.size()), index_list(rows.size())};
    std::size_t count = 0;
    for (const std::size_t row : rows) {
      const cell_value cell = reader(row);
      if (cell.state == cell_state::known) {
        found.numbers[count] = cell.value;
        found.rows[count++] = row;
      } else if (cell.state == cell_state::blank) {
        ++found.blanks;
      } else if (found.unknowns++ == 0) {
        found.first_unknown = row;
      }
    }
    found.numbers.resize(count);
    found.rows.resize(count);
    return found;
  }

 private:
  void count_words() {
    index_list level_of(cells().words.size() + 1);
    level na{"NA"};
    const column& all = cells();
    for (const std::size_t row : rows) {
      const std::size_t code = all.code(row);
      if (all.kind(row) == cell_kind::number) {
        ++number_cells;
      } else if (level_of[code] != 0) {
        ++texts[level_of[code] - 1].count;
      } else if (const column::word& word = all.words[code - 1];
                 contains(format.missing, word.text)) {
        continue;
      } else if (word.kind == cell_kind::text) {
        texts.push_back({word.text, 1, row});
        level_of[code] = texts.size();
      } else if (word.text == na.label && na.count++ == 0) {
        na.first_row = row;
      }
    }
    if (na.count > 0 && holds_two_letter_codes()) texts.push_back(na);
    for (const level& text : texts) text_cells += text.count;
  }

  /// Among codes such as EU and AS, NA is one of them.
  [[nodiscard]] bool holds_two_letter_codes() const {
    return number_cells == 0 && texts.size() >= 2 &&
           std::ranges::all_of(texts, [](const level& text) {
             return text.label.size() == 2 && std::ranges::all_of(text.label, is_upper) &&
                    !is_among(text.label, {"NO", "OK"});
           });
  }
};

/// A column that has been read as numbers or as dates.
struct numeric_column {
  cell_format format{};
  column_values values{};
  note_list notes{};
};

/// For a column with cells that its format cannot read. `remedy` makes the column labels.
[[noreturn]] inline void refuse_cells(const column_profile& p, const numeric_column& read,
                                      std::string_view remedy) {
  const column_values& values = read.values;
  const std::string refusal = refusal_of(p.data, values.first_unknown, p.index, read.format);
  if (refusal == p.cells().doubt) fail(refusal);
  fail(refusal,
       values.unknowns > 1 ? concat(" (the first of ", values.unknowns, " such cells)") : "",
       "; correct it, or name it with ", option_and_flag("missing"), remedy);
}

}  // namespace kbcc::detail
