#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc {

template <real Real = float>
struct layer {
  kbcc::function<Real> function;
  std::size_t width;
};

/// A network in which each layer reads the one before; the last gives the outputs. Weights are
/// drawn from within +-weight_range or, without one, +-sqrt(6 / (columns read + width)).
template <real Real = float>
network<Real> layered(std::size_t inputs, const std::vector<layer<Real>>& layers,
                      std::uint64_t seed = 1, std::optional<double> weight_range = std::nullopt) {
  if (layers.empty()) detail::fail("a layered network needs at least its output layer");
  if (weight_range) detail::check_not_negative("weight_range", *weight_range);
  network<Real> net(inputs);
  random_generator random(seed);
  column_range reads{0, inputs};
  for (const layer<Real>& next : layers) {
    block<Real> added(next.function, reads, next.width);
    const auto fan = static_cast<double>(reads.count + next.width);
    added.randomize(random, weight_range.value_or(std::sqrt(6 / fan)));
    reads = {net.columns(), added.outputs()};
    net.add(std::move(added));
  }
  return net;
}

}  // namespace kbcc
