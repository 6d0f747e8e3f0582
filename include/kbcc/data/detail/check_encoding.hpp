#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>

#include <kbcc/data/encoding.hpp>
#include <kbcc/data/note.hpp>
#include <kbcc/error.hpp>
#include <kbcc/real.hpp>

namespace kbcc::detail {

inline void check_scale(const std::string& name, const scaling& scale) {
  if (!is_finite(scale.centre) || !is_finite(scale.spread) || scale.spread == 0)
    fail("column ", in_quotes(name), " has a centre of ", scale.centre, " and a spread of ",
         scale.spread);
}

[[gnu::cold]] inline void check_input(const input_column& input) {
  const auto require = [&](bool holds, const char* fault) {
    if (!holds) fail("column ", in_quotes(input.name), " has ", fault);
  };
  const bool is_category = input.kind() == column_kind::category;
  const std::size_t count = input.categories.size();
  check_scale(input.name, input.scale);
  if (const auto& bounds = input.bounds)
    require(is_finite(bounds->high - bounds->low) && bounds->low <= bounds->high &&
                input.scale.spread > 0 && !is_category,
            "bounds, which must be in order, and need numbers with a spread above 0");
  require(input.fill.empty() || input.fill.size() == (is_category ? count : 1),
          "the wrong number of values to fill a blank with");
  require(!is_category || (input.periods.empty() && !input.blank_flag),
          "cycles or a flag, which a category cannot have");
  require(std::ranges::all_of(input.periods, [](double x) { return is_finite(x) && x > 0; }),
          "a period that is not above 0");
  require(input.codes.empty() ||
              (input.codes.size() == count &&
               std::ranges::adjacent_find(input.codes, std::greater_equal{}) == input.codes.end()),
          "codes, which must rise, and be one for each category");
  require(input.vectors.empty() || (count > 0 && input.vectors.size() % (count + 1) == 0 &&
                                    input.vectors.size() / (count + 1) == input.vector_width),
          "vectors, which must be one for each category and one more, all of the stated width");
}

/// Checks that an encoding is whole, and is that of a network of the given size.
inline void check_encoding(const encoding& how, std::size_t inputs, std::size_t outputs) {
  for (const input_column& column : how.inputs) check_input(column);
  for (const target_column& column : how.targets) check_scale(column.name, column.scale);
  if (how.network_inputs() != inputs || how.network_outputs() != outputs)
    fail("the columns call for a network of ", how.network_inputs(), " inputs and ",
         how.network_outputs(), " outputs, but it has ", inputs, " and ", outputs);
  if (!how.classes.empty() && how.targets.size() != 1)
    fail("classes belong to one target column, but there are ", how.targets.size());
}

}  // namespace kbcc::detail
