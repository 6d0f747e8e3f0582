#pragma once

// Changed copies of a network, of the same shape. The original, and its sources, stay as they are.

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <kbcc/network/network.hpp>

namespace kbcc {

/// A copy that takes nothing from some columns: an input, one of `hidden_parts`, or a block's
/// `columns_of`. It acts as if their values were 0 or, given one for each, the constants `held`.
template <real Real>
network<Real> lesion(network<Real> net, column_range cut,
                     std::type_identity_t<std::span<const Real>> held = {}) {
  const std::size_t read = net.columns() - net.outputs();
  if (cut.first > read || cut.count > read - cut.first)
    detail::fail("cannot lesion ", cut.count, " columns from column ", cut.first, ": there are ",
                 read, " inputs and hidden values");
  if (!held.empty() && held.size() != cut.count)
    detail::fail(held.size(), " constants were given for ", cut.count, " columns");
  for (std::size_t b = 0; b < net.blocks().size(); ++b) {
    const column_range reads = net.blocks()[b].reads();
    for (std::size_t c = std::max(cut.first, reads.first); c < std::min(cut.end(), reads.end());
         ++c) {
      for (std::size_t unit = 0; unit < net.blocks()[b].width(); ++unit) {
        if (net.blocks()[b].weight(unit, c - reads.first) == 0) continue;
        const Real weight = std::exchange(net.weight(b, unit, c - reads.first), 0);
        if (!held.empty()) net.offset(b, unit) += weight * held[c - cut.first];
      }
    }
  }
  return net;
}

/// A copy that takes nothing from any hidden block whose source or unit has this name.
template <real Real>
network<Real> lesion(network<Real> net, std::string_view name) {
  bool found = false;
  for (std::size_t b = 0; b < net.hidden_blocks().size(); ++b) {
    if (net.blocks()[b].function()->name() != name) continue;
    const column_range values = net.columns_of(b);
    net = lesion(std::move(net), values);
    found = true;
  }
  if (!found) detail::fail("the network has no hidden block named '", name, "'");
  return net;
}

/// A copy in which one block has another function, such as an edited copy of its source.
template <real Real>
network<Real> with_function(const network<Real>& net, std::size_t index,
                            const std::type_identity_t<function<Real>>& applied) {
  const std::size_t outputs = net.columns_of(index).count;
  const block<Real> fresh = net.blocks()[index].applying(applied);
  if (fresh.outputs() != outputs)
    detail::fail("block ", index, " gives ", outputs, " values, but '", applied->name(),
                 "' would give ", fresh.outputs());
  network<Real> changed(net.inputs());
  for (std::size_t b = 0; b < net.blocks().size(); ++b)
    changed.add(b == index ? fresh : net.blocks()[b]);
  return changed;
}

}  // namespace kbcc
