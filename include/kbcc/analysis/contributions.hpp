#pragma once

#include <cstddef>

#include <kbcc/analysis/detail/columns.hpp>
#include <kbcc/training/network_error.hpp>

namespace kbcc {

/// What each column that the output block reads adds to each output's net input: its value times
/// its weight (Sanger; Shultz and Elman). There is a row for each row of `inputs`. With N columns
/// read, column o (N + 1) + i is that of column i to output o, and i = N is the offset.
template <real Real, expression E>
xt::xtensor<double, 2> contributions(const network<Real>& net, const E& inputs) {
  const detail::row_reader<Real> reader(inputs, net.inputs());
  const block<Real> output = net.output_block().dense();
  const detail::affine<const Real> map = output.map();
  const column_range reads = output.reads();
  const std::size_t width = map.width() * (reads.count + 1);
  if (reader.rows() * width > limits::weights)
    detail::fail(reader.rows(), " rows of ", width, " contributions pass the limit of ",
                 limits::weights, " numbers: take a sample of the rows");
  auto table = xt::xtensor<double, 2>::from_shape({reader.rows(), width});
  detail::read_columns(net, inputs, [&](tile<Real> values, std::size_t first) {
    double* next = table.data() + first * width;
    for (std::size_t r = 0; r < values.rows; ++r) {
      for (std::size_t o = 0; o < map.width(); ++o) {
        for (std::size_t i = 0; i < reads.count; ++i)
          *next++ = static_cast<double>(map.weights(i, o)) * values(r, reads.first + i);
        *next++ = map.offsets[o];
      }
    }
  });
  return table;
}

/// The contributions, each times its target scaled from the output's range to +-1, so that what
/// helps is positive. Those to a target that a row lacks are 0.
template <real Real>
xt::xtensor<double, 2> signed_contributions(const network<Real>& net, const dataset<Real>& data) {
  detail::check_fits(net, data);
  xt::xtensor<double, 2> table = contributions(net, data.inputs);
  const logistic_form range = net.output_block().function().range();
  const std::size_t each = net.output_block().reads().count + 1;
  double* next = table.data();
  for (const Real target : data.targets.storage()) {
    const double sign = target == no_target<Real>
                            ? 0
                            : (2 * target - range.low - range.high) / (range.high - range.low);
    for (std::size_t i = 0; i < each; ++i) *next++ *= sign;
  }
  return table;
}

}  // namespace kbcc
