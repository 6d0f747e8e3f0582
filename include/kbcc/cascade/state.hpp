#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <kbcc/detail/products.hpp>
#include <kbcc/training/fixed_weights.hpp>
#include <kbcc/training/network_error.hpp>

namespace kbcc::detail {

/// A growing network with the values of its frozen part cached over the training rows. The output
/// solver and the candidate pool both work on it.
template <real Real>
class cascade_state {
 public:
  static constexpr std::size_t sum_count = output_error<Real>::sum_count;

  network<Real> net;
  row_cache<Real> rows;
  output_error<Real> error;
  reduction<Real> reducer;
  random_generator random;
  fixed_weights<Real> fixed;  // among the output block's
  /// Counts the changes to rows and weights from outside, so that a phase knows to catch up.
  std::size_t revision = 0;

  /// The output block of `start` is widened to read every column.
  cascade_state(network<Real> start, output_error<Real> measure, const execution& where,
                std::uint64_t seed)
      : net(std::move(start)), error(std::move(measure)), reducer(where), random(seed) {
    const block<Real> output = net.remove_output();
    net.add(output.reading({0, net.columns()}));
  }

  [[nodiscard]] instruction_set set() const { return reducer.set(); }
  /// The inputs and hidden values.
  [[nodiscard]] std::size_t frozen_columns() const { return net.columns() - net.outputs(); }

  void set_data(const dataset_view<Real>& data, bool mix) {
    check_fits(net, data.whole());
    row_cache<Real> fresh(data, mix ? &random : nullptr, false);
    fresh.expand_classes(set());
    for (std::size_t b = 0; b + 1 < net.blocks().size(); ++b) cache(net, b, fresh);
    error.aim_at(data);
    rows = std::move(fresh);
  }

  /// Computes the values of the hidden blocks again, from block `first` on.
  void recache(std::size_t first) {
    for (std::size_t b = first; b + 1 < net.blocks().size(); ++b) cache(net, b, rows);
  }

  /// The encoder option.
  void disconnect_inputs() {
    const std::span<Real> weights = net.parameters(net.blocks().size() - 1);
    for (std::size_t o = 0; o < net.output_block().width(); ++o) {
      for (std::size_t i = 0; i < net.inputs(); ++i) {
        const std::size_t place = net.output_block().shape().place(o, i);
        weights[place] = 0;
        fixed.fix(weights, place);
      }
    }
  }

  void exchange(archive& io) {
    std::span<Real> weights = net.parameters(net.blocks().size() - 1);
    io(weights, rows, error, revision);
    fixed.exchange(io, weights.size());
    if (io.loading()) recache(0);
  }

  /// `output` reads the recruit's values too.
  void install(block<Real> recruit, block<Real> output) {
    network<Real> grown = net;
    grown.remove_output();
    grown.add(std::move(recruit));
    grown.add(std::move(output));
    cache(grown, grown.blocks().size() - 2, rows);
    fixed.widen(net.output_block().shape(), grown.output_block().shape());
    fixed.restore(set(), grown.parameters(grown.blocks().size() - 1).data());
    net = std::move(grown);
  }

  /// Zeroes its output weights. An unbounded recruit's values can overflow the error at once.
  void silence_last_recruit() {
    const std::size_t output = net.blocks().size() - 1;
    for (std::size_t o = 0; o < net.output_block().width(); ++o)
      for (std::size_t c = net.columns_of(output - 1).first; c < frozen_columns(); ++c)
        net.weight(output, o, c) = 0;
  }

  /// One tile of the output layer, after the forward pass and the loss.
  struct output_tile {
    std::size_t index;
    tile<const Real> columns;
    activation<Real> pass;
    tile<Real> seeds;  // the loss's weighted derivatives by the net inputs
    tile<Real> spare;
  };

  /// Runs the output layer over all rows. `sums` is `sum_count` numbers for the error, then what
  /// `visit(tile, rest_of_sums)` adds, which may use `spare_columns` of scratch.
  training_error sweep(std::span<Real> sums, std::size_t spare_columns,
                       callback<void(const output_tile&, Real*)> visit) {
    const block<Real>& output = net.output_block();
    const std::size_t width = output.width();
    const std::size_t room = rows.room_for(frozen_columns()) + 4 * width + spare_columns;
    reducer.run({rows.tiles(), rows.tile_height(), room, output.shape().size() + sums.size()}, sums,
                [&](std::size_t t, tile<Real> scratch, Real* partial) {
                  scratch.rows = rows.targets[t].rows;
                  const tile<const Real> columns = rows.read(set(), {t}, frozen_columns(), scratch);
                  const activation<Real> pass{
                      take(scratch, width), take(scratch, width), {}, set()};
                  const tile<Real> terms = take(scratch, width);
                  const tile<Real> seeds = take(scratch, width);
                  run_block(output, columns, pass);
                  error.add(pass, rows.targets[t], rows.weights[t], terms, seeds, partial);
                  visit(output_tile{t, columns, pass, seeds, scratch}, partial + sum_count);
                });
    training_error result;
    error.tally(sums.data(), rows.rows, result);
    return result;
  }

  /// Puts the output weights' gradient after the error's sums.
  training_error differentiate(std::span<Real> sums) {
    return sweep(sums, 0, [this](const output_tile& part, Real* gradient) {
      add_gradient(set(), net.output_block().shape().at(gradient), part.columns, part.seeds);
    });
  }

  training_error measure() {
    buffer<Real> sums(sum_count);
    return sweep(sums, 0, [](const output_tile& /*part*/, Real* /*sums*/) {});
  }

 private:
  /// Frozen means cached: a recruit's values are computed once.
  void cache(const network<Real>& owner, std::size_t index, row_cache<Real>& into) {
    const block<Real>& frozen = owner.blocks()[index];
    const column_range values = owner.columns_of(index);
    into.set_columns(owner.columns() - owner.outputs());
    const std::size_t read = frozen.reads().end();
    const std::size_t room =
        into.room_for(read) + frozen.width() + frozen.function()->scratch_columns();
    reducer.run({into.tiles(), into.tile_height(), room, frozen.shape().size()}, {},
                [&](std::size_t t, tile<Real> scratch, Real* /*sums*/) {
                  const tile<Real> written = into.recruit_values(t, values.first, values.count);
                  scratch.rows = written.rows;
                  const tile<const Real> columns = into.read(set(), {t}, read, scratch);
                  const tile<Real> net_inputs = take(scratch, frozen.width());
                  run_block(frozen, columns, {net_inputs, written, scratch, set()});
                });
  }
};

}  // namespace kbcc::detail
