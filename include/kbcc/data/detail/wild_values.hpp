#pragma once

// What an encoding does about numbers far beyond the bulk of their column.

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/detail/bulk.hpp>
#include <kbcc/data/detail/match_columns.hpp>
#include <kbcc/data/detail/row_marks.hpp>

namespace kbcc::detail {

inline std::vector<double> numbers_in(const column& cells, const index_list& rows) {
  return column_profile(cells, rows).numbers;
}

/// Those of `rows` that hold a number outside `range`.
inline index_list rows_beyond(const column& cells, const index_list& rows, const interval& range) {
  index_list beyond;
  for (const std::size_t row : rows)
    if (cells.kind(row) == cell_kind::number && !range.contains(cells.numbers[row]))
      beyond.push_back(row);
  return beyond;
}

inline index_list codes_among(const column& cells, const index_list& rows) {
  index_list codes;
  for (const std::size_t row : rows)
    if (looks_like_code(cells.numbers[row])) codes.push_back(row);
  return codes;
}

/// Where no wild value has to be kept near, there is room to extrapolate.
inline interval bounds_for(const interval& ordinary, const std::vector<double>& wild) {
  interval bounds = ordinary.widened(1);
  for (const double value : wild) {
    if (value < ordinary.low) bounds.low = ordinary.low;
    if (value > ordinary.high) bounds.high = ordinary.high;
  }
  return bounds;
}

/// Both lists are in rising order.
inline index_list without_rows(const index_list& rows, const index_list& unwanted) {
  index_list kept;
  std::size_t next = 0;
  for (const std::size_t row : rows) {
    while (next < unwanted.size() && unwanted[next] < row) ++next;
    if (next == unwanted.size() || unwanted[next] != row) kept.push_back(row);
  }
  return kept;
}

/// Takes back the note on a column that has no bounds after all.
inline void forget_drawing_in(note_list& notes, const table& data, std::size_t column) {
  std::erase_if(notes, [where = column_label(data, column) + ":"](const std::string& note) {
    return note.starts_with("Drew in ") && note.find(where) != std::string::npos;
  });
}

class wild_values {
 public:
  wild_values(const table& data, const index_list& rows, encoding& how, note_list& notes)
      : data_(data), rows_(rows), how_(how), notes_(notes), columns_(own_columns(how)) {}

  /// Gives bounds to those of the inputs that need them, and returns the rows that are fit to train
  /// on.
  [[gnu::cold]] index_list tame(const index_list& suspects) && {
    const std::size_t all = rows_.size();
    if (how_.classes.empty())
      targets_.assign(columns_.begin() + std::ssize(how_.inputs), columns_.end());
    for (std::size_t o = 0; o < targets_.size(); ++o) screen(targets_[o], how_.targets[o].scale);
    for (std::size_t o = 0; rows_.size() < all && o < targets_.size(); ++o)
      how_.targets[o].scale = standard_scaling(numbers_in(data_.cells(targets_[o]), rows_));
    for (const std::size_t i : suspects) bound(columns_[i], how_.inputs[i]);
    return std::move(rows_);
  }

 private:
  [[nodiscard]] std::string far_beyond(std::size_t c, const index_list& wild) const {
    return concat("far beyond the rest of ", column_label(data_, c), ": ", data_.text(wild[0], c),
                  " on ", data_.place(wild[0]), wild.size() > 1 ? " is the first." : ".");
  }

  /// The rows that a wide gap parts from the bulk and from any tail that it has.
  [[nodiscard]] index_list past_gap(const column& cells, interval range) const {
    const index_list beyond = rows_beyond(cells, rows_, range);
    for (interval reached{}; reached != range;) {
      reached = range;
      for (const std::size_t row : beyond) {
        const double value = cells.numbers[row];
        const bool nines = looks_like_code(value) && std::abs(value) < 1e20;
        if (range.widened(nines ? 2 : 20).contains(value)) range = range.with(value);
      }
    }
    return rows_beyond(cells, beyond, range);
  }

