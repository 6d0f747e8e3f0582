#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/detail/column.hpp>
#include <kbcc/data/table.hpp>
#include <kbcc/io/detail/typed_number.hpp>

namespace kbcc::detail {

/// The decimal marks met in a column or a file.
struct mark_set {
  unsigned bits = 0;

  void add(decimal_mark mark) { bits |= 1U << static_cast<unsigned>(mark); }
  [[nodiscard]] bool has(decimal_mark mark) const {
    return (bits >> static_cast<unsigned>(mark) & 1U) != 0;
  }
  [[nodiscard]] bool is_clear() const {
    return has(decimal_mark::point) != has(decimal_mark::comma);
  }
};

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

/// Collects a column's cells, then settles whether 1,234 and 1.234 are thousands or decimals.
struct column_reader {
  column_builder builder{};
  row_set maybe_points{}, maybe_commas{};  // the doubtful numbers
  mark_set seen{};

  [[nodiscard]] std::size_t rows() const { return builder.cells.numbers.size(); }

  row_set& rows_with(decimal_mark doubtful) {
    return doubtful == decimal_mark::maybe_comma ? maybe_commas : maybe_points;
  }

  void add(std::string_view cell) {
    const auto number = read_typed_number(cell);
    if (!number || (cell[0] == '0' && cell.size() > 1 && number->mark == decimal_mark::none)) {
      builder.add_text(cell);
      return;
    }
    if (number->mark >= decimal_mark::maybe_point) rows_with(number->mark).add(rows());
    seen.add(number->mark);
    builder.add_number(number->value);
  }
  void pad_to(std::size_t count) {
    while (rows() < count) builder.add_text("");
  }

  /// The column's other numbers decide, then the file's, then the separator.
  void settle(mark_set file, char separator, std::size_t index, table_origin& origin) {
    using enum decimal_mark;
    if (!seen.has(maybe_point) && !seen.has(maybe_comma)) return;
    column& cells = builder.cells;
    const mark_set evidence = seen.has(point) || seen.has(comma) ? seen : file;
    decimal_mark thousands = evidence.has(point) ? maybe_comma : maybe_point;
    if (!evidence.is_clear()) {
      const decimal_mark doubtful = seen.has(maybe_comma) ? maybe_comma : maybe_point;
      std::size_t row = 0;
      while (!rows_with(doubtful).has(row)) ++row;
      const double value = cells.numbers[row], large = std::round(value * 1000);
      std::string typed = number_text(large);
      typed.insert(typed.size() - 3, 1, doubtful == maybe_comma ? ',' : '.');
      const std::string place = concat("line ", origin.lines[row], ", column ", index + 1);
      const bool mixed = seen.has(point) || (seen.has(maybe_comma) && seen.has(maybe_point));
      if (mixed || (doubtful == maybe_comma && separator != ',' && separator != ';')) {
        cells.doubt =
            concat(origin.name, ", ", place, ": '", typed, "' could be ", value, " or ",
                   number_text(large), "; use one decimal mark, and no thousands separators");
        return;
      }
      thousands = separator == ';' ? none : maybe_comma;
      if (doubtful == maybe_comma || separator == ';')
        origin.notes.push_back(remark(concat("Read '", typed, "' (", place, ") as ",
                                             number_text(doubtful == thousands ? large : value),
                                             ", and the column's other numbers likewise.")));
    }
    if (thousands == none || !seen.has(thousands)) return;
    column_numbers settled;
    for (std::size_t row = 0; row < rows(); ++row) {
      const double value = cells.numbers[row];
      settled.push_back(rows_with(thousands).has(row) ? std::round(value * 1000) : value);
    }
    cells.numbers = std::move(settled);
  }
};

}  // namespace kbcc::detail
