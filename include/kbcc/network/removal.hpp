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

namespace detail {

/// A block of some of `old`'s net inputs, with weights of 0, on the columns that are left.
/// `renumbered` counts those before each old column. What has lost all it read is constant: it
/// reads the first input.
template <real Real>
block<Real> block_without(const block<Real>& old, const std::vector<std::size_t>& units,
                          const std::vector<std::size_t>& renumbered) {
  const auto left_of = [&](column_range reads) {
    const std::size_t count = renumbered[reads.end()] - renumbered[reads.first];
    return count > 0 ? column_range{renumbered[reads.first], count} : column_range{0, 1};
  };
  if (!old.is_per_input()) return {old.function(), left_of(old.reads()), units.size()};
  std::vector<std::size_t> columns;
  columns.reserve(units.size());
  for (const std::size_t unit : units) columns.push_back(left_of({old.columns()[unit], 1}).first);
  block<Real> fresh = block<Real>::per_input(old.function(), std::move(columns));
  std::ranges::fill(fresh.parameters(), Real{0});
  return fresh;
}

}  // namespace detail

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
    std::vector<std::size_t> units;
    for (std::size_t k = 0; k < old.width(); ++k)
      if (old.function()->kind() != function_kind::unit || !removed[values.first + k])
        units.push_back(k);
    block<Real> fresh = detail::block_without(old, units, renumbered);
    for (std::size_t to = 0; to < units.size(); ++to) {
      const column_range inputs = old.inputs_of(units[to]);
      fresh.offset(to) = old.offset(units[to]);
      for (std::size_t i = inputs.first; i < inputs.end(); ++i) {
        const std::size_t column = old.reads().first + i;
        if (!removed[column])
          fresh.weight(to, renumbered[column] - fresh.reads().first) = old.weight(units[to], i);
        else if (!held.empty())
          fresh.offset(to) += old.weight(units[to], i) * held[column - net.inputs()];
      }
    }
    smaller.add(std::move(fresh));
  }
  return smaller;
}

}  // namespace kbcc
