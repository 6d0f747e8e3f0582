#pragma once

// Columns of many categories, whose vectors a search learns.

#include <cstddef>
#include <cstdint>
#include <vector>

#include <kbcc/data/detail/infer_categories.hpp>
#include <kbcc/fit/options.hpp>
#include <kbcc/training/category_vectors.hpp>

namespace kbcc::detail {

/// Gives each wide column vectors that hold a category's index, for `take_indices` to find in the
/// encoded rows, and returns tables of 0s to learn in their place. Only back-propagation learns
/// them, and only for a new model with hidden units; a table too short for that to repay keeps its
/// 0/1 inputs.
template <real Real>
std::vector<category_vectors<Real>> mark_wide_columns(encoding& how, std::size_t rows,
                                                      const fit_options<Real>& options) {
  constexpr std::size_t short_table = 500, width = 4;
  std::vector<category_vectors<Real>> tables;
  if (options.paper || options.exact || options.from || !options.sources.empty() ||
      !options.pool.empty() || options.max_units == 0U || options.max_recruits == 0U ||
      rows <= short_table)
    return tables;
  std::size_t end = 0;
  for (input_column& column : how.inputs) {
    if (const std::size_t count = column.categories.size() + 1; count > few_categories + 1) {
      column.vector_width = width;
      column.vectors.assign(count * width, 0);
      for (std::size_t k = 0; k < count; ++k) column.vectors[k * width] = static_cast<float>(k);
      if (column.kind() == column_kind::category) column.fill.clear();
      tables.push_back({end + column.number_width(), xt::xtensor<Real, 2>({count, width}, 0)});
    }
    end += column.width();
  }
  return tables;
}

/// Moves those indices from the inputs to the `categories`.
template <real Real>
void take_indices(const std::vector<category_vectors<Real>>& tables, dataset<Real>& data) {
  data.categories.resize({data.rows(), tables.size()});
  for (std::size_t r = 0; r < data.rows(); ++r)
    for (std::size_t c = 0; c < tables.size(); ++c)
      data.categories(r, c) =
          static_cast<std::uint32_t>(std::exchange(data.inputs(r, tables[c].first_input), 0));
}

}  // namespace kbcc::detail
