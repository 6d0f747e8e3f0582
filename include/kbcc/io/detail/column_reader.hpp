#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/detail/column.hpp>
#include <kbcc/data/detail/typed_number.hpp>
#include <kbcc/data/table.hpp>

namespace kbcc::detail {

/// The decimal marks met in a column or a file.
struct mark_set {
  unsigned bits = 0;

  void add(decimal_mark mark) { bits |= 1U << static_cast<unsigned>(mark); }
  [[nodiscard]] bool has(decimal_mark mark) const {
    return (bits >> static_cast<unsigned>(mark) & 1U) != 0;
  }
  /// The one decimal mark that some number shows for certain, or else 0.
  [[nodiscard]] char certain() const {
    if (has(decimal_mark::point) == has(decimal_mark::comma)) return 0;
    return has(decimal_mark::point) ? '.' : ',';
  }
};

/// Collects a column's cells, then settles whether 1,234 and 1.234 are thousands or decimals.
struct column_reader {
  column_builder builder{};
  mark_set seen{};

  [[nodiscard]] std::size_t rows() const { return builder.cells.numbers.size(); }

  void add(std::string_view cell) {
    const auto number = read_typed_number(cell);
    if (!number || (cell[0] == '0' && cell.size() > 1 && number->mark == decimal_mark::none)) {
      builder.add_text(cell);
      return;
    }
    column& cells = builder.cells;
    if (number->mark >= decimal_mark::maybe_point)
      (number->mark == decimal_mark::maybe_point ? cells.doubtful_points : cells.doubtful_commas)
          .add(rows());
    seen.add(number->mark);
    builder.add_number(number->value);
  }
  void pad_to(std::size_t count) {
    while (rows() < count) builder.add_text("");
  }

  /// The user decides, or else the column's other numbers. Failing both it is a guess.
  void settle(mark_set file, char separator, std::size_t index, table_origin& origin) {
    using enum decimal_mark;
    column& cells = builder.cells;
    cells.decimal_is_certain = origin.decimal != 0 || seen.has(point) || seen.has(comma);
    const char decimal = origin.decimal != 0        ? origin.decimal
                         : cells.decimal_is_certain ? seen.certain()
                                                    : guess(file, separator);
    const bool has_thousands = decimal != 0 && seen.has(decimal == '.' ? maybe_comma : maybe_point);
    const bool is_plain = !seen.has(maybe_comma) && decimal == '.' && separator != ';';
    const bool is_settled = decimal != 0 && (cells.decimal_is_certain || is_plain);
    if (!is_settled && (seen.has(maybe_point) || seen.has(maybe_comma)))
      report_guess(decimal, index, origin);
    if (has_thousands) {
      column_numbers settled;
      for (std::size_t row = 0; row < rows(); ++row)
        settled.push_back(cells.number_with(decimal, row));
      cells.numbers = std::move(settled);
    }
    cells.decimal = decimal;
  }

 private:
  /// From the file's other columns and its separator; 0 where they do not help.
  [[nodiscard]] char guess(mark_set file, char separator) const {
    const bool points = seen.has(decimal_mark::maybe_point),
               commas = seen.has(decimal_mark::maybe_comma);
    // Between commas, a list such as "1,2" in another column says nothing about a point.
    if (separator == ',' && !commas) return '.';
    if (file.certain() != 0) return file.certain();
    if (points) return commas ? '\0' : '.';
    if (!commas) return 0;
    return separator == ';' ? ',' : separator == ',' ? '.' : '\0';
  }

  void report_guess(char decimal, std::size_t index, table_origin& origin) {
    column& cells = builder.cells;
    const char mark = seen.has(decimal_mark::maybe_comma) ? ',' : '.';
    std::size_t row = 0;
    while (cells.doubtful_mark(row) != mark) ++row;
    const std::string large = number_text(cells.number_with(mark == '.' ? ',' : '.', row));
    const std::string typed = std::string(large).insert(large.size() - 3, 1, mark);
    const std::string line = concat("line ", origin.lines[row]);
    if (decimal == 0)
      cells.doubt = concat(origin.name, ", ", line, ", column ", index + 1, ": '", typed,
                           "' could be ", cells.numbers[row], " or ", large,
                           "; give the decimal mark with ", option_and_flag("decimal"));
    else
      origin.notes.push_back({note_kind::number_style, cells.name, 0, line, typed,
                              number_text(cells.number_with(decimal, row))});
  }
};

}  // namespace kbcc::detail
