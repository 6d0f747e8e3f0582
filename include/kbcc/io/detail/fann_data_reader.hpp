#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/table.hpp>
#include <kbcc/io/detail/format_reader.hpp>
#include <kbcc/io/detail/records.hpp>

namespace kbcc::detail {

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
  columns.back().one_of_values = {low, high};
  return true;
}

/// FANN data starts with a line of three counts. So may a table of three columns, but its other
/// lines have three cells too, and add up to those counts only by chance.
inline bool is_fann_data(text_window& window) {
  token_reader tokens = first_tokens(window);
  const auto sizes = read_fann_sizes(tokens);
  if (!sizes) return false;
  const std::size_t promised = sizes->patterns * (sizes->inputs + sizes->outputs);
  // Counting further would hold a long stream in memory.
  constexpr std::size_t most_counted_bytes = std::size_t{1} << 24;
  while (true) {
    const std::string_view text = window.text().substr(0, most_counted_bytes);
    const bool is_whole = window.is_last() && text.size() < most_counted_bytes;
    const bool can_grow = window.can_grow() && text.size() < most_counted_bytes;
    record_reader reader(text, ' ');
    record line;
    while (reader.next(line) && line.used() == 0) continue;
    if (line.cells.size() != 3) return false;
    const bool tabbed = text.find('\t') < reader.position();

    std::size_t lines = 0, of_three = 0, cells = 0;
    while (reader.next(line) && (!line.cut_short || !can_grow)) {
      if (line.used() == 0) continue;
      of_three += line.cells.size() == 3 ? 1U : 0U;
      cells += line.cells.size();
      if (++lines == 100 && of_three <= 60 && !tabbed) return true;
    }
    if (can_grow && window.grow()) continue;
    if (is_whole ? cells == promised : cells <= promised) return true;
    // Tabs may enclose blank cells, or texts with spaces.
    return !tabbed && of_three * 3 < lines * 2;
  }
}

class fann_data_reader final : public format_reader {
 public:
  explicit fann_data_reader(text_window& window) : window_(window), tokens_(first_tokens(window)) {
    const auto sizes = read_fann_sizes(tokens_);
    if (!sizes)
      fail(window.name(),
           ", line 1: FANN data starts with the numbers of patterns, inputs and outputs");
    sizes_ = *sizes;
    if (width() > max_columns)
      fail(window.name(), ": ", promise(), ", more than the limit of ", max_columns, " columns");
  }

  [[nodiscard]] bool at_end() const override { return rows_ == sizes_.patterns; }

  table read(const batch_size& size) override {
    const std::string& name = window_.name();
    if (size.is_whole_table() && sizes_.patterns * width() > max_cells)
      fail(name, ": ", promise(), ", more than the limit of ", max_cells, " cells");
    table_origin origin{.name = name, .has_header = false};
    std::vector<column> columns(width());
    for (std::size_t c = 0; c < columns.size(); ++c) columns[c].name = concat(c + 1);
    for (; !at_end() && !size.is_reached(origin.lines.size(), width(), 0); ++rows_) {
      for (std::size_t c = 0; c < columns.size(); ++c) {
        columns[c].numbers.push_back(next_number(c));
        if (c == 0) origin.lines.push_back(tokens_.line());
      }
    }
    if (at_end() && !tokens_.next(window_).empty())
      fail(name, " goes on at line ", tokens_.line(), ", but ", promise());

    origin.targets = join_one_of_n(columns, sizes_.inputs) ? 1 : sizes_.outputs;
    table result(std::move(origin));
    for (column& each : columns) result.add_cells(std::move(each));
    return result;
  }

 private:
  [[nodiscard]] std::size_t width() const { return sizes_.inputs + sizes_.outputs; }

  [[nodiscard]] std::string promise() const {
    return concat("its first line, read as FANN data, promises ",
                  count_of(sizes_.patterns, "pattern"), " of ", count_of(sizes_.inputs, "input"),
                  " and ", count_of(sizes_.outputs, "output"));
  }

  double next_number(std::size_t c) {
    const std::string_view token = tokens_.next(window_);
    if (token.empty())
      fail(window_.name(), " ends after ", count_of(rows_, "pattern"), ", but ", promise());
    const auto value = plain_number(token);
    if (!value)
      fail(window_.name(), ", line ", tokens_.line(), ", column ", c + 1,
           ": expected a finite number in FANN data, got ", in_quotes(token),
           token.find(',') == std::string_view::npos ? "" : "; write a decimal point, not a comma");
    return *value;
  }

  text_window& window_;
  token_reader tokens_;
  fann_sizes sizes_{};
  std::size_t rows_ = 0;
};

}  // namespace kbcc::detail
