#pragma once

// FANN's saved networks (.net), in and out.

#include <filesystem>
#include <string>
#include <string_view>

#include <kbcc/detail/file.hpp>
#include <kbcc/io/detail/expansion.hpp>
#include <kbcc/io/detail/fann_reader.hpp>
#include <kbcc/io/detail/fann_writer.hpp>
#include <kbcc/network/as_classifier.hpp>

namespace kbcc {

/// Whether a text starts as FANN's networks do.
inline bool is_fann_network(std::string_view text) {
  return detail::without_byte_order_mark(text).starts_with("FANN_");
}

/// The model predicts what fann_scale_input, fann_run and fann_descale_output give in turn.
template <real Real = float>
model<Real> parse_fann_network(std::string_view text, std::string_view name = "the network") {
  const detail::fann_file file(text, name);
  try {
    return detail::fann_reader<Real>(file).read();
  } catch (const error& cause) {
    detail::fail(name, ": ", cause.what());
  }
}

template <real Real = float>
model<Real> load_fann_network(const std::filesystem::path& path) {
  return parse_fann_network<Real>(detail::read_file(path), path.string());
}

/// Whether a FANN program must call fann_scale_input and fann_descale_output on the exported
/// network. Only one that came with such scaling needs them; on any other they change nothing.
template <real Real>
bool needs_fann_scaling(const model<Real>& exported) {
  return detail::has_fann_columns(exported.encoding()) && detail::has_scaling(exported.encoding());
}

/// Throws, naming the unit or column, if FANN cannot express the model. Names and labels are lost.
template <real Real>
std::string format_fann_network(const model<Real>& exported) {
  detail::check_expansion(exported.network(), "FANN",
                          {limits::expanded_blocks, limits::expanded_weights});
  return detail::fann_writer<Real>(exported).write();
}

template <real Real>
void save_fann_network(const model<Real>& exported, const std::filesystem::path& path) {
  detail::write_file(path, format_fann_network(exported));
}

}  // namespace kbcc
