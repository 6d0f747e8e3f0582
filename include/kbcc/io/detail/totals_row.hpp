#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/column.hpp>
#include <kbcc/io/detail/records.hpp>

namespace kbcc::detail {

/// Finds a last row that says "Total", as no other does, and holds the sum of a column. It sees
/// each row, and each piece of the table when that is complete.
class totals_row {
 public:
  /// `row` counts within the piece. Blank rows are not shown, since some may follow the totals.
  void see(const record& line, std::size_t row) {
    const bool labelled = !seen_label_ && std::ranges::any_of(line.cells, is_label);
    seen_label_ |= labelled;
    pending_ = labelled && rows_ >= fewest_rows;
    row_ = row;
    ++rows_;
  }

  /// Whether the last row seen may be the totals, so that its piece cannot end yet.
  [[nodiscard]] bool is_pending() const { return pending_; }
  [[nodiscard]] std::size_t row() const { return row_; }

  /// For a piece that is not the last.
  void add(const std::vector<column>& columns) {
    sums_.resize(std::max(sums_.size(), columns.size()));
    for (std::size_t c = 0; c < columns.size(); ++c)
      sums_[c] += sum(columns[c], columns[c].numbers.size());
  }

  /// For the last piece.
  [[nodiscard]] bool ends(const std::vector<column>& columns) const {
    constexpr double rounding = 1e-3;
    for (std::size_t c = 0; pending_ && c < columns.size(); ++c) {
      const double total = (c < sums_.size() ? sums_[c] : 0) + sum(columns[c], row_);
      if (total != 0 && std::abs(total - columns[c].numbers[row_]) <= rounding * std::abs(total))
        return true;
    }
    return false;
  }

 private:
  static constexpr std::size_t fewest_rows = 2;

  static bool is_label(std::string_view cell) {
    if (cell.size() < 3) return false;
    // This runs on every cell, so two letters rule out most before any is copied.
    const int first = cell[0] | ('a' - 'A'), second = cell[1] | ('a' - 'A');
    return ((first == 't' && second == 'o') || (first == 's' && second == 'u') ||
            (first == 'g' && second == 'r')) &&
           is_among(fold_name(cell), {"total", "totals", "total:", "grandtotal", "sum"});
  }

  static double sum(const column& cells, std::size_t rows) {
    double total = 0;
    for (std::size_t row = 0; row < rows; ++row) total += cells.numbers[row];
    return total;
  }

  std::vector<double> sums_;  // of the earlier pieces
  std::size_t rows_ = 0, row_ = 0;
  bool seen_label_ = false, pending_ = false;
};

}  // namespace kbcc::detail
