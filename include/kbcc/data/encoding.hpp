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
  /// With so many times its own width added at each end.
  [[nodiscard]] interval widened(double widths) const {
    return {low - widths * (high - low), high + widths * (high - low)};
  }
  bool operator==(const interval&) const = default;
};

/// One of the user's input columns: a number gives one network input, a category one for each
/// of `categories`, 1 where it applies and 0 elsewhere.
struct input_column {
  std::string name{};
  std::vector<std::string> categories{};  // empty for a number
  scaling scale{};                        // numbers only
  std::vector<double> fill{};  // the network inputs for a missing value or an unseen category
  /// A column of sequences, such as DNA, gives one input_column a letter, named "COLUMN[letter]".
  std::size_t letter = 0;  // from 1; 0 for the whole cell
  /// For a column with wild numbers. One that lies e spreads beyond these is drawn in to
  /// ln(1 + ln(1 + e)) spreads beyond them, which keeps the order and is never more than 4.3.
  std::optional<interval> bounds{};

  [[nodiscard]] std::size_t width() const { return categories.empty() ? 1 : categories.size(); }
  bool operator==(const input_column&) const = default;
};

struct target_column {
  std::string name{};
  scaling scale{};  // regression only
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
