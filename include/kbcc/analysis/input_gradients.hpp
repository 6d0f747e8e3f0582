#pragma once

#include <algorithm>
#include <cstddef>

#include <kbcc/detail/finite.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc {

/// Entry (r, o, i) is the derivative of output o by input i at row r, through sources too.
template <real Real, expression E>
xt::xtensor<Real, 3> input_gradients(const network<Real>& net, const E& rows) {
  const detail::row_reader<Real> reader(rows, net.inputs());
  const function<Real>& output = net.output_block().function();
  auto slopes = xt::xtensor<Real, 3>::from_shape({reader.rows(), net.outputs(), net.inputs()});
  const instruction_set set = best_instruction_set();
  const std::size_t step = std::min<std::size_t>(reader.rows(), 64);
  detail::tile_buffer<Real> memory(net.scratch_columns() + net.outputs(), step);
  for (std::size_t first = 0; first < reader.rows(); first += step) {
    tile<Real> scratch = memory.view(std::min(step, reader.rows() - first));
    const detail::network_pass<Real> pass(net, detail::take(scratch, net.scratch_columns()), set);
    detail::rows_to_tile(reader.row(first), pass.inputs());
    detail::check_finite(set, pass.inputs().read_only(), first, "inputs");
    pass.forward();
    for (std::size_t o = 0; o < net.outputs(); ++o) {
      detail::clear(scratch);
      std::fill_n(scratch.column(o), scratch.rows, Real{1});
      output->backward(pass.output(), scratch, pass.output_seeds());
      pass.backward(nullptr);
      const tile<Real> found = pass.input_seeds();
      for (std::size_t r = 0; r < found.rows; ++r)
        for (std::size_t i = 0; i < found.columns; ++i) slopes(first + r, o, i) = found(r, i);
    }
  }
  return slopes;
}

}  // namespace kbcc
