#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/detail/archive.hpp>
#include <kbcc/detail/buffer.hpp>
#include <kbcc/detail/transpose.hpp>
#include <kbcc/random.hpp>

namespace kbcc::detail {

/// A table of any number of rows, as tiles. It can gain columns.
template <real Real>
class panels {
 public:
  panels() = default;
  panels(std::size_t rows, std::size_t columns)
      : rows_(rows), tiles_(divide_up(rows, tile_rows), {columns, std::min(rows, tile_rows)}) {}

  [[nodiscard]] std::size_t count() const { return tiles_.size(); }
  tile<Real> operator[](std::size_t t) { return tiles_[t].view(rows_in(t)); }
  tile<const Real> operator[](std::size_t t) const { return tiles_[t].view(rows_in(t)); }
  /// Where the tile after `t` lies, if the table is too large to stay in cache; else null.
  [[nodiscard]] const Real* upcoming(std::size_t t) const {
    const tile<const Real> next = (*this)[(t + 1) % count()];
    return rows_ * next.columns * sizeof(Real) > (std::size_t{1} << 19) ? next.data : nullptr;
  }
  void set_columns(std::size_t columns) {
    for (tile_buffer<Real>& each : tiles_) each.set_columns(columns);
  }

  /// Copies `to.rows` rows into `to`: runs of `Run` rows, starting at `starts`.
  template <std::size_t Run>
  void gather(const std::size_t* starts, const tile<Real>& into) const {
    Real* const data = into.data;
    const std::size_t stride = into.stride, columns = into.columns;  // memcpy might alias `into`
    for (std::size_t r = 0; r < into.rows; r += Run, ++starts) {
      const tile<const Real> from = (*this)[*starts / tile_rows];
      const Real* first = from.data + *starts % tile_rows;
#pragma GCC unroll 2
      for (std::size_t c = 0; c < columns; ++c)
        std::memcpy(data + c * stride + r, first + c * from.stride, Run * sizeof(Real));
    }
  }

  /// Of the first `columns` alone.
  void exchange(archive& io, std::size_t columns) {
    for (std::size_t t = 0; t < count(); ++t)
      for (std::size_t c = 0; c < columns; ++c)
        io.bytes((*this)[t].column(c), rows_in(t) * sizeof(Real));
  }

 private:
  [[nodiscard]] std::size_t rows_in(std::size_t t) const {
    return std::min(tile_rows, rows_ - t * tile_rows);
  }

  std::size_t rows_ = 0;
  std::vector<tile_buffer<Real>> tiles_;
};

/// Returns the number of rows.
template <real Real>
std::size_t check_shape(const dataset<Real>& data) {
  if (data.rows() == 0) fail("the training data has no rows");
  if (data.inputs.shape(1) == 0) fail("the training data has no input columns");
  if (data.targets.shape(0) != data.rows())
    fail("there are ", data.rows(), " rows of inputs but ", data.targets.shape(0), " of targets");
  if (data.targets.shape(1) == 0) fail("the training data has no target columns");
  if (!data.weights.empty() && data.weights.size() != data.rows())
    fail("there are ", data.rows(), " rows but ", data.weights.size(), " row weights");
  return data.rows();
}

/// Checks them too. No weights stand for 1 each.
template <real Real>
double mean_row_weight(std::span<const Real> given) {
  double sum = 0;
  for (std::size_t r = 0; r < given.size(); ++r) {
    if (!is_finite(given[r]) || given[r] < 0)
      fail("row weights must be 0 or more, but row ", r + 1, " has ", given[r]);
    sum += given[r];
  }
  if (!given.empty() && sum == 0) fail("every row has a weight of 0");
  return given.empty() ? 1 : sum / static_cast<double>(given.size());
}

/// The training rows as kernels want them, checked.
template <real Real>
struct row_cache {
  std::size_t rows = 0;
  panels<Real> columns;  // the inputs and, in a cascade, each recruit's values
  panels<Real> targets;
  panels<Real> weights;  // scaled to a mean of 1

