#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/table.hpp>
#include <kbcc/io/detail/records.hpp>
#include <kbcc/io/detail/text_window.hpp>

namespace kbcc {
namespace detail {

/// The words of a text, between any white space.
class token_reader {
 public:
  explicit token_reader(std::string_view text) : text_(text) {}

  /// Empty at the end.
  std::string_view next() {
    for (; at_ < text_.size() && is_space(text_[at_]); ++at_)
      line_ += ends_line(text_, at_) ? 1U : 0U;
    const std::size_t start = at_;
    while (at_ < text_.size() && !is_space(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }
  [[nodiscard]] std::size_t line() const { return line_; }

  /// As `next`, in the text of a window, which moves on where it must.
  std::string_view next(text_window& window) {
    while (true) {
      const std::string_view token = next();
      if (!token.empty() || window.is_last()) return token;
      window.advance(at_, line_);
      text_ = window.text();
      at_ = 0;
    }
  }

 private:
  static bool is_space(char c) { return is_blank(c) || is_line_end(c); }

  std::string_view text_;
  std::size_t at_ = 0, line_ = 1;
};

struct fann_sizes {
  std::size_t patterns, inputs, outputs;
};

/// Grows the window until it holds the three counts, and returns a reader that is about to give
/// them.
inline token_reader first_tokens(text_window& window) {
  while (true) {
    token_reader trial(window.text());
    trial.next();
    trial.next();
    if (!trial.next().empty() || !window.grow()) return token_reader(window.text());
  }
}

inline std::optional<fann_sizes> read_fann_sizes(token_reader& tokens) {
  std::array<std::size_t, 3> sizes{};
  for (std::size_t& size : sizes) {
    const std::string_view token = tokens.next();
    const auto value = plain_number(token);
    if (!value || *value < 1 || *value > 2e9 || !std::all_of(token.begin(), token.end(), is_digit))
      return {};
    size = static_cast<std::size_t>(*value);
  }
  return fann_sizes{sizes[0], sizes[1], sizes[2]};
}

/// Replaces the outputs by one column of classes, if every row has one high and the rest low.
inline bool join_one_of_n(std::vector<column>& columns, std::size_t inputs) {
  const std::size_t outputs = columns.size() - inputs;
  double low = columns[inputs].numbers[0], high = low;
  for (std::size_t c = inputs; c < columns.size(); ++c) {
    low = std::min(low, columns[c].numbers[0]);
    high = std::max(high, columns[c].numbers[0]);
  }
  if (low > 0.25 || high < 0.4) return false;  // allows 0/1, -1/1, 0.1/0.9 and -0.4/0.4
  std::vector<double> classes(columns[0].numbers.size());
  for (std::size_t k = 0; k < outputs; ++k) {
    for (std::size_t row = 0; row < classes.size(); ++row) {
      const double value = columns[inputs + k].numbers[row];
      if (value == low) continue;
      if (value != high || classes[row] != 0) return false;
      classes[row] = static_cast<double>(k + 1);
    }
  }
  if (std::count(classes.begin(), classes.end(), 0.0) > 0) return false;
  columns.resize(inputs + 1);
  columns.back().numbers = {};
  for (const double each : classes) columns.back().numbers.push_back(each);
  columns.back().one_of = outputs;
  return true;
}

inline table fann_table(text_window& window) {
  const std::string& name = window.name();
  token_reader tokens = first_tokens(window);
  const auto sizes = read_fann_sizes(tokens);
  if (!sizes)
    fail(name, ", line 1: FANN data starts with the numbers of patterns, inputs and outputs");
  const auto [patterns, inputs, outputs] = *sizes;
  const std::string promise =
      concat("its first line, read as FANN data, promises ", count_of(patterns, "pattern"), " of ",
             count_of(inputs, "input"), " and ", count_of(outputs, "output"));
  if (inputs + outputs > max_columns)
    fail(name, ": ", promise, ", more than the limit of ", max_columns, " columns");
  if (patterns * (inputs + outputs) > max_cells)
    fail(name, ": ", promise, ", more than the limit of ", max_cells, " cells");

  table_origin origin{.name = name, .has_header = false};
  std::vector<column> columns(inputs + outputs);
  for (std::size_t c = 0; c < columns.size(); ++c) columns[c].name = concat(c + 1);
  for (std::size_t row = 0; row < patterns; ++row) {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const std::string_view token = tokens.next(window);
      if (token.empty()) fail(name, " ends after ", count_of(row, "pattern"), ", but ", promise);
      const auto value = plain_number(token);
      if (!value)
        fail(name, ", line ", tokens.line(), ", column ", c + 1,
             ": expected a finite number in FANN data, got ", in_quotes(token),
             token.find(',') == std::string_view::npos ? ""
                                                       : "; write a decimal point, not a comma");
      if (c == 0) origin.lines.push_back(tokens.line());
      columns[c].numbers.push_back(*value);
    }
  }
  if (!tokens.next(window).empty())
    fail(name, " goes on at line ", tokens.line(), ", but ", promise);

  origin.targets = join_one_of_n(columns, inputs) ? 1 : outputs;
  table result(std::move(origin));
  for (column& each : columns) result.add_cells(std::move(each));
  return result;
}

}  // namespace detail

/// Reads FANN's training data: the counts of patterns, inputs and outputs, then the numbers.
/// The outputs are the default targets; one-of-n outputs become one column of classes 1 to n.
inline table parse_fann_data(std::string_view text, std::string_view name = "table") {
  detail::text_window window(text, name);
  return detail::fann_table(window);
}

inline table read_fann_data(const std::filesystem::path& path) {
  detail::text_window window(path);
  return detail::fann_table(window);
}

}  // namespace kbcc
