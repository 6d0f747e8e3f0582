#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <kbcc/network/model.hpp>
#include <kbcc/unit/asymmetric_sigmoid.hpp>
#include <kbcc/unit/fann.hpp>

namespace kbcc {
namespace detail {

/// Whether `range()` is truly that of the function's values.
template <real Real>
bool has_known_range(const function<Real>& applied) {
  if (applied.gives_probabilities()) return true;
  return is_unit<unit::fann>(applied) && unit::fann(applied->parameters()).is_from_0_to_1();
}

/// A block that turns the outputs, in raw units, into probabilities: a 1 beside a 0 into 99%.
template <real Real>
block<Real> choice_among(const model<Real>& outputs) {
  constexpr double gain = 4.6;
  const std::size_t count = outputs.network().outputs();
  const bool pair = count == 2;
  block<Real> choice(pair ? function<Real>(unit::asymmetric_sigmoid{}) : unit::softmax{},
                     {outputs.network().columns() - count, count}, pair ? 1 : count);
  for (std::size_t o = 0; o < count; ++o) {
    const scaling& scale = outputs.encoding().targets[o].scale;
    const double factor = pair && o == 0 ? -gain : gain;
    choice.weight(pair ? 0 : o, o) = static_cast<Real>(factor * scale.spread);
    choice.offset(pair ? 0 : o) += static_cast<Real>(factor * scale.centre);
  }
  return choice;
}

}  // namespace detail

/// A model of one-of-n outputs, such as FANN's, as a classifier: the highest output names the
/// class, from 1. The network gains a block unless its outputs already serve as probabilities.
template <real Real>
model<Real> as_classifier(const model<Real>& one_of_n) {
  encoding how = one_of_n.encoding();
  network<Real> net = one_of_n.network();
  const std::size_t count = net.outputs();
  if (!how.classes.empty() || count < 2)
    detail::fail("a classifier is made from a model of two or more numeric outputs");
  const auto is_scaled = [](const target_column& target) { return target.scale != scaling{}; };
  if (count == 2 || std::ranges::any_of(how.targets, is_scaled) ||
      !detail::has_known_range(net.output_block().function()))
    net.add(detail::choice_among(one_of_n));
  for (std::size_t k = 1; k <= count; ++k) how.classes.push_back(detail::concat(k));
  how.targets = {{how.targets[0].name}};
  how.columns.clear();
  return {std::move(net), std::move(how)};
}

}  // namespace kbcc
