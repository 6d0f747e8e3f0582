#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <kbcc/io/detail/column_reader.hpp>
#include <kbcc/io/detail/csv_layout.hpp>
#include <kbcc/io/detail/totals_row.hpp>

namespace kbcc::detail {

/// Reads separated text. It stays one row ahead, so that it knows which piece is the last.
class csv_reader final : public format_reader {
 public:
  csv_reader(text_window& window, const read_options& options, const encoding* model = nullptr)
      : window_(window),
        layout_(window, options, model),
        records_(window.text(), layout_.origin.separator),
        notes_(std::exchange(layout_.origin.notes, {})) {
    find_row();
  }

  [[nodiscard]] bool at_end() const override { return !has_row_; }

  table read(const batch_size& size) override {
    table_origin origin = layout_.origin;
    std::vector<column_reader> readers(layout_.most_cells);
    const std::size_t start = passed_bytes_;
    // The totals are skipped, so a piece must not start with them either.
    while (has_row_) {
      const std::size_t row = origin.lines.size(), used = row_.used();
      if (!row_is_seen_ && used > 0) totals_.see(row_, row);
      row_is_seen_ = !totals_.is_pending() &&
                     size.is_reached(row, readers.size(), passed_bytes_ - start) && row > 0;
      if (row_is_seen_) break;
      check_size(origin.name, row + 1, readers.size());
      for (std::size_t c = 0; c < used; ++c) {
        readers[c].pad_to(row);
        readers[c].add(row_.cells[c]);
      }
      origin.lines.push_back(row_.line);
      find_row();
    }
    origin.notes = std::exchange(notes_, {});
    drop_trailing_separators(readers, origin, size.is_whole_table());
    std::vector<column> columns = settled(std::move(readers), origin);
    if (has_row_)
      totals_.add(columns);
    else if (totals_.ends(columns))
      drop_totals(columns, origin);
    table result(std::move(origin));
    for (column& cells : columns) result.add_cells(std::move(cells));
    return result;
  }

 private:
  /// The window moves on where it must.
  bool next_record() {
    while (true) {
      const bool found = records_.next(row_);
      if (window_.is_last()) return found;
      // A quote that the largest window does not close counts as never closed.
      if (found && (!row_.cut_short || (row_.start == 0 && !window_.can_grow()))) return true;
      const std::size_t line = found ? row_.line : records_.line();
      const std::size_t passed = found ? row_.start : records_.position();
      window_.advance(passed, line);
      passed_bytes_ += passed;
      records_.resume(window_.text(), line);
    }
  }

  void find_row() {
    while ((has_row_ = next_record())) {
      if (row_.line < layout_.first_line || row_.is_fence()) continue;
      if (row_.used() == 0) {
        // Bare separators are a row of missing cells, and so is a blank line in a single column.
        if (layout_.most_cells == 1 || (row_.cells.size() > 1 && layout_.fits(row_))) return;
      } else if (row_.starts_with_hash() && layout_.comments.among_rows(row_, layout_.fits(row_))) {
        count_line(notes_, note_kind::skipped_comments, row_.line);
      } else {
        return layout_.check(row_);
      }
    }
  }

  /// Of a whole table, every last column that has no name and no cell goes. Pieces must all have
  /// the same columns, so there the start of the text decides.
  void drop_trailing_separators(std::vector<column_reader>& readers, table_origin& origin,
                                bool whole) const {
    const std::size_t kept = layout_.kept_columns > 0 && whole
                                 ? layout_.kept_columns
                                 : std::max(layout_.kept_columns, whole ? 1 : layout_.fewest_cells);
    for (; readers.size() > kept; readers.pop_back()) {
      const std::size_t rows = readers.back().rows();
      if (rows > 0 && whole) return;
      if (rows > 0 && !origin.has_header)
        fail(origin.name, ", line ", origin.lines[rows - 1], ": column ", readers.size(),
             " has a value, but the first rows were read without it; give the table a header");
      origin.blank_columns += whole ? 1U : 0U;
    }
  }

  std::vector<column> settled(std::vector<column_reader> readers, table_origin& origin) {
    // A decimal mark that one piece shows for certain holds for the later ones.
    marks_.resize(readers.size());
    mark_set marks;
    for (std::size_t c = 0; c < readers.size(); ++c) {
      for (const decimal_mark certain : {decimal_mark::point, decimal_mark::comma})
        if (readers[c].seen.has(certain)) marks_[c].add(certain);
      readers[c].seen.bits |= marks_[c].bits;
      marks.bits |= readers[c].seen.bits;
    }
    std::vector<column> columns;
    for (std::size_t c = 0; c < readers.size(); ++c) {
      readers[c].builder.cells.name = layout_.names[c];
      readers[c].pad_to(origin.lines.size());
      readers[c].settle(marks, origin.separator, c, origin);
      columns.push_back(std::move(readers[c].builder.cells));
    }
    return columns;
  }

  void drop_totals(std::vector<column>& columns, table_origin& origin) const {
    count_line(origin.notes, note_kind::skipped_totals, origin.lines[totals_.row()]);
    origin.lines.resize(totals_.row());
    for (column& cells : columns) cells.truncate(totals_.row());
  }

  text_window& window_;
  csv_layout layout_;
  record_reader records_;
  std::vector<note> notes_;  // for the next piece
  record row_;               // the next to be read
  bool has_row_ = false, row_is_seen_ = false;
  std::size_t passed_bytes_ = 0;
  std::vector<mark_set> marks_;
  totals_row totals_;
};

}  // namespace kbcc::detail
