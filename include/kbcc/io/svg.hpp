#pragma once

// A model's wiring diagram, with its own names for the inputs and outputs.

#include <filesystem>
#include <string>

#include <kbcc/detail/file.hpp>
#include <kbcc/io/detail/labels.hpp>
#include <kbcc/network/model.hpp>
#include <kbcc/plot/diagram.hpp>

namespace kbcc {

template <real Real>
std::string format_svg(const model<Real>& drawn) {
  plot::diagram_options labels{.outputs = detail::output_labels(drawn.encoding())};
  labels.inputs = detail::input_labels(drawn.encoding(), labels.apart);
  return plot::diagram(drawn.network(), labels);
}

template <real Real>
void save_svg(const model<Real>& drawn, const std::filesystem::path& path) {
  detail::write_file(path, format_svg(drawn));
}

}  // namespace kbcc
