#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/detail/reduction.hpp>
#include <kbcc/network/network.hpp>
#include <kbcc/training/batches.hpp>
#include <kbcc/training/jitter.hpp>
#include <kbcc/training/lookup_tables.hpp>
#include <kbcc/training/output_error.hpp>
#include <kbcc/training/row_cache.hpp>

namespace kbcc::detail {

/// The numbers in all of a network's padded runs of parameters.
template <real Real>
std::size_t parameter_count(const network<Real>& net) {
  std::size_t count = 0;
  for (const block<Real>& each : net.blocks()) count += each.shape().size();
  return count;
}

/// A whole network's error on some rows, and its gradient.
template <real Real>
class network_error {
 public:
  static constexpr std::size_t sum_count = output_error<Real>::sum_count;

  lookup_tables<Real> lookups;

  network_error(output_error<Real> error, const execution& where, lookup_options<Real> tables = {})
      : lookups(std::move(tables)), error_(std::move(error)), reduction_(where) {}

  /// `mixer` and `by_rows` are as for a `row_cache`.
  void set_data(const network<Real>& net, const dataset_view<Real>& data,
                random_generator* mixer = nullptr, bool by_rows = false) {
    check_fits(net, data.whole());
    row_cache<Real> rows(data, mixer, by_rows);
    lookups.set_data(data, [&rows](std::size_t row) { return rows.origin(row); });
    error_.aim_at(data);
    rows_ = std::move(rows);
  }

  void set_row_weights(std::span<const Real> weights) { error_.aim_at(rows_.reweigh(weights)); }
  void exchange(archive& io) {
    if (!lookups.tables().empty()) fail("a trainer with lookups cannot be kept in a checkpoint");
    io(rows_, error_);
  }

  [[nodiscard]] const row_cache<Real>& rows() const { return rows_; }
  [[nodiscard]] const output_error<Real>& error() const { return error_; }
  [[nodiscard]] instruction_set set() const { return reduction_.set(); }

  /// The scratch of a pass, followed by that of the targets, the loss and the row weights.
  static std::size_t scratch_columns(const network<Real>& net) {
    return net.scratch_columns() + 2 * apart(net.outputs()) + 1;
  }

  /// One tile. `fill(inputs, targets, weights)` writes its rows. `sums` is `sum_count` numbers
  /// and then, if `differentiate`, the gradient. Returns the pass.
  template <std::invocable<tile<Real>, tile<Real>, tile<Real>> Fill>
  network_pass<Real> add_tile(const network<Real>& net, const tile<Real>& scratch, Real* sums,
                              bool differentiate, const Fill& fill) const {
    const network_pass<Real> pass(net, scratch.slice(0, net.scratch_columns()), set());
    const auto [targets, terms, weights] = after_pass(net, scratch);
    fill(pass.inputs(), targets, weights);
    pass.forward();
    error_.add(pass.output(), targets, weights, terms, pass.output_seeds(), sums);
    if (differentiate) pass.backward(sums + sum_count, lookups.first_input(net.inputs()));
    return pass;
  }

  /// Fills a tile from the stored rows.
  [[nodiscard]] auto stored(const strips& which, const jitter<Real>& noise) const {
    return [this, which, &noise](const tile<Real>& inputs, const tile<Real>& targets,
                                 const tile<Real>& weights) {
      rows_.gather_columns(set(), which, inputs);
      lookups.write(which, inputs);
      noise.add_to(set(), inputs, which.index);
      rows_.gather_targets(set(), which, targets);
      rows_.weights.gather(which, weights);
    };
  }

  /// Sets `sums` for one batch, with the gradient if there is room for it.
  void sum_batch(const network<Real>& net, const batches& order, std::size_t batch,
                 std::span<Real> sums, const jitter<Real>& noise = {}) {
    const bool differentiate = sums.size() > sum_count;
    if (differentiate) lookups.begin_batch(order.rows_in(batch));
    reduction_.run(
        {order.tiles_in(batch), order.tile_height(), scratch_columns(net), 3 * net.weight_count()},
        sums, [&](std::size_t t, tile<Real> scratch, Real* partial) {
          scratch.rows = order.rows_in(batch, t);
          const strips rows = order.tile_of(batch, t);
          const auto pass = add_tile(net, scratch, partial, differentiate, stored(rows, noise));
          if (differentiate) lookups.keep_slopes(rows, pass.input_seeds());
        });
  }

  /// Each stored row's weight times its squared error or, `by_loss`, its loss.
  std::vector<double> row_errors(const network<Real>& net, bool by_loss) {
    const batches order(rows_.rows, all_rows);
    std::vector<double> errors(rows_.rows);
    buffer<Real> sums(sum_count);
    const jitter<Real> no_noise;
    const auto add = [&](std::size_t t, tile<Real> scratch, Real* partial) {
      scratch.rows = order.rows_in(0, t);
      const auto pass = add_tile(net, scratch, partial, false, stored({t}, no_noise));
      const auto [targets, terms, weights] = after_pass(net, scratch);
      const auto square = [](auto& term, const auto& y, const auto& target)
                              __attribute__((always_inline)) {
                                term = unless_blank(target, (y - target) * (y - target));
                              };
      if (!by_loss)
        elementwise(set(), square, terms, pass.output().values.read_only(), targets.read_only());
      for (std::size_t o = 0; o < terms.columns; ++o)
        for (std::size_t r = 0; r < terms.rows; ++r)
          errors[t * tile_rows + r] += weights(r, 0) * terms(r, o);
    };
    reduction_.run(
        {order.tiles_in(0), order.tile_height(), scratch_columns(net), net.weight_count()}, sums,
        add);
    return errors;
  }

  training_error measure(const network<Real>& net) {
    buffer<Real> sums(sum_count);
    sum_batch(net, batches(rows_.rows, all_rows), 0, sums);
    training_error result;
    error_.tally(sums.data(), rows_.rows, result);
    return result;
  }

 private:
  /// The scratch of the targets, the loss's terms and the row weights.
  static std::array<tile<Real>, 3> after_pass(const network<Real>& net, const tile<Real>& scratch) {
    const std::size_t first = net.scratch_columns(), step = apart(net.outputs());
    return {scratch.slice(first, net.outputs()), scratch.slice(first + step, net.outputs()),
            scratch.slice(first + 2 * step, 1)};
  }

  output_error<Real> error_;
  row_cache<Real> rows_;
  reduction<Real> reduction_;
};

}  // namespace kbcc::detail
