#pragma once

// What an encoding does about codes and slips. Tails and second humps are data, and stay.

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

/// A slip lies so many times the range of the other values beyond them.
inline constexpr double slip_gap = 20;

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
  interval bounds = ordinary.widened(slip_gap);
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

  /// The rows that a wide gap parts from the bulk and from any tail that it has. For what looks
  /// like a code, a narrower gap will do.
  [[nodiscard]] index_list past_gap(const column& cells, interval range,
                                    bool (*is_code)(double)) const {
    const index_list beyond = rows_beyond(cells, rows_, range);
    for (interval reached{}; reached != range;) {
      reached = range;
      for (const std::size_t row : beyond) {
        const double value = cells.numbers[row];
        const bool code = is_code(value) && std::abs(value) < 1e20;
        if (range.widened(code ? 2 : slip_gap).contains(value)) range = range.with(value);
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

  /// Whether one of some columns is far out in the same rows, as it is when two grow in step.
  [[nodiscard]] bool stands_out(const index_list& columns, const index_list& wild,
                                double spreads) const {
    if (wild.empty()) return false;
    const index_list rest = without_rows(rows_, wild);
    for (const std::size_t c : columns) {
      const std::vector<double> ours = numbers_in(data_.cells(c), wild);
      const std::vector<double> others = numbers_in(data_.cells(c), rest);
      if (ours.empty() || others.empty()) continue;
      const scaling there = standard_scaling(ours), usual = standard_scaling(others);
      const interval range = range_of(ours);
      const double scatter = range.low < range.high ? there.spread : 0;
      if (std::hypot(there.centre - usual.centre, scatter) > spreads * usual.spread) return true;
    }
    return false;
  }

  /// A rare large target may be what the user asks for, so only codes and a lone slip go. What an
  /// input predicts, such as one plan's price of 999, is neither.
  [[gnu::cold]] void screen(std::size_t c, const scaling& all) {
    const column& cells = data_.cells(c);
    const std::optional<bulk> found = find_bulk(numbers_in(cells, rows_), all);
    if (!found) return;
    const index_list wild = past_gap(
        cells, found->range, [](double value) { return value < 0 && looks_like_code(value); });
    index_list doubtful, others;
    for (const std::size_t row : wild)
      if (const double value = cells.numbers[row]; !is_surely_code(value))
        (looks_like_code(value) && is_whole(value) ? doubtful : others).push_back(row);
    const index_list inputs(columns_.begin(), columns_.begin() + std::ssize(how_.inputs));
    index_list dropped = wild;
    if (others.size() != 1 || stands_out(inputs, others, 6) || !take_as_slips(1))
      dropped = without_rows(dropped, others);
    if (inputs_mark(doubtful)) dropped = without_rows(dropped, doubtful);
    set_aside(c, dropped);
  }

  /// Many different values are a second hump, and those that a target follows are real too.
  [[nodiscard]] index_list wild_inputs(const column& cells, const interval& range) const {
    const index_list far = past_gap(cells, range, [](double value) {
      return looks_like_code(value) || repeats_a_digit(value);
    });
    index_list doubtful;
    for (const std::size_t row : far)
      if (!is_surely_code(cells.numbers[row])) doubtful.push_back(row);
    const bool real =
        number_levels(cells, doubtful, 10).size() >= 10 || stands_out(targets_, doubtful, 3);
    return real ? without_rows(far, doubtful) : far;
  }

  [[gnu::cold]] void bound(std::size_t c, input_column& input) {
    const column& cells = data_.cells(c);
    const std::vector<double> values = numbers_in(cells, rows_);
    if (!values.empty()) input.scale = standard_scaling(values);
    const std::optional<bulk> found = find_bulk(values, input.scale);
    if (!found) return;
    index_list wild = wild_inputs(cells, found->range);
    const interval ordinary = range_of(numbers_in(cells, without_rows(rows_, wild)));
    wild = rows_beyond(cells, wild, ordinary);
    if (wild.empty() ||
        !is_finite(ordinary.widened(slip_gap).high - ordinary.widened(slip_gap).low))
      return;
    // Even drawn in, a lone value would tilt a regression. A repeated code will come again.
    if (!targets_.empty() && (wild.size() == 1 || codes_among(cells, wild).empty()) &&
        take_as_slips(wild.size()))
      set_aside(c, std::exchange(wild, {}));
    input.scale = bulk_within(values, ordinary).scale;
    input.bounds = bounds_for(ordinary, numbers_in(cells, wild));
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
