#pragma once

// A source is fed through plain weights, so only the host's encoding can draw its inputs in.

#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/data/infer_encoding.hpp>
#include <kbcc/fit/detail/input_map.hpp>

namespace kbcc::detail {

/// Takes a source's bounds, unless most of the table lies beyond them. A few rows cannot show by
/// themselves that a value is wild.
inline void adopt_bounds(input_column& input, const interval& bounds, double spread,
                         const std::vector<double>& values, bool rescale) {
  const bulk ordinary = bulk_within(values, {bounds.low - 12 * spread, bounds.high + 12 * spread});
  if (ordinary.count * 2 <= values.size() || input.scale.spread < 0) return;
  input.bounds = bounds.with(ordinary.range.low).with(ordinary.range.high);
  if (rescale) input.scale = ordinary.scale;
}

/// Lets a model that has bounds see wild values as it learned them. Without `rescale`, the scaling
/// is an earlier model's, and stays.
inline void agree_on_bounds(const encoding& theirs, const table& rows, bool rescale,
                            encoding& ours) {
  const index_list shared = shared_inputs(theirs, ours), columns = match_columns(ours, rows, false);
  const index_list all = all_rows_of(rows);
  for (std::size_t i = 0; i < shared.size(); ++i) {
    if (shared[i] == not_found || columns[shared[i]] >= rows.columns()) continue;
    input_column& input = ours.inputs[shared[i]];
    if (const auto& bounds = theirs.inputs[i].bounds; bounds && !input.bounds)
      adopt_bounds(input, *bounds, theirs.inputs[i].scale.spread,
                   numbers_in(rows.cells(columns[shared[i]]), all), rescale);
  }
}

}  // namespace kbcc::detail
