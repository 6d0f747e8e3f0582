#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>

#include <kbcc/data/row_reader.hpp>
#include <kbcc/detail/callback.hpp>
#include <kbcc/detail/denormals.hpp>
#include <kbcc/detail/finite.hpp>
#include <kbcc/detail/transpose.hpp>
#include <kbcc/network/graph.hpp>
#include <kbcc/network/pass.hpp>
#include <kbcc/network/workspace.hpp>

namespace kbcc {

/// Blocks in order of evaluation, over one table of columns: plain numbers in, plain numbers out.
/// It is a value; copies share their sources. Every const call is safe from many threads.
template <real Real = float>
class network : public detail::graph<Real> {
 public:
  using value_type = Real;
  using detail::graph<Real>::graph;

  /// One row of outputs for each row of `rows`. One dimension is a single row or, for a network
  /// of one input, a column.
  template <number_matrix E>
  [[nodiscard]] xt::xtensor<Real, 2> predict(const E& rows,
                                             instruction_set set = best_instruction_set()) const {
    return columns_for(rows, {this->columns() - this->outputs(), this->outputs()}, set);
  }

  /// The hidden values for each row.
  template <number_matrix E>
  [[nodiscard]] xt::xtensor<Real, 2> hidden_values(
      const E& rows, instruction_set set = best_instruction_set()) const {
    return columns_for(rows, {this->inputs(), this->hidden_units()}, set);
  }

  /// One row, with no allocation. The outputs last until the workspace's next use.
  std::span<const Real> predict(std::span<const Real> row, workspace<Real>& memory) const {
    if (row.size() != this->inputs())
      detail::fail("the network has ", this->inputs(), " inputs, but the row has ", row.size());
    return run_row(memory, [&](std::span<Real> to) {
      detail::copy_row(memory.set(), row.data(), row.size(), to.data());
    });
  }

  /// A workspace that is already large enough.
  [[nodiscard]] workspace<Real> make_workspace(instruction_set set = best_instruction_set()) const {
    workspace<Real> memory(set);
    memory.row(this->forward_columns());
    return memory;
  }

  /// One row whose inputs `fill` writes in place.
  template <std::invocable<std::span<Real>> Fill>
  std::span<Real> run_row(workspace<Real>& memory, const Fill& fill) const {
    static_cast<void>(this->output_block());
    const detail::network_pass<Real> pass(*this, memory.row(this->forward_columns()), memory.set());
    fill(std::span(pass.inputs().data, this->inputs()));
    detail::check_finite(memory.set(), pass.inputs().read_only(), 0, "inputs");
    pass.forward();
    const tile<Real> outputs = pass.output().values;
    return {outputs.data, outputs.columns};
  }

  /// Any number of rows, a tile at a time: `fill(inputs, first_row)` writes a tile's inputs and
  /// `read(columns, first_row)` takes what it wants of the result.
  void run_rows(std::size_t rows, instruction_set set,
                detail::callback<void(tile<Real>, std::size_t)> fill,
                detail::callback<void(tile<Real>, std::size_t)> read) const {
    static_cast<void>(this->output_block());
    detail::supported(set);
    const std::size_t step =
        std::min<std::size_t>(rows, this->columns() > 4096 ? 16 : 256 / sizeof(Real));
    detail::tile_buffer<Real> scratch(this->forward_columns(), step);
    for (std::size_t first = 0; first < rows; first += step) {
      const detail::network_pass<Real> pass(*this, scratch.view(std::min(step, rows - first)), set);
      fill(pass.inputs(), first);
      detail::check_finite(set, pass.inputs().read_only(), first, "inputs");
      {
        const detail::flush_denormals scope;
        pass.forward();
      }
      read(pass.values(), first);
    }
  }

 private:
  template <number_matrix E>
  xt::xtensor<Real, 2> columns_for(const E& rows, column_range wanted, instruction_set set) const {
    const detail::row_reader<Real> reader(rows, this->inputs());
    auto result = xt::xtensor<Real, 2>::from_shape({reader.rows(), wanted.count});
    run_rows(
        reader.rows(), set,
        [&](tile<Real> to, std::size_t first) { detail::rows_to_tile(reader.row(first), to, set); },
        [&](tile<Real> from, std::size_t first) {
          detail::tile_to_rows(from.slice(wanted.first, wanted.count),
                               result.data() + first * wanted.count, set);
        });
    return result;
  }
};

}  // namespace kbcc
