#pragma once

// What the two ways of shrinking share.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <kbcc/network/network.hpp>
#include <kbcc/training/result.hpp>

namespace kbcc {

/// A path in the making.
template <real Real>
struct descent {
  struct point {
    network<Real> net;
    double error;
    bool keeps_goal;
  };
  std::map<std::size_t, point, std::greater<>> points{};  // by hidden units
  std::size_t chosen = 0;
  std::optional<double> error_limit{};
  std::vector<std::size_t> unused{};  // of the encoding's input columns
  stop_reason reason = stop_reason::no_improvement;

  /// The size that was asked for, or else the smallest that keeps the goal. A layer's going can
  /// add weights, and a network with more than the original is no gain.
  void choose(std::optional<std::size_t> units) {
    const std::size_t most_weights = points.begin()->second.net.weight_count();
    chosen = points.begin()->first;
    for (const auto& [size, each] : points)
      if (units ? chosen > *units : each.keeps_goal && each.net.weight_count() <= most_weights)
        chosen = size;
  }
  [[nodiscard]] bool unchanged() const { return chosen == points.begin()->first; }
};

/// The next size below `units`: ..., 64, 48, 32, 24, 16, 12, 10, 8, 7, 6, ..., 0, with stops at
/// `wanted` and at the network's sources alone.
template <real Real>
std::size_t next_size(const network<Real>& net, std::size_t units,
                      std::optional<std::size_t> wanted) {
  const std::size_t below = units - 1;
  const std::size_t step = below <= 8 ? 1 : below < 12 ? 2 : std::bit_floor(below) / 2;
  std::size_t of_sources = 0;
  for (const block<Real>& each : net.hidden_blocks())
    if (each.function()->kind() == function_kind::source) of_sources += each.outputs();
  std::size_t next = below / step * step;
  for (const std::size_t stop : {wanted.value_or(0), of_sources})
    if (stop < units) next = std::max(next, stop);
  return next;
}

}  // namespace kbcc
