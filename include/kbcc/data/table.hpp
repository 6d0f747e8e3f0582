#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/detail/column.hpp>
#include <kbcc/data/note.hpp>
#include <kbcc/error.hpp>
#include <kbcc/real.hpp>

namespace kbcc {

/// Where a table came from, and what its reader found.
struct table_origin {
  std::string name = "table";
  std::vector<std::size_t> lines{};  // of each row, from 1; empty unless read from text
  bool has_header = true;
  std::size_t header_line = 0;
  std::size_t targets = 1;        // how many of the last columns are the default targets
  std::size_t blank_columns = 0;  // dropped from the right, as trailing separators
  std::vector<note> notes{};      // lines that were skipped, and guesses that were made
  char separator = 0;             // 0 unless read from separated text
  char decimal = 0;  // only where the user gave it, since it overrules a model's number style
  bool header_is_known = false;   // by the user, the format or a model, so it needs no correcting
  bool omits_zeros = false;       // LIBSVM: a column that the table lacks is 0 in every row
  std::vector<double> weights{};  // ARFF: one a row, where the file gives any
};

/// Named columns of equal length. Each cell is a number, a text, or missing.
class table {
 public:
  table() = default;
  explicit table(table_origin origin) : origin_(std::move(origin)) {}

  [[nodiscard]] std::size_t rows() const { return cells_.empty() ? 0 : cells_[0].numbers.size(); }
  [[nodiscard]] std::size_t columns() const { return cells_.size(); }
  [[nodiscard]] const std::string& name(std::size_t column) const { return cells(column).name; }
  [[nodiscard]] const table_origin& origin() const { return origin_; }
  [[nodiscard]] bool has_header() const { return origin_.has_header; }
  [[nodiscard]] std::vector<std::size_t> default_targets() const {
    std::vector<std::size_t> targets;
    for (std::size_t c = 0; c < columns(); ++c)
      if (c + origin_.targets >= columns()) targets.push_back(c);
    return targets;
  }

  [[nodiscard]] cell_kind kind(std::size_t row, std::size_t column) const {
    return cells(column).kind(checked(row));
  }
  /// Any cell as text. A missing one keeps its spelling: "", "NA", "?".
  [[nodiscard]] std::string text(std::size_t row, std::size_t column) const {
    return cells(column).text(checked(row));
  }
  /// Throws unless the cell is a number.
  [[nodiscard]] double number(std::size_t row, std::size_t column) const {
    if (!cells(column).doubt.empty() && cells_[column].doubtful_mark(row) != 0)
      detail::fail(cells_[column].doubt);
    if (kind(row, column) != cell_kind::number)
      detail::fail(place(row, column), ": expected a number, got ",
                   detail::in_quotes(text(row, column)));
    return cells_[column].numbers[row];
  }

  /// The index of a column given by its name, by its number from 1, or by its name in another
  /// letter case where only one fits.
  [[nodiscard]] std::optional<std::size_t> try_find(std::string_view name_or_number) const {
    const std::string_view wanted = detail::trim(name_or_number);
    for (std::size_t c = 0; c < columns(); ++c)
      if (name(c) == wanted) return c;
    if (const auto n = detail::plain_number(wanted);
        n && detail::is_whole(*n) && *n >= 1 && *n <= static_cast<double>(columns()))
      return static_cast<std::size_t>(*n) - 1;
    std::optional<std::size_t> found;
    for (std::size_t c = 0; c < columns(); ++c) {
      if (detail::fold_name(name(c)) != detail::fold_name(wanted)) continue;
      if (found) return {};
      found = c;
    }
    return found;
  }
  /// As try_find, but an absent column is an error.
  [[nodiscard]] std::size_t find(std::string_view name_or_number) const {
    if (const auto found = try_find(name_or_number)) return *found;
    fail_to_find(name_or_number);
  }
  [[nodiscard]] std::size_t find(std::size_t number_from_1) const {
    if (number_from_1 == 0 || number_from_1 > columns())
      fail_to_find(detail::concat(number_from_1));
    return number_from_1 - 1;
  }
  [[noreturn]] void fail_to_find(std::string_view wanted) const {
    std::string names;
    for (std::size_t c = 0; c < columns() && c < 20; ++c)
      names += (c == 0 ? ": " : ", ") + detail::in_quotes(name(c));
    detail::fail(origin_.name, " has no column ", detail::in_quotes(wanted), "; it has ",
                 detail::count_of(columns(), "column"),
                 has_header() ? names + (columns() > 20 ? ", ..." : "") : " and no header");
  }

