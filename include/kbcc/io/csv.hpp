#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <kbcc/data/table.hpp>
#include <kbcc/io/detail/column_reader.hpp>
#include <kbcc/io/detail/header.hpp>
#include <kbcc/io/detail/records.hpp>
#include <kbcc/io/detail/separator.hpp>
#include <kbcc/io/detail/text_window.hpp>

namespace kbcc {
namespace detail {

/// Finds a text's separator and top from its start, and then reads its records.
class csv_reader {
 public:
  explicit csv_reader(text_window& window)
      : window_(window), separator_(separator_of(window)), sample_(window.text(), separator_) {
    const std::string& name = window.name();
    if (sample_.records.empty()) fail(name, " is empty");
    if (sample_.width > max_columns)
      fail(name, " has more than the limit of ", max_columns, " columns");
    top_ = top_finder(sample_, separator_).find();
    origin_ = {.name = name,
               .has_header = top_.header.has_value(),
               .header_line = top_.header ? top_.header->line : 0};
    columns_.resize(sample_.width);
    for (std::size_t c = 0; top_.header && c < top_.header->used(); ++c)
      names_.emplace_back(top_.header->cells[c]);
  }

  table read() && {
    if (top_.header) check(*top_.header);
    note_top();
    read_rows();
    name_columns();
    mark_set marks;
    for (const column_reader& reader : columns_) marks.bits |= reader.seen.bits;
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      columns_[c].pad_to(origin_.lines.size());
      columns_[c].settle(marks, separator_, c, origin_);
    }
    if (ends_with_totals()) {
      origin_.notes.push_back(
          remark(concat("Skipped the totals on line ", origin_.lines.back(), ".")));
      origin_.lines.pop_back();
    }
    const std::size_t rows = origin_.lines.size();
    table result(std::move(origin_));
    for (column_reader& reader : columns_) {
      reader.builder.cells.truncate(rows);
      result.add_cells(std::move(reader.builder.cells));
    }
    return result;
  }

 private:
  static char separator_of(text_window& window) {
    while (window.can_grow() && !shows_the_form(window.text())) window.grow();
    return find_separator(window.text());
  }

  void check(const record& line) const {
    if (line.unclosed_quote)
      fail(origin_.name, ", line ", line.line, ": a quote (\") is opened but not closed");
    if (sample_.fits(line)) return;
    const bool longer = line.cells.size() > sample_.needed;
    fail(origin_.name, ", line ", line.line, ": expected ", count_of(sample_.needed, "cell"),
         " as on the other lines, got ", longer ? line.used() : line.cells.size(),
         longer ? "; put a cell that holds the separator in quotes"
                : "; write a missing value as NA");
  }

  /// Not "#12" or "#DIV/0!" at the start of a row.
  [[nodiscard]] bool is_comment(const record& line) const {
    if (!line.is_comment()) return false;
    if (!sample_.fits(line) || line.cells[0].starts_with("# ")) return true;
    return separator_ == ' ' && line.cells[0] == "#" && !read_typed_number(line.cells.back());
  }

  void note_top() {
    if (const auto& skipped = top_.skipped; !skipped.empty())
      origin_.notes.push_back(
          remark(concat("Skipped ", count_of(skipped.size(), "line"),
                        " of title, comments or units above the data (",
                        skipped.size() > 1 ? "from " : "", "line ", skipped[0], ").")));
    if (top_.guessed)
      origin_.notes.push_back(remark(
          concat("Took the numbers on line ", origin_.header_line, " as the columns' names.")));
  }

  /// The next record, for which the window moves on where it must.
  bool next(record_reader& reader, record& line) {
    while (true) {
      const bool found = reader.next(line);
      if (window_.is_last()) return found;
      // A quote that the largest window does not close counts as never closed.
      if (found && (!line.cut_short || (line.start == 0 && !window_.can_grow()))) return true;
      const std::size_t first_line = found ? line.line : reader.line();
      window_.advance(found ? line.start : reader.position(), first_line);
      reader.resume(window_.text(), first_line);
    }
  }

