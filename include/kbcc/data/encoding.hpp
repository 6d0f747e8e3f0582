#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace kbcc {

enum class task { classify, regress };

/// The network sees (value - centre) / spread, worked out in double.
struct scaling {
  double centre = 0;
  double spread = 1;
  bool operator==(const scaling&) const = default;
};

/// The numbers from `low` to `high`, both included.
struct interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool contains(double value) const { return value >= low && value <= high; }
  [[nodiscard]] interval with(double value) const {
    return {value < low ? value : low, value > high ? value : high};
  }
  [[nodiscard]] interval with(const interval& other) const {
    return with(other.low).with(other.high);
  }
  /// With so many times its own width added at each end.
  [[nodiscard]] interval widened(double widths) const {
    return {low - widths * (high - low), high + widths * (high - low)};
  }
  bool operator==(const interval&) const = default;
};

/// The order of the numbers in a date such as 03/04/05.
enum class date_order { day_first, month_first, year_first };

/// What a cell that is a plain number means in a column of dates.
enum class date_number {
  none,
  compact,          // 20240131, or 2024
  spreadsheet_day,  // days since 30 December 1899
  seconds,          // since 1970
  milliseconds,
};

struct date_format {
  /// Unknown if no training row needed it. A cell that could be two dates is then refused.
  std::optional<date_order> order{};
  date_number numbers = date_number::none;
  bool operator==(const date_format&) const = default;
};

/// How a column's cells are spelled. Only `missing_numbers` concerns a raw row.
struct cell_format {
  char decimal = 0;                       // '.' or ',', which settles 150.000; 0 if unknown
  std::string unit{};                     // "%", "$" or "kg", which a cell may have or lack
  std::optional<date_format> date{};      // for a column of dates or times
  std::vector<std::string> missing{};     // texts that mark a missing cell, besides the usual ones
  std::vector<double> missing_numbers{};  // numbers that do, such as -999; not for categories
  bool operator==(const cell_format&) const = default;
};

enum class column_kind { number, date, category, code };

/// One of the user's input columns, and one number in a raw row: a number, a date as seconds since
/// 1970, a category's index (-1 for a rare or unseen one), or a code's own value. NaN is a blank.
/// It gives `width()` consecutive network inputs, in this order:
///
///   1. but for a category: the number, softly clipped to `bounds` and then scaled;
///   2. for each of `periods`: sin and then cos of 2 pi value / period, or 0 and 0 for a blank;
///   3. with `blank_flag`: 1 for a blank, and otherwise 0;
///   4. for a category or a code: its row of `vectors` or, with none, a 0/1 input a category.
struct input_column {
  std::string name{};
  /// Empty for a number or a date. A last one of "" is a blank's own; otherwise a blank counts as
  /// unseen. For a code they spell its `codes`, and a blank counts as unseen.
  std::vector<std::string> categories{};
  scaling scale{};
  /// For a number, date or code: the one input of part 1 for a blank. For a category without
  /// `vectors`: its inputs when unseen. Empty stands for 0s, which an unseen code gets too.
  std::vector<double> fill{};
  /// A column of sequences, such as DNA, gives one input_column a letter, named "COLUMN[letter]".
  std::size_t letter = 0;  // from 1; 0 for the whole cell
  /// In the user's units. A number that lies e spreads beyond these is clipped to
  /// ln(1 + ln(1 + e)) spreads beyond them, which keeps the order and is never more than 4.3.
  std::optional<interval> bounds{};

  std::vector<double> periods{};  // of a date's cycles, in seconds
  bool blank_flag = false;
  std::vector<double> codes{};  // rising, one for each of `categories`
  /// `vector_width` numbers for each category, row after row, and a last row for unseen ones.
  std::size_t vector_width = 0;
  std::vector<float> vectors{};

  cell_format format{};
  std::optional<interval> range{};  // of the training rows, for notes on values far outside it
  bool two_valued = false;          // a number that had at most two values in training

  [[nodiscard]] column_kind kind() const {
    if (categories.empty()) return format.date ? column_kind::date : column_kind::number;
    return codes.empty() ? column_kind::category : column_kind::code;
  }
  /// The inputs of parts 1 to 3, after which those of the category start.
  [[nodiscard]] std::size_t number_width() const {
    return kind() == column_kind::category ? 0 : 1 + 2 * periods.size() + (blank_flag ? 1 : 0);
  }
  [[nodiscard]] std::size_t category_width() const {
    return vectors.empty() ? categories.size() : vector_width;
  }
  [[nodiscard]] std::size_t width() const { return number_width() + category_width(); }
  /// The category of a blank, which is `categories.size()` where it counts as unseen.
  [[nodiscard]] std::size_t blank_index() const {
    return categories.size() - (!categories.empty() && categories.back().empty() ? 1 : 0);
  }
  /// Whether the training rows had blanks. If not, a table's blank is filled and noted, and an
  /// export fills it too, but `predict` on numbers, which can give no note, refuses NaN.
  [[nodiscard]] bool knows_blanks() const {
    return blank_flag || blank_index() < categories.size();
  }
  bool operator==(const input_column&) const = default;
};

struct target_column {
  std::string name{};
  scaling scale{};              // regression only
  bool never_negative = false;  // regression only: a prediction below 0 becomes 0
  cell_format format{};
  bool operator==(const target_column&) const = default;
};

/// How the user's values map to a network's plain numbers and back.
struct encoding {
  std::vector<input_column> inputs{};
  std::vector<target_column> targets{};  // exactly one when there are classes
  /// Empty for regression. One or two classes share one output, which is high for the second;
  /// more have an output each.
  std::vector<std::string> classes{};
  /// All the training table's columns, those left out too, for matching a table by position.
  /// Empty stands for the inputs followed by the targets.
  std::vector<std::string> columns{};
  bool has_header = false;  // whether the names are the user's own, not "1", "2", ...
  char separator = 0;       // of the training file; 0 if it was not read from text
  /// If that file had an output for each class, as FANN's data has: the two values that they took.
  std::optional<interval> one_of_n{};

  [[nodiscard]] kbcc::task task() const {
    return classes.empty() ? kbcc::task::regress : kbcc::task::classify;
  }
  [[nodiscard]] std::size_t network_inputs() const {
    std::size_t count = 0;
    for (const input_column& column : inputs) count += column.width();
    return count;
  }
  [[nodiscard]] std::size_t network_outputs() const {
    if (classes.empty()) return targets.size();
    return classes.size() > 2 ? classes.size() : 1;
  }
  bool operator==(const encoding&) const = default;
};

}  // namespace kbcc
