#pragma once

// How a raw row becomes a network's inputs, as lists that the C and ONNX exports both carry out.
// See `input_column` for the rules.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/io/detail/exported_columns.hpp>

namespace kbcc::detail {

/// From the number x in `column`, the inputs from `input` on: (x - centre) factor + shift, softly
/// clipped to `low` and `high`; a sine and a cosine for each period; and perhaps a flag. NaN or a
/// marker is a blank, which gives `fill`, 0s and a flag of 1.
struct number_step {
  std::size_t column, input;
  double centre, factor, shift;  // the shift makes up for a centre rounded to float
  double low, high, fill;
  std::span<const double> markers, periods;
  bool flag;
};

/// From the category in `column`, `width` inputs from `input` on. Its index is its place among the
/// `codes` if there are any, and else the number itself. A blank has the index `blank`, and
/// whatever else is no category has the index `count`.
struct lookup_step {
  std::size_t column, input, width, count, blank;
  std::span<const double> codes;
  /// If so, a category gives a 1 among 0s, and `table` has only the row for the index `count`.
  bool one_hot;
  std::vector<double> table;  // a row of `width` numbers for each index
};

/// What stands for no limit, in a list of limits.
inline double largest_number(bool doubles) {
  return doubles ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
}

/// One number from each of `items`.
template <std::ranges::range Items, std::invocable<const std::ranges::range_value_t<Items>&> Part>
std::vector<double> list_of(const Items& items, const Part& part) {
  std::vector<double> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(static_cast<double>(std::invoke(part, item)));
  return values;
}

/// It borrows the encoding.
struct row_expansion {
  std::vector<number_step> numbers;
  std::vector<lookup_step> lookups;  // those with codes come last
  bool has_bounds = false;

  row_expansion(const encoding& columns, bool doubles) {
    for (std::size_t c = 0, input = 0; c < columns.inputs.size(); ++c) {
      const input_column& column = columns.inputs[c];
      if (column.number_width() > 0) numbers.push_back(number(column, c, input, doubles));
      if (!column.categories.empty())
        lookups.push_back(lookup(column, c, input + column.number_width()));
      has_bounds = has_bounds || column.bounds;
      input += column.width();
    }
    std::ranges::sort(lookups, {}, [](const lookup_step& step) {
      return std::pair(!step.codes.empty(), step.column);
    });
  }

 private:
  static number_step number(const input_column& column, std::size_t c, std::size_t input,
                            bool doubles) {
    const scaling scale = column.scale;
    const auto scaled = [&](double x) { return (x - scale.centre) / scale.spread; };
    const double centre = doubles ? scale.centre : exportable<float>(scale.centre);
    return {.column = c,
            .input = input,
            .centre = centre,
            .factor = 1 / scale.spread,
            .shift = scaled(centre),
            .low = column.bounds ? scaled(column.bounds->low) : -largest_number(doubles),
            .high = column.bounds ? scaled(column.bounds->high) : largest_number(doubles),
            .fill = blank_fill(column),
            .markers = column.format.missing_numbers,
            .periods = column.periods,
            .flag = column.blank_flag};
  }

  static lookup_step lookup(const input_column& column, std::size_t c, std::size_t input) {
    const bool one_hot = column.vectors.empty();
    std::vector<double> table(column.vectors.begin(), column.vectors.end());
    if (one_hot && column.kind() == column_kind::category) table = column.fill;
    if (one_hot) table.resize(column.category_width());
    return {.column = c,
            .input = input,
            .width = column.category_width(),
            .count = column.categories.size(),
            .blank = column.blank_index(),
            .codes = column.codes,
            .one_hot = one_hot,
            .table = std::move(table)};
  }
};

/// An output y gives the prediction centre + spread y, but at least `floor`.
struct target_lists {
  std::vector<double> centre, spread, floor;

  target_lists(const encoding& columns, bool doubles) {
    for (const target_column& target : columns.targets) {
      centre.push_back(target.scale.centre);
      spread.push_back(target.scale.spread);
      floor.push_back(target.never_negative ? 0 : -largest_number(doubles));
    }
  }
};

}  // namespace kbcc::detail
