#pragma once

#include <concepts>
#include <cstddef>
#include <numeric>
#include <vector>

#include <kbcc/network/network.hpp>

namespace kbcc::detail {

/// Calls `read(columns, first_row)` with all of a network's columns, a few rows at a time.
template <real Real, expression E, std::invocable<tile<Real>, std::size_t> Read>
void read_columns(const network<Real>& net, const E& inputs, const Read& read,
                  instruction_set set = best_instruction_set()) {
  const row_reader<Real> reader(inputs, net.inputs());
  net.run_rows(
      reader.rows(), set,
      [&](tile<Real> to, std::size_t first) { rows_to_tile(reader.row(first), to, set); }, read);
}

/// The mean of each hidden value.
template <real Real>
std::vector<Real> hidden_means(const network<Real>& net, const xt::xtensor<Real, 2>& inputs,
                               instruction_set set = best_instruction_set()) {
  std::vector<double> sums(net.hidden_units());
  const auto add = [&](tile<Real> values, std::size_t /*first*/) {
    for (std::size_t h = 0; h < sums.size(); ++h) {
      const Real* const column = values.column(net.inputs() + h);
      sums[h] += std::accumulate(column, column + values.rows, 0.0);
    }
  };
  read_columns(net, inputs, add, set);
  std::vector<Real> means(sums.size());
  for (std::size_t h = 0; h < sums.size(); ++h)
    means[h] = static_cast<Real>(sums[h] / static_cast<double>(inputs.shape(0)));
  return means;
}

}  // namespace kbcc::detail
