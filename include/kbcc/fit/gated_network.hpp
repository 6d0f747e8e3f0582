#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include <kbcc/fit/fold.hpp>
#include <kbcc/unit/all.hpp>

namespace kbcc {

/// The blocks that `recipe::gated` adds to a network, and their first weights.
struct gated_shape {
  std::size_t own_units = 3;       // for each number
  std::size_t most_numbers = 200;  // with more, they get none
  double step_slope = 8;           // of steps and bends, which start at the number's quantiles
  double wave_frequency = 2;       // the standard deviation of the sines' weights
  double own_weight = 0.3;         // the first weights from own units, beside those from inputs
  std::vector<std::size_t> widths{44, 52};  // of the dense blocks; each reads the one before
  double offset_range = 0.5;
  std::size_t most_known_values = 64;  // a network's hidden values are read if there are no more

  /// The kernels work on four units at once.
  [[nodiscard]] gated_shape widened(double factor) const {
    gated_shape other = *this;
    for (std::size_t& width : other.widths)
      width = 4 * static_cast<std::size_t>(std::ceil(static_cast<double>(width) * factor / 4));
    return other;
  }
};

/// A member's network with new blocks before its outputs, within the fold's budgets. It adds the
/// dense ones to the member's recruits. The new output weights are 0, so it answers as before.
template <real Real = float>
class gated_network {
 public:
  network<Real> net;
  std::size_t gate_block = 0;
  std::vector<std::size_t> gate_of;  // as in `gate_options`

  gated_network(fold<Real>& part, member<Real>& from, const gated_shape& shape)
      : net(from.network), shape_(shape), random_(part.next_seed()) {
    const block<Real> old = net.remove_output();
    const bool fresh = net.blocks().empty();
    std::size_t room = part.room(from);
    gate_of = part.task.column_of_input;
    if (net.columns() <= net.inputs() + shape.most_known_values) {
      while (gate_of.size() < net.columns()) gate_of.push_back(gate_of.size());
      const std::size_t own = shape.own_units * part.task.numbers.size();
      const std::size_t dense = std::accumulate(shape.widths.begin(), shape.widths.end(), own);
      if (own > 0 && part.task.numbers.size() <= shape.most_numbers && dense <= room) {
        add_own_units(part);
        room -= own;
      }
    }
    std::vector<std::size_t> gated(gate_of.size());
    std::iota(gated.begin(), gated.end(), std::size_t{0});
    gate_block = net.blocks().size();
    const std::size_t first = net.columns();
    block<Real> gates = block<Real>::per_input(unit::linear{}, std::move(gated));
    for (std::size_t i = 0; i < net.inputs(); ++i)
      gates.offset(i) = -static_cast<Real>(part.task.means[i]);
    net.add(std::move(gates));

    for (std::size_t width : shape.widths) {
      width = std::min(width, room);
      if (width == 0 || part.room(from) == 0) break;
      add_dense(part.options.unit.value_or(unit::smooth_relu{}), width);
      from.recruits.push_back({std::string(net.output_block().function()->name()), false, width});
      room -= width;
    }
    // A new network's inputs reach the outputs through their gates alone.
    net.add(fresh ? old.renumbered([first](std::size_t c) { return first + c; })
                        .reading({first, net.columns() - first})
                  : old.reading({0, net.columns()}));
  }

 private:
  /// Steps, sines and bends win on different tables, so members take them in turn.
  void add_own_units(const fold<Real>& part) {
    const std::size_t count = shape_.own_units, kind = part.index % 3;
    std::vector<std::size_t> columns;
    for (const std::size_t input : part.task.numbers) {
      columns.insert(columns.end(), count, input);
      gate_of.insert(gate_of.end(), count, part.task.column_of_input[input]);
    }
    own_units_ = columns.size();
    const std::array<function<Real>, 3> kinds{unit::tanh{}, unit::sine{}, unit::smooth_relu{}};
    block<Real> own = block<Real>::per_input(kinds[kind], columns);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      const double share =
          (static_cast<double>(k % count) + random_.uniform()) / static_cast<double>(count);
      // A bend faces the nearer end, so that it is 0 for most rows.
      double weight = kind == 2 && share < 0.5 ? -shape_.step_slope : shape_.step_slope;
      double offset = -weight * part.task.quantile(k / count, share);
      if (kind == 1) {
        weight = shape_.wave_frequency * random_.normal();
        offset = random_.within(std::numbers::pi);
      }
      own.weight(k, own.inputs_of(k).first) = static_cast<Real>(weight);
      own.offset(k) = static_cast<Real>(offset);
    }
    net.add(std::move(own));
  }

  void add_dense(const function<Real>& unit, std::size_t width) {
    const column_range reads = net.columns_of(net.blocks().size() - 1);
    const std::size_t first_own = reads.count - std::exchange(own_units_, 0);
    const double range = std::sqrt(3 / static_cast<double>(reads.count));
    block<Real> dense(unit, reads, width);
    for (std::size_t k = 0; k < width; ++k) {
      dense.offset(k) = static_cast<Real>(random_.within(shape_.offset_range));
      for (std::size_t i = 0; i < reads.count; ++i)
        dense.weight(k, i) =
            static_cast<Real>(random_.within(i < first_own ? range : shape_.own_weight * range));
    }
    net.add(std::move(dense));
  }

  const gated_shape& shape_;
  random_generator random_;
  std::size_t own_units_ = 0;  // among the columns that the next dense block reads
};

/// The same answers without a block of gates on the first columns: the dense blocks after it take
/// the gates into their weights.
template <real Real>
network<Real> without_gates(const network<Real>& net, std::size_t gate_block) {
  const block<Real>& gates = net.blocks()[gate_block];
  const column_range gated = net.columns_of(gate_block);
  const auto gate = gates.per_input_at(gates.parameters().data());
  const auto moved = [&](std::size_t c) {
    return c < gated.first ? c : c < gated.end() ? c - gated.first : c - gated.count;
  };
  network<Real> plain(net.inputs());
  for (const block<Real>& each : net.blocks().first(gate_block)) plain.add(each);
  for (const block<Real>& each : net.blocks().subspan(gate_block + 1)) {
    const column_range reads = each.reads();
    const std::size_t first = moved(reads.first);
    block<Real> fresh(each.function(), {first, moved(reads.end() - 1) + 1 - first}, each.width());
    const auto from = each.map();
    const auto to = fresh.map();
    for (std::size_t k = 0; k < each.width(); ++k) {
      to.offsets[k] = from.offsets[k];
      for (std::size_t i = 0, c = reads.first; i < reads.count; ++i, ++c) {
        const bool is_gated = c >= gated.first && c < gated.end();
        to.weights(moved(c) - first, k) +=
            from.weights(i, k) * (is_gated ? gate.weights[moved(c)] : 1);
        if (is_gated) to.offsets[k] += from.weights(i, k) * gate.offsets[moved(c)];
      }
    }
    plain.add(std::move(fresh));
  }
  return plain;
}

}  // namespace kbcc