  /// For messages: "line 7", or "row 6" in a table that was not read from text.
  [[nodiscard]] std::string place(std::size_t row) const {
    return origin_.lines.empty() ? detail::concat("row ", row + 1)
                                 : detail::concat("line ", origin_.lines[checked(row)]);
  }
  /// For messages: "iris.csv, line 7, column 2 ('width')".
  [[nodiscard]] std::string place(std::size_t row, std::size_t column) const {
    return detail::concat(origin_.name, ", ", place(row), ", column ", column + 1,
                          has_header() ? " (" + detail::in_quotes(name(column)) + ")" : "");
  }

  /// NaN and infinity are errors.
  table& add_column(std::string name, const std::vector<double>& values) {
    detail::column added;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (!detail::is_finite(values[row]))
        detail::fail(origin_.name, ", row ", row + 1, ", column ", name,
                     ": expected a finite number, got NaN or infinity");
      added.numbers.push_back(values[row]);
    }
    return add_new(std::move(name), std::move(added));
  }
  /// Each text is read as a cell of a file is: "2.5" is a number, "" and "NA" are missing.
  table& add_column(std::string name, const std::vector<std::string>& values) {
    return add_new(std::move(name), detail::column_of_texts(values));
  }

  /// A table of the given rows, in the given order.
  [[nodiscard]] table select(std::span<const std::size_t> chosen) const {
    table result(origin_);
    result.origin_.lines.clear();
    result.origin_.weights.clear();
    for (const std::size_t row : chosen) {
      if (!origin_.lines.empty()) result.origin_.lines.push_back(origin_.lines[checked(row)]);
      if (!origin_.weights.empty()) result.origin_.weights.push_back(origin_.weights[checked(row)]);
    }
    for (const detail::column& from : cells_) {
      detail::column to = from.without_rows();
      for (const std::size_t row : chosen) to.append(from, checked(row));
      result.add_cells(std::move(to));
    }
    return result;
  }

  /// A column's storage, for readers and encoders.
  [[nodiscard]] const detail::column& cells(std::size_t column) const {
    if (column >= columns())
      detail::fail(origin_.name, " has ", columns(), " columns, so none has the index ", column);
    return cells_[column];
  }
  table& add_cells(detail::column added) {
    if (!cells_.empty() && added.numbers.size() != rows())
      detail::fail(origin_.name, ": column ", detail::in_quotes(added.name), " has ",
                   detail::count_of(added.numbers.size(), "row"), ", but the others have ", rows());
    cells_.push_back(std::move(added));
    return *this;
  }

 private:
  [[nodiscard]] std::size_t checked(std::size_t row) const {
    if (row >= rows())
      detail::fail(origin_.name, " has ", rows(), " rows, so none has the index ", row);
    return row;
  }
  table& add_new(std::string name, detail::column added) {
    added.name = std::move(name);
    if (added.name.empty()) detail::fail(origin_.name, ": a column needs a name");
    for (const detail::column& other : cells_)
      if (other.name == added.name)
        detail::fail(origin_.name, " already has a column ", detail::in_quotes(added.name));
    return add_cells(std::move(added));
  }

  table_origin origin_;
  std::vector<detail::column> cells_;
};

namespace detail {

/// Between rows and columns, so many rows stay in cache while every column passes.
inline constexpr std::size_t rows_at_once = 128;

/// In a table that is read, and in one that is encoded.
inline constexpr std::size_t max_cells = std::size_t{1} << 31;

}  // namespace detail
}  // namespace kbcc
