#pragma once

// What the figures of a model call its network's inputs and outputs.

#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/data/network_inputs.hpp>

namespace kbcc::detail {

/// More than `apart` inputs share a box, which has room only for the names of their columns.
inline std::vector<std::string> input_labels(const encoding& columns, std::size_t apart) {
  const std::vector<network_input> inputs = describe_inputs(columns);
  std::vector<std::string> labels;
  labels.reserve(inputs.size());
  for (const network_input& input : inputs)
    labels.push_back(inputs.size() > apart ? columns.inputs[input.column].name : input.name);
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
