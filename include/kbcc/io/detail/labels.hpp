#pragma once

// What the figures of a model call its network's inputs and outputs.

#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/data/network_inputs.hpp>
#include <kbcc/plot/detail/label.hpp>

namespace kbcc::detail {

inline std::string period_label(double seconds) {
  constexpr double hour = 3600, day = 24 * hour;
  return seconds > day ? number_label(seconds / day, 3) + " days"
                       : number_label(seconds / hour, 3) + " hours";
}

/// More than `apart` inputs share a box, which has room only for the names of their columns.
inline std::vector<std::string> input_labels(const encoding& columns, std::size_t apart) {
  const std::vector<network_input> inputs = describe_inputs(columns);
  std::vector<std::string> labels;
  labels.reserve(inputs.size());
  std::size_t cycles = 0;  // the sines and cosines of this date so far
  for (const network_input& input : inputs) {
    const input_column& column = columns.inputs[input.column];
    cycles = input.kind == input_kind::cycle ? cycles + 1 : 0;
    if (inputs.size() > apart)
      labels.push_back(column.name);
    else if (cycles > 0)
      labels.push_back(
          concat(input.name, " (", period_label(column.periods[(cycles - 1) / 2]), ')'));
    else
      labels.push_back(input.name);
  }
  return labels;
}

/// The one output of two classes is high for the second.
inline std::vector<std::string> output_labels(const encoding& columns) {
  if (columns.classes.size() > 2) return columns.classes;
  std::vector<std::string> labels;
  labels.reserve(columns.targets.size());
  for (const target_column& target : columns.targets)
    labels.push_back(target.name + (columns.classes.empty() ? "" : " = " + columns.classes.back()));
  return labels;
}

}  // namespace kbcc::detail