  void read_rows() {
    // Bare separators between rows are a row of missing values; around the data they are nothing.
    std::vector<std::size_t> blank_lines;
    record_reader reader(window_.text(), separator_);
    for (record line; next(reader, line);) {
      if (line.line < top_.first_line || line.is_fence()) continue;
      if ((origin_.lines.size() + blank_lines.size() + 1) * columns_.size() > max_cells)
        fail(origin_.name, " has more than the limit of ", max_cells, " cells");
      if (line.used() == 0) {
        if (sample_.fits(line) && !origin_.lines.empty()) blank_lines.push_back(line.line);
        continue;
      }
      if (is_comment(line)) continue;
      check(line);
      origin_.lines.insert(origin_.lines.end(), blank_lines.begin(), blank_lines.end());
      blank_lines.clear();
      for (std::size_t c = 0, used = line.used(); c < used; ++c) {
        columns_[c].pad_to(origin_.lines.size());
        columns_[c].add(line.cells[c]);
      }
      origin_.lines.push_back(line.line);
    }
  }

  /// Drops the columns that trailing separators make, and gives each other a name of its own.
  void name_columns() {
    const std::size_t named = names_.size();
    for (; columns_.size() > named && columns_.back().rows() == 0; ++origin_.blank_columns) {
      columns_.pop_back();
      if (columns_.empty()) fail(origin_.name, " has no rows of data");
    }
    std::unordered_map<std::string, std::size_t> uses;
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      std::string given = c < named ? names_[c] : "";
      if (given.empty()) given = concat(top_.header ? "column " : "", c + 1);
      std::string name = given;
      while (!uses.try_emplace(name, 1).second) name = concat(given, " (", ++uses[given], ")");
      if (name != given)
        origin_.notes.push_back(
            remark(concat("Column ", c + 1, " repeats the name ", in_quotes(given),
                          ", and is called ", in_quotes(name), ".")));
      columns_[c].builder.cells.name = std::move(name);
    }
  }

  /// A last row that says "Total", as no other does, and holds a column's sum.
  [[nodiscard]] bool ends_with_totals() const {
    if (origin_.lines.size() < 3) return false;
    const std::size_t last = origin_.lines.size() - 1;
    bool labelled = false;
    for (const column_reader& reader : columns_) {
      const column& cells = reader.builder.cells;
      labelled |= is_among(fold_name(cells.text(last)),
                           {"total", "totals", "total:", "grandtotal", "sum"}) &&
                  std::count(cells.codes.begin(), cells.codes.end(), cells.code(last)) == 1;
    }
    for (std::size_t c = 0; labelled && c < columns_.size(); ++c) {
      const column_numbers& values = columns_[c].builder.cells.numbers;
      double sum = 0;
      for (std::size_t row = 0; row < last; ++row) sum += values[row];
      if (sum != 0 && std::abs(sum - values[last]) <= 1e-3 * std::abs(sum)) return true;
    }
    return false;
  }

  text_window& window_;
  char separator_;
  text_sample sample_;  // its cells, and the header's, last only until the window moves
  table_top top_;
  std::vector<std::string> names_;
  table_origin origin_;
  std::vector<column_reader> columns_;
};

}  // namespace detail

/// Reads a table as people save it; docs/tables.md lists the forms. `name` is for messages.
inline table parse_csv(std::string_view text, std::string_view name = "table") {
  detail::text_window window(text, name);
  return detail::csv_reader(window).read();
}

inline table read_csv(const std::filesystem::path& path) {
  detail::text_window window(path);
  return detail::csv_reader(window).read();
}

/// A cell for a comma-separated file. Text that a spreadsheet would run as a formula gets an
/// apostrophe before it.
inline std::string csv_cell(std::string_view text) {
  const std::string_view core = detail::trim(text);
  const bool is_formula =
      core.size() > 1 && core.find_first_of("=+-@\r\n") == 0 && !detail::plain_number(core);
  std::string cell = is_formula ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  const bool needs_quotes =
      core != text || text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  return needs_quotes ? '"' + cell + '"' : cell;
}

}  // namespace kbcc
