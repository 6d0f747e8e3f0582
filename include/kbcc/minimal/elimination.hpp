#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include <kbcc/data/dataset_view.hpp>
#include <kbcc/data/folds.hpp>
#include <kbcc/minimal/moments.hpp>
#include <kbcc/network/removal.hpp>

namespace kbcc::detail {

/// Backward elimination by least squares. A block that read a removed value reads in its place
/// the best linear stand-in among its other columns: a constant unit folds into the offsets, and
/// a duplicate merges with its twin. With H the inverse of those columns' moments, removing column
/// j moves weights w by -w[j] H[j] / H[j][j], at a squared error of w[j]^2 / H[j][j].
template <real Real>
class elimination {
 public:
  /// The network must have a hidden unit.
  elimination(const network<Real>& net, const dataset<Real>& rows, instruction_set set)
      : net_(with_dense_readers(net)), parts_(hidden_parts(net_)), gone_(net_.columns()) {
    std::size_t first = net_.inputs();
    for (std::size_t b = 0; b < net_.blocks().size(); ++b) {
      if (reads(b).end() <= net_.inputs()) continue;
      readers_.push_back({b, {}, {}});
      first = std::min(first, reads(b).first);
    }
    const moments<Real> sums(net_, rows, first, set);
    std::vector<double> worth(net_.columns());
    for (auto each = readers_.rbegin(); each != readers_.rend(); ++each) {
      each->inverse = sums.inverse(reads(each->block));
      weigh(*each, sums, worth);
    }
  }

  /// Removes parts until at most `units` hidden values are left. The first to go is the
  /// `rank`-th least missed, so that a search can try others than the obvious one.
  network<Real> down_to(std::size_t units, std::size_t rank = 0) && {
    std::vector<std::size_t> removed;
    for (std::size_t left = net_.hidden_units(); left > units; rank = 0) {
      std::vector<std::pair<double, std::size_t>> costs;
      for (std::size_t p = 0; p < parts_.size(); ++p)
        if (!gone_[parts_[p].first]) costs.emplace_back(cost(parts_[p]), p);
      std::ranges::sort(costs);
      removed.push_back(costs[rank % costs.size()].second);
      const column_range part = parts_[removed.back()];
      for (std::size_t column = part.first; column < part.end(); ++column) remove(column);
      left -= part.count;
    }
    return bridged(remove_parts(net_, removed));
  }

 private:
  /// A stand-in needs weights from all the other columns.
  static network<Real> with_dense_readers(const network<Real>& net) {
    network<Real> same(net.inputs());
    for (const block<Real>& each : net.blocks())
      same.add(each.reads().end() > net.inputs() ? each.dense() : each);
    return same;
  }

  /// A block that reads hidden values.
  struct reader {
    std::size_t block;
    std::vector<double> inverse;
    std::vector<double> effect;  // of a squared error in each net input, on the outputs' own
  };

  [[nodiscard]] column_range reads(std::size_t b) const { return net_.blocks()[b].reads(); }
  [[nodiscard]] bool takes(const reader& each, std::size_t column) const {
    return column >= reads(each.block).first && column < reads(each.block).end();
  }
  [[nodiscard]] bool all_gone(column_range columns) const {
    for (std::size_t c = columns.first; c < columns.end(); ++c)
      if (!gone_[c]) return false;
    return true;
  }
  /// The values that depend on one of a block's net inputs.
  [[nodiscard]] column_range fed_by(std::size_t b, std::size_t unit) const {
    const column_range values = net_.columns_of(b);
    const bool apart = net_.blocks()[b].function()->kind() == function_kind::unit;
    return apart ? column_range{values.first + unit, 1} : values;
  }

  /// Passes each column's `worth` back through a block. A function's mean squared slope is taken
  /// as the variance that leaves it over the variance that enters.
  void weigh(reader& each, const moments<Real>& sums, std::vector<double>& worth) const {
    const block<Real>& current = net_.blocks()[each.block];
    each.effect.assign(current.width(), 1);
    for (std::size_t k = 0; k < current.width(); ++k) {
      if (each.block + 1 < net_.blocks().size()) {
        const column_range values = fed_by(each.block, k);
        double leaving = 0;
        for (std::size_t c = values.first; c < values.end(); ++c)
          leaving += worth[c] * sums.variance(c) / static_cast<double>(values.count);
        each.effect[k] = leaving / (sums.variance(current, k) + 1e-3);
      }
      for (std::size_t i = 0; i < current.reads().count; ++i)
        worth[current.reads().first + i] += each.effect[k] * std::pow(current.weight(k, i), 2);
    }
  }

