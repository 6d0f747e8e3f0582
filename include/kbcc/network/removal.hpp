#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/network/network.hpp>

namespace kbcc {

/// The smallest parts that can be taken out: each hidden unit, and each source as a whole.
template <real Real>
std::vector<column_range> hidden_parts(const network<Real>& net) {
  std::vector<column_range> parts;
  for (std::size_t b = 0; b < net.hidden_blocks().size(); ++b) {
    const column_range values = net.columns_of(b);
    const std::size_t size =
        net.blocks()[b].function()->kind() == function_kind::unit ? 1 : values.count;
    for (std::size_t first = values.first; first < values.end(); first += size)
      parts.push_back({first, size});
  }
  return parts;
}

/// A really smaller network, without the `hidden_parts` at the given indices. It behaves as if
/// their values were 0 or, given `held` (one number for each hidden value), those constants.
template <real Real>
network<Real> remove_parts(const network<Real>& net, std::span<const std::size_t> indices,
                           std::type_identity_t<std::span<const Real>> held = {}) {
  if (!held.empty() && held.size() != net.hidden_units())
    detail::fail("the network has ", net.hidden_units(), " hidden values, but ", held.size(),
                 " constants were given");
  const std::vector<column_range> parts = hidden_parts(net);
  std::vector<bool> removed(net.columns());
  for (const std::size_t index : indices) {
    if (index >= parts.size()) detail::fail("no hidden part ", index, " among ", parts.size());
    for (std::size_t c = parts[index].first; c < parts[index].end(); ++c) removed[c] = true;
  }
  std::vector<std::size_t> renumbered(net.columns() + 1);
  for (std::size_t c = 0; c < net.columns(); ++c)
    renumbered[c + 1] = renumbered[c] + (removed[c] ? 0 : 1);

  network<Real> smaller(net.inputs());
  for (std::size_t b = 0; b < net.blocks().size(); ++b) {
    const block<Real>& old = net.blocks()[b];
    const column_range values = net.columns_of(b);
    const std::size_t kept = renumbered[values.end()] - renumbered[values.first];
    if (kept == 0) continue;
    const bool units = old.function()->kind() == function_kind::unit;
    const std::size_t first = renumbered[old.reads().first];
    const std::size_t count = renumbered[old.reads().end()] - first;
    // A block that has lost all it read is constant: it reads one input with a weight of 0.
    block<Real> fresh(old.function(), count > 0 ? column_range{first, count} : column_range{0, 1},
                      units ? kept : old.width());
    for (std::size_t from = 0, to = 0; from < old.width(); ++from) {
      if (units && removed[values.first + from]) continue;
      fresh.offset(to) = old.offset(from);
      for (std::size_t i = 0; i < old.reads().count; ++i) {
        const std::size_t column = old.reads().first + i;
        if (!removed[column])
          fresh.weight(to, renumbered[column] - first) = old.weight(from, i);
        else if (!held.empty())
          fresh.offset(to) += old.weight(from, i) * held[column - net.inputs()];
      }
      ++to;
    }
    smaller.add(std::move(fresh));
  }
  return smaller;
}

}  // namespace kbcc
