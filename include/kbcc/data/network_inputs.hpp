#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/data/encoding.hpp>
#include <kbcc/detail/text.hpp>

namespace kbcc {

enum class input_kind {
  continuous,  // a number of more than two values, or a date's trend
  cycle,       // a sine or cosine of a date
  flag,        // a number of two values, a blank's flag, or one category
  vector,      // an entry of a category's vector
};

/// What one of a network's inputs stands for.
struct network_input {
  std::size_t column = 0;  // the index in `encoding::inputs`
  input_kind kind = input_kind::continuous;
  std::string name{};  // "age", "age is blank", "colour = red", "day: sin 2", "store: 3"
};

/// One for each of the network's inputs, in their order.
[[gnu::cold]] inline std::vector<network_input> describe_inputs(const encoding& columns) {
  std::vector<network_input> all;
  for (std::size_t c = 0; c < columns.inputs.size(); ++c) {
    const input_column& column = columns.inputs[c];
    const auto add = [&](input_kind kind, const std::string& suffix) {
      all.push_back({c, kind, column.name + suffix});
    };
    if (column.number_width() > 0)
      add(column.two_valued ? input_kind::flag : input_kind::continuous, "");
    for (std::size_t k = 1; k <= column.periods.size(); ++k)
      for (const char* wave : {": sin ", ": cos "}) add(input_kind::cycle, detail::concat(wave, k));
    if (column.blank_flag) add(input_kind::flag, " is blank");
    for (std::size_t k = 0; k < column.category_width(); ++k) {
      if (!column.vectors.empty())
        add(input_kind::vector, detail::concat(": ", k + 1));
      else
        add(input_kind::flag,
            k == column.blank_index() ? " is blank" : " = " + column.categories[k]);
    }
  }
  return all;
}

}  // namespace kbcc
