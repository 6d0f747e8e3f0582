#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/analysis/detail/columns.hpp>
#include <kbcc/data/dataset.hpp>
#include <kbcc/network/removal.hpp>
#include <kbcc/network/surgery.hpp>

namespace kbcc::detail {

/// A network without its first block, and rows that hold that block's values as inputs.
template <real Real>
struct remainder {
  network<Real> net;
  dataset<Real> data;
  std::size_t first_value;          // the input that holds the first of them
  std::vector<column_range> parts;  // the first block's, among the inputs

  /// As `remove_parts` on the original, whose hidden parts and values these count.
  [[nodiscard]] network<Real> without(std::span<const std::size_t> indices,
                                      std::span<const Real> held) const {
    network<Real> cut = net;
    std::vector<std::size_t> later;
    for (const std::size_t index : indices) {
      if (index >= parts.size())
        later.push_back(index - parts.size());
      else
        cut = lesion(std::move(cut), parts[index],
                     held.subspan(parts[index].first - first_value, parts[index].count));
    }
    return remove_parts(cut, later, held.last(net.hidden_units()));
  }
};

/// No lesion changes the first block's values, so they need be computed only once. It gives
/// nothing where that would save too little to be worth the memory.
template <real Real>
std::optional<remainder<Real>> after_first_block(const network<Real>& whole,
                                                 const dataset<Real>& data, instruction_set set) {
  if (whole.hidden_blocks().empty()) return std::nullopt;
  const block<Real>& first = whole.blocks()[0];
  if (first.reads().count < 32 || 2 * first.weight_count() < whole.weight_count())
    return std::nullopt;

  std::size_t dropped = whole.inputs();  // the leading inputs, which no later block reads
  for (const block<Real>& each : whole.blocks().subspan(1))
    dropped = std::min(dropped, each.reads().first);
  const std::size_t inputs = whole.columns_of(0).end() - dropped;
  remainder<Real> rest{
      network<Real>(inputs),
      {xt::xtensor<Real, 2>::from_shape({data.rows(), inputs}), data.targets, data.weights},
      whole.inputs() - dropped,
      {}};
  for (const column_range part : hidden_parts(whole))
    if (part.first < dropped + inputs) rest.parts.push_back({part.first - dropped, part.count});
  for (const block<Real>& each : whole.blocks().subspan(1))
    rest.net.add(each.renumbered([&](std::size_t column) { return column - dropped; }));
  const auto keep = [&](tile<Real> values, std::size_t row) {
    tile_to_rows(values.slice(dropped, inputs), &rest.data.inputs(row, 0), set);
  };
  read_columns(whole, data.inputs, keep, set);
  return rest;
}

}  // namespace kbcc::detail
