#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <kbcc/bias/concept.hpp>
#include <kbcc/network/graph.hpp>

namespace kbcc::detail {

/// One trained matrix, its gradient, and the groups that its weights are in. Group 0 is "none".
template <real Real>
struct grouped_weights {
  affine<Real> weights;
  affine<Real> gradient;
  std::vector<std::size_t> unit_groups;    // of each net input; empty if none is in a group
  std::vector<std::size_t> column_groups;  // of each column read; likewise
};

/// Numbers from `first` the groups of `count` net inputs or values of a function: one for each
/// unit, or one for a whole source. Returns the next free number.
template <real Real>
std::size_t number_groups(const function<Real>& applied, std::size_t count, std::size_t first,
                          std::vector<std::size_t>& groups) {
  const bool apart = applied->kind() == function_kind::unit;
  for (std::size_t i = 0; i < count; ++i) groups.push_back(first + (apart ? i : 0));
  return first + (apart ? count : 1);
}

/// The groups of a network's blocks from `first_block` on, whose gradients lie end to end.
template <real Real>
std::vector<grouped_weights<Real>> group_weights(graph<Real>& net, std::size_t first_block,
                                                 Real* gradient, unit_group members) {
  std::vector<grouped_weights<Real>> matrices;
  std::vector<std::size_t> of_column(net.inputs(), 0);
  std::size_t next = 1;
  for (std::size_t b = 0; b < net.blocks().size(); ++b) {
    const block<Real>& current = net.blocks()[b];
    const bool hidden = b + 1 < net.blocks().size();
    if (b >= first_block) {
      auto& matrix = matrices.emplace_back(grouped_weights<Real>{
          current.shape().at(net.parameters(b).data()), current.shape().at(gradient), {}, {}});
      gradient += current.shape().size();
      if (hidden && members != unit_group::outgoing)
        number_groups(current.function(), current.width(), next, matrix.unit_groups);
      if (current.is_per_input()) {
        // Its weights lie as those of one unit would, so they are grouped as that unit's columns.
        matrix = {matrix.weights.units(0, 1), matrix.gradient.units(0, 1), {}, matrix.unit_groups};
      } else if (current.reads().end() > net.inputs() && members != unit_group::incoming) {
        matrix.column_groups.assign(of_column.data() + current.reads().first,
                                    of_column.data() + current.reads().end());
      }
    }
    next = number_groups(current.function(), current.outputs(), next, of_column);
  }
  return matrices;
}

}  // namespace kbcc::detail
