#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include <kbcc/analysis/detail/remainder.hpp>
#include <kbcc/detail/order.hpp>
#include <kbcc/loss/squared_error.hpp>
#include <kbcc/network/removal.hpp>
#include <kbcc/training/network_error.hpp>

namespace kbcc {

struct lesion_options {
  kbcc::goal goal{};
  /// Holds a lesioned part at its mean over the rows, in place of 0. A constant unit, which only
  /// stands in for an offset, then counts as not functional.
  bool hold_mean = false;
  kbcc::execution execution{};
  /// Once this returns true, the parts that have not been tried stay.
  std::function<bool()> stop = [] { return false; };
};

/// Parts are given by their index in `hidden_parts`.
template <real Real>
struct lesion_result {
  /// Hanson and Pratt's count: the parts that cannot go when each is removed alone. It is too low
  /// where two back each other up.
  std::vector<std::size_t> needed_alone;
  /// The parts left when as many as can go have been removed one after another.
  std::vector<std::size_t> functional;
  /// The network of just those, which does as well as the original.
  kbcc::network<Real> network;
};

/// Finds the hidden units and sources that matter. A part can go if the goal is still met without
/// it or, where the network did not meet it, if neither the misses nor the squared error grow.
template <real Real>
lesion_result<Real> lesion_test(const network<Real>& net, const dataset<Real>& data,
                                const lesion_options& options = {}) {
  detail::network_error<Real> judge(
      {loss::squared_error{}, net.output_block().function(), options.goal, 0}, options.execution);
  judge.set_data(net, data, nullptr);
  const training_error whole = judge.measure(net);
  const std::vector<Real> held = options.hold_mean
                                     ? detail::hidden_means(net, data.inputs, judge.set())
                                     : std::vector<Real>(net.hidden_units());

  const auto rest = detail::after_first_block(net, data, judge.set());
  if (rest) judge.set_data(rest->net, rest->data, nullptr);
  const auto without = [&](const std::vector<std::size_t>& parts) {
    return judge.measure(rest ? rest->without(parts, held) : remove_parts(net, parts, held));
  };
  const auto acceptable = [&](const training_error& error) {
    constexpr double slack = 1.01;  // a decayed unit moves the error a little either way
    return error.solved || (!whole.solved && error.misses <= whole.misses &&
                            error.squared_error <= slack * whole.squared_error);
  };

  std::vector<std::size_t> needed;
  std::vector<std::size_t> left(hidden_parts(net).size());
  std::vector<double> damage;
  std::iota(left.begin(), left.end(), std::size_t{0});
  for (const std::size_t part : left) {
    if (options.stop()) return {left, left, net};
    const training_error error = without({part});
    damage.push_back(error.squared_error);
    if (!acceptable(error)) needed.push_back(part);
  }

  // The least missed go first. One removal can free another, so go round until nothing changes.
  detail::sort_indices(left, [&](std::size_t a, std::size_t b) { return damage[a] < damage[b]; });
  std::vector<std::size_t> gone;
  const auto can_go = [&](std::size_t part) {
    if (options.stop()) return false;
    gone.push_back(part);
    if (acceptable(without(gone))) return true;
    gone.pop_back();
    return false;
  };
  while (std::erase_if(left, can_go) > 0) {
  }
  std::ranges::sort(left);
  return {std::move(needed), std::move(left), remove_parts(net, gone, held)};
}

}  // namespace kbcc