  row_cache() = default;

  /// With `mixer`, the rows are stored in random order, so that any run of them is a fair sample.
  row_cache(const dataset<Real>& data, random_generator* mixer)
      : rows(check_shape(data)),
        columns(rows, data.inputs.shape(1)),
        targets(rows, data.targets.shape(1)),
        weights(rows, 1),
        inputs_(data.inputs.shape(1)) {
    const double mean_weight = mean_row_weight<Real>(data.weights);
    if (mixer) order_ = mixer->permutation(rows);
    fill(columns, data.inputs, order_, "inputs");
    fill(targets, data.targets, order_, "targets");
    for (std::size_t r = 0; r < rows; ++r)
      weights[r / tile_rows](r % tile_rows, 0) = static_cast<Real>(
          data.weights.empty() ? 1 : data.weights[mixer ? order_[r] : r] / mean_weight);
  }

  /// Rows in the fullest tile.
  [[nodiscard]] std::size_t tile_height() const { return std::min(rows, tile_rows); }

  /// `given` is in the data set's order. Returns the targets and their weights, for the goal.
  dataset<Real> reweigh(std::span<const Real> given) {
    if (given.size() != rows) fail("there are ", rows, " rows but ", given.size(), " row weights");
    const double mean_weight = mean_row_weight<Real>(given);
    dataset<Real> aim{xt::xtensor<Real, 2>::from_shape({rows, 0}),
                      xt::xtensor<Real, 2>::from_shape({rows, targets[0].columns}),
                      {given.begin(), given.end()}};
    for (std::size_t r = 0; r < rows; ++r) {
      const std::size_t from = order_.empty() ? r : order_[r];
      weights[r / tile_rows](r % tile_rows, 0) = static_cast<Real>(given[from] / mean_weight);
      for (std::size_t o = 0; o < aim.targets.shape(1); ++o)
        aim.targets(from, o) = targets[r / tile_rows](r % tile_rows, o);
    }
    return aim;
  }

  /// Without the values of recruits, which can be computed again.
  void exchange(archive& io) {
    if (rows == 0) return;
    columns.exchange(io, inputs_);
    targets.exchange(io, targets[0].columns);
    weights.exchange(io, 1);
    for (std::size_t r = 0; r < rows; ++r)
      archive::require(weights[r / tile_rows](r % tile_rows, 0) >= 0);
    io.empty_or(rows, order_);
    for (const std::size_t row : order_) archive::require(row < rows);
  }

 private:
  /// An empty `order` leaves the rows as they come.
  static void fill(panels<Real>& table, const xt::xtensor<Real, 2>& values,
                   const std::vector<std::size_t>& order, std::string_view what) {
    const instruction_set set = best_instruction_set();  // copying is exact on any
    const std::size_t width = values.shape(1);
    buffer<Real> mixed(order.empty() ? 0 : table[0].rows * width);
    for (std::size_t t = 0; t < table.count(); ++t) {
      const tile<Real> to = table[t];
      for (std::size_t r = 0; r < to.rows && !order.empty(); ++r)
        std::copy_n(values.data() + order[t * tile_rows + r] * width, width, &mixed[r * width]);
      rows_to_tile(order.empty() ? values.data() + t * tile_rows * width : mixed.data(), to, set);
      if (!all_finite(set, to.read_only())) check_finite_rows(values, what);
    }
  }

  static void check_finite_rows(const xt::xtensor<Real, 2>& values, std::string_view what) {
    const std::size_t width = values.shape(1);
    for (std::size_t i = 0; i < values.size(); ++i)
      if (!is_finite(values.data()[i]))
        fail_not_finite(what, i / width, i % width, values.data()[i]);
  }

  std::size_t inputs_ = 0;
  std::vector<std::size_t> order_;  // each row's place in the data set, if they are mixed
};

}  // namespace kbcc::detail