  /// The squared error of losing a part, for each value that it has. A source's values may stand
  /// in for each other, so they are costed together: w' inverse(H[part]) w.
  [[nodiscard]] double cost(column_range part) const {
    double sum = 0;
    for (const reader& each : readers_) {
      const block<Real>& current = net_.blocks()[each.block];
      const std::size_t first = std::max(part.first, current.reads().first);
      const std::size_t end = std::min(part.end(), current.reads().end());
      if (first >= end) continue;
      const std::size_t j = first - current.reads().first;
      const std::size_t count = end - first;
      const std::size_t order = current.reads().count + 1;
      std::vector<double> weights;
      for (std::size_t k = 0; k < current.width(); ++k)
        for (std::size_t i = 0; i < count; ++i)
          weights.push_back(current.map().weights(j + i, k) * std::sqrt(each.effect[k]));
      std::vector<double> solved = weights;
      if (count == 1) {
        for (double& value : solved) value /= each.inverse[j * order + j];
      } else {
        std::vector<double> square(count * count);
        for (std::size_t i = 0; i < square.size(); ++i)
          square[i] = each.inverse[(j + i / count) * order + j + i % count];
        cholesky(std::move(square), count).solve(solved);
      }
      sum += std::inner_product(weights.begin(), weights.end(), solved.begin(), 0.0);
    }
    return is_finite(sum) ? sum / static_cast<double>(part.count) : 1e300;
  }

  void remove(std::size_t column) {
    gone_[column] = true;
    for (reader& each : readers_) {
      for (std::size_t k = 0; k < each.effect.size(); ++k)
        if (all_gone(fed_by(each.block, k))) each.effect[k] = 0;
      if (takes(each, column)) substitute(each, column - reads(each.block).first);
    }
  }

  void substitute(reader& each, std::size_t j) {
    const std::size_t count = reads(each.block).count;
    const std::size_t order = count + 1;
    const std::vector<double> pivot(&each.inverse[j * order], &each.inverse[j * order] + order);
    if (!(pivot[j] > 0)) return;
    const affine<Real> map =
        net_.blocks()[each.block].shape().at(net_.parameters(each.block).data());
    for (std::size_t k = 0; k < map.width(); ++k) {
      const double share = map.weights(j, k) / pivot[j];
      for (std::size_t i = 0; i < count; ++i)
        map.weights(i, k) -= static_cast<Real>(share * pivot[i]);
      map.offsets[k] -= static_cast<Real>(share * pivot[count]);
    }
    for (std::size_t a = 0; a < order; ++a) {
      const double share = pivot[a] / pivot[j];
      for (std::size_t i = 0; i < order; ++i) each.inverse[a * order + i] -= share * pivot[i];
    }
  }

  /// Where a whole layer has gone, the next reads the one before it, with weights of 0 as yet.
  [[nodiscard]] network<Real> bridged(const network<Real>& smaller) const {
    network<Real> joined(smaller.inputs());
    column_range previous{0, smaller.inputs()};
    for (std::size_t b = 0; b < net_.blocks().size(); ++b) {
      if (all_gone(net_.columns_of(b))) continue;
      const block<Real>& kept = smaller.blocks()[joined.blocks().size()];
      block<Real> bridge(kept.function(), previous, kept.width());
      for (std::size_t k = 0; k < kept.width(); ++k) bridge.offset(k) = kept.offset(k);
      previous = {joined.columns(), kept.outputs()};
      joined.add(all_gone(reads(b)) ? bridge : kept);
    }
    return joined;
  }

  network<Real> net_;
  std::vector<column_range> parts_;
  std::vector<bool> gone_;  // for each column
  std::vector<reader> readers_;
};

template <real Real>
network<Real> eliminate(const network<Real>& net, const rows_of<Real>& rows, std::size_t units,
                        instruction_set set, std::size_t rank = 0) {
  if (net.hidden_units() <= units) return net;
  return elimination<Real>(net, sample_rows(rows, 2048 + 8 * net.hidden_units()), set)
      .down_to(units, rank);
}

}  // namespace kbcc::detail
