#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/schema.hpp>
#include <kbcc/io/detail/header.hpp>

namespace kbcc::detail {

inline void validate(const read_options& options) {
  if (const auto mark = options.decimal; mark && *mark != '.' && *mark != ',')
    fail(option_and_flag("decimal"), " must be '.' or ','");
  if (const auto c = options.separator;
      c && (!is_ascii(*c) || *c == '"' || *c == 0 || is_line_end(*c) || is_digit(*c)))
    fail(option_and_flag("separator"),
         " must be one ASCII character, and no digit, double quote or line end");
}

/// The separator under which a model finds its columns' names, or else its own values.
inline char separator_for(const known_columns& known, std::string_view text) {
  const char guess = find_separator(text);
  const auto finds_names = [&](char separator) {
    const text_sample sample(text, separator);
    return sample.width <= max_columns &&
           top_finder(sample, column_shapes(sample), &known).named_by_model().has_value();
  };
  if (finds_names(guess)) return guess;
  for (const char other : usual_separators)
    if (other != guess && finds_names(other)) return other;
  const char own = known.separator();
  if (own == 0 || own == guess) return guess;
  const text_sample sample(text, own);
  const auto width = known.width_of(sample);
  const bool finds_values = width && !sample.records.empty() &&
                            sample.fits(sample.records.back()) &&
                            known.judge(sample.records.back(), *width).values > 0;
  return finds_values || finds_names(own) ? own : guess;
}

/// What the start of a text shows about all of it. The user's options come first, then a model's
/// knowledge of its columns, and last a guess.
struct csv_layout {
  table_origin origin;               // with no rows yet
  std::size_t fewest_cells = 1;      // on a line
  std::size_t most_cells = 1;        // on a line, besides blank ones at its end
  std::size_t kept_columns = 0;      // those beyond are trailing separators, if they stay blank
  std::size_t first_line = 1;        // of the data
  std::vector<std::string> names{};  // for `most_cells` columns
  comment_rule comments{};

  /// `model` may be null.
  csv_layout(text_window& window, const read_options& options, const encoding* model) {
    validate(options);
    std::optional<known_columns> known;
    if (model) known.emplace(*model);
    while (window.can_grow() && !shows_the_form(window.text(), options.separator)) window.grow();
    const std::string_view text = window.text();
    const text_sample sample(text, options.separator ? *options.separator
                                   : known           ? separator_for(*known, text)
                                                     : find_separator(text));
    if (sample.records.empty()) fail(window.name(), " is empty");
    check_size(window.name(), 0, sample.width);
    const column_shapes shapes(sample);
    const table_top top =
        top_finder(sample, shapes, known ? &*known : nullptr).find(options.header);
    origin = {.name = window.name(),
              .has_header = top.header.has_value(),
              .header_line = top.header ? top.header->line : 0,
              .notes = top.notes,
              .separator = sample.separator,
              .decimal = options.decimal.value_or(0),
              .header_is_known = options.header || known};
    fewest_cells = sample.needed;
    most_cells = sample.width;
    first_line = top.first_line;
    comments = shapes.comments();
    if (top.header) check(*top.header);
    name_columns(top.header);
    if (known && !(top.header && model->has_header))
      kept_columns = known->width_of(sample).value_or(kept_columns);
  }

  [[nodiscard]] bool fits(const record& line) const {
    return line.cells.size() >= fewest_cells && line.used() <= most_cells;
  }

  void check(const record& line) const {
    if (line.unclosed_quote)
      fail(origin.name, ", line ", line.line, ": a quote (\") is opened but not closed");
    if (fits(line)) return;
    const bool longer = line.cells.size() > fewest_cells;
    fail(origin.name, ", line ", line.line, ": expected ", count_of(fewest_cells, "cell"),
         " as on the other lines, got ", longer ? line.used() : line.cells.size(),
         longer ? "; put a cell that holds the separator in quotes"
                : "; write a missing value as NA");
  }

 private:
  void name_columns(const std::optional<record>& header) {
    kept_columns = header ? header->used() : 0;
    for (std::size_t c = 0; c < most_cells; ++c) {
      names.emplace_back(c < kept_columns ? header->cells[c] : "");
      if (names.back().empty()) names.back() = concat(header ? "column " : "", c + 1);
    }
    make_distinct(names, origin.notes);
  }
};

}  // namespace kbcc::detail
