#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <kbcc/detail/affine.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/detail/xtensor.hpp>
#include <kbcc/limits.hpp>
#include <kbcc/network/function.hpp>

namespace kbcc {
namespace detail {

// Built in the member's initialiser, it makes g++ 12 crash.
inline std::vector<std::size_t> no_inputs() { return {}; }

}  // namespace detail

/// One entry in a pool's list: a unit or a source, and how many copies of it compete.
template <real Real = float>
struct candidate {
  kbcc::function<Real> function;
  std::size_t copies = 4;
  /// Units side by side in each copy, recruited together. A source has its own width.
  std::size_t units = 1;
  /// Input weights start within +-this. None: scaled to the number of columns read.
  std::optional<double> weight_range = detail::default_weight_range;
  /// A sibling joins the deepest hidden layer, so it does not read that layer.
  bool sibling = false;
  /// Makes the first copy of a source start directly connected: input m feeds its input m.
  bool direct = false;
  /// For a direct copy, in place of that: a row for each of the source's inputs, holding a weight
  /// for each of the network's inputs and then an offset.
  xt::xtensor<Real, 2> input_map{};
  /// The network's inputs, by index, to which it is not connected.
  std::vector<std::size_t> masked_inputs = detail::no_inputs();

  [[nodiscard]] bool is_source() const { return function->kind() == function_kind::source; }
  /// The net inputs of one copy.
  [[nodiscard]] std::size_t width() const { return is_source() ? function->inputs() : units; }

  void validate(std::size_t network_inputs) const {
    detail::check_count("copies", copies, limits::values);
    detail::check_count("units", units, is_source() ? 1 : limits::values);
    if (weight_range) detail::check_not_negative("weight_range", *weight_range);
    if (direct && !is_source())
      detail::fail("only a source can be directly connected, not the unit ", function->name());
    for (const std::size_t input : masked_inputs)
      if (input >= network_inputs)
        detail::fail("masked_inputs: no input ", input, " in a network of ", network_inputs);
    if (input_map.size() == 0) return;
    if (!direct) detail::fail("an input_map is for a direct copy: set direct too");
    if (input_map.shape(0) != width() || input_map.shape(1) != network_inputs + 1)
      detail::fail("the input_map of '", function->name(), "' must be ", width(), " by ",
                   network_inputs + 1, ", got ", input_map.shape(0), " by ", input_map.shape(1));
    for (const Real weight : input_map.storage())
      detail::check_option(true, "each weight of an input_map", "finite", weight);
  }
};

}  // namespace kbcc
