#pragma once

// FANN's saved networks (.net), in and out.

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <kbcc/detail/file.hpp>
#include <kbcc/io/detail/expansion.hpp>
#include <kbcc/io/detail/fann_reader.hpp>
#include <kbcc/io/detail/fann_writer.hpp>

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

/// A model of one-of-n outputs as a classifier: the highest output names the class, from 1, as in
/// a table of FANN data. A FANN file cannot say that this is what its outputs mean.
template <real Real>
model<Real> as_classifier(const model<Real>& one_of_n) {
  encoding how = one_of_n.encoding();
  network<Real> net = one_of_n.network();
  const std::size_t count = net.outputs();
  if (!how.classes.empty() || count < 2)
    detail::fail("a classifier is made from a model of two or more numeric outputs");
  // The block reads the outputs in raw units. At this gain, a 1 beside a 0 means 99%.
  constexpr double gain = 4.6;
  const bool pair = count == 2;
  block<Real> choice(pair ? function<Real>(unit::asymmetric_sigmoid{}) : unit::softmax{},
                     {net.columns() - count, count}, pair ? 1 : count);
  for (std::size_t o = 0; o < count; ++o) {
    const double signed_gain = pair && o == 0 ? -gain : gain;
    choice.weight(pair ? 0 : o, o) = static_cast<Real>(signed_gain * how.targets[o].scale.spread);
    choice.offset(pair ? 0 : o) += static_cast<Real>(signed_gain * how.targets[o].scale.centre);
    how.classes.push_back(detail::concat(o + 1));
  }
  net.add(std::move(choice));
  how.targets = {{how.targets[0].name}};
  how.columns.clear();
  return {std::move(net), std::move(how)};
}

}  // namespace kbcc
