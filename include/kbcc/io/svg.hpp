#pragma once

// A model's wiring diagram, with its own names for the inputs and outputs.

#include <filesystem>
#include <string>

#include <kbcc/detail/file.hpp>
#include <kbcc/network/model.hpp>
#include <kbcc/plot/diagram.hpp>

namespace kbcc {

template <real Real>
std::string format_svg(const model<Real>& drawn) {
  const encoding& how = drawn.encoding();
  plot::diagram_options labels;
  for (const input_column& column : how.inputs) {
    if (column.categories.empty()) labels.inputs.push_back(column.name);
    for (const std::string& each : column.categories)
      labels.inputs.push_back(column.name + " = " + each);
  }
  for (const target_column& column : how.targets) labels.outputs.push_back(column.name);
  if (how.classes.size() > 2) labels.outputs = how.classes;
  return plot::diagram(drawn.network(), labels);
}

template <real Real>
void save_svg(const model<Real>& drawn, const std::filesystem::path& path) {
  detail::write_file(path, format_svg(drawn));
}

}  // namespace kbcc