  /// Slips are too few to learn from, and rare in the whole table too.
  bool take_as_slips(std::size_t count) {
    if (count >= 10 || count > slips_left_) return false;
    slips_left_ -= count;
    return true;
  }

  void set_aside(std::size_t c, const index_list& wild) {
    if (wild.empty()) return;
    notes_.push_back(concat("Did not train on ", count_of(wild.size(), "row"), " with a value ",
                            far_beyond(c, wild), " Scores of the whole table count every row."));
    rows_ = without_rows(rows_, wild);
  }

  [[nodiscard]] bool inputs_mark(const index_list& few) const {
    for (std::size_t i = 0; i < how_.inputs.size() && !few.empty(); ++i)
      if (how_.inputs[i].letter <= 1 &&
          column_marks(data_.cells(columns_[i]), rows_, few, how_.inputs.size()))
        return true;
    return false;
  }

  /// A target's tail is what the user asks for, so only codes and slips go. What an input predicts,
  /// such as one plan's price of 99.99, is neither.
  [[gnu::cold]] void screen(std::size_t c, const scaling& all) {
    const column& cells = data_.cells(c);
    const std::optional<bulk> found = find_bulk(numbers_in(cells, rows_), all);
    if (!found) return;
    const index_list wild = past_gap(cells, found->range);
    index_list doubtful, others;
    for (const std::size_t row : wild)
      if (const double value = cells.numbers[row]; !is_surely_code(value))
        (looks_like_code(value) && is_whole(value) ? doubtful : others).push_back(row);
    index_list dropped = wild;
    if (inputs_mark(others) || !take_as_slips(others.size()))
      dropped = without_rows(dropped, others);
    if (inputs_mark(doubtful)) dropped = without_rows(dropped, doubtful);
    set_aside(c, dropped);
  }

  /// Whether a target is far out in the same rows, as it is when it grows in step with the input.
  [[nodiscard]] bool target_follows(const index_list& wild) const {
    for (const std::size_t c : targets_) {
      const scaling usual = standard_scaling(numbers_in(data_.cells(c), without_rows(rows_, wild)));
      const scaling there = standard_scaling(numbers_in(data_.cells(c), wild));
      if (std::hypot(there.centre - usual.centre, there.spread) > 3 * usual.spread) return true;
    }
    return false;
  }

  [[gnu::cold]] void bound(std::size_t c, input_column& input) {
    const column& cells = data_.cells(c);
    const std::vector<double> values = numbers_in(cells, rows_);
    if (!values.empty()) input.scale = standard_scaling(values);
    std::optional<bulk> found = find_bulk(values, input.scale);
    if (!found) return;
    index_list wild = rows_beyond(cells, rows_, found->range);
    const index_list tail = without_rows(wild, codes_among(cells, wild));
    if (!tail.empty() && target_follows(tail)) {
      // The tail is real, so only codes that lie beyond it are wild.
      interval real = found->range;
      for (const std::size_t row : tail) real = real.with(cells.numbers[row]);
      wild = rows_beyond(cells, wild, real.widened(1));
      if (wild.empty()) return;
      found = bulk_within(values, real.widened(1));
    }
    if (!targets_.empty()) {
      // Even drawn in, a lone value would tilt a regression. A repeated code will come again.
      const index_list slips = past_gap(cells, found->range);
      if ((slips.size() == 1 || codes_among(cells, slips).empty()) && take_as_slips(slips.size())) {
        set_aside(c, slips);
        wild = without_rows(wild, slips);
      }
    }
    input.scale = found->scale;
    input.bounds = bounds_for(found->range, numbers_in(cells, wild));
    if (!wild.empty())
      notes_.push_back(
          concat("Drew in ", count_of(wild.size(), "value"), " ", far_beyond(c, wild)));
  }

  const table& data_;
  index_list rows_;
  encoding& how_;
  note_list& notes_;
  index_list columns_, targets_;  // the latter for regression only
  std::size_t slips_left_ = 1 + rows_.size() / 25;
};

}  // namespace kbcc::detail
