#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/detail/order.hpp>

namespace kbcc::detail {

template <class Cell>
  requires std::is_arithmetic_v<Cell>
std::span<const Cell> row_of(const xt::xtensor<Cell, 2>& matrix, std::size_t row) {
  return {matrix.data() + row * matrix.shape(1), matrix.shape(1)};
}

/// A data set with one row for each distinct pattern of inputs.
template <real Real>
struct distinct_rows {
  dataset<Real> data;
  std::size_t contradicted = 0;                   // patterns whose targets disagree
  std::pair<std::size_t, std::size_t> example{};  // two rows of the first such

  /// Where targets differ by more than `tolerance`, classes take the weightiest, numbers the mean.
  distinct_rows(const dataset<Real>& all, bool classes, double tolerance) {
    const auto before = [&](std::size_t a, std::size_t b) {
      const auto one = row_of(all.inputs, a), other = row_of(all.inputs, b);
      if (!std::ranges::equal(one, other)) return std::ranges::lexicographical_compare(one, other);
      return std::ranges::lexicographical_compare(row_of(all.categories, a),
                                                  row_of(all.categories, b));
    };
    std::vector<std::size_t> order(all.rows());
    std::iota(order.begin(), order.end(), std::size_t{0});
    sort_indices(order, before);

    const std::size_t width = all.targets.shape(1);
    std::vector<std::size_t> kept;
    std::vector<Real> targets;
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
      std::vector<double> mean(width, no_target<Real>), totals(width), firsts(width);
      std::map<Real, double> votes;
      std::optional<std::size_t> dissenter;
      for (; end < order.size() && !before(order[first], order[end]); ++end) {
        const double weight = all.weights.empty() ? 1 : all.weights[order[end]];
        if (classes) votes[all.targets(order[end], 0)] += weight;
        for (std::size_t o = 0; o < width; ++o) {
          const double target = all.targets(order[end], o);
          if (target == no_target<Real>) continue;
          if (totals[o] == 0) mean[o] = firsts[o] = target;
          if (std::abs(target - firsts[o]) > tolerance) dissenter = order[end];
          totals[o] += weight;
          mean[o] += (target - mean[o]) * weight / totals[o];
        }
      }
      if (dissenter && contradicted++ == 0) example = {order[first], *dissenter};
      const auto distance = [&](std::size_t row) {
        if (classes && width == 1) return -votes[all.targets(row, 0)];
        double sum = 0;
        for (std::size_t o = 0; o < width; ++o) sum += std::pow(all.targets(row, o) - mean[o], 2);
        return sum;
      };
      kept.push_back(std::ranges::min(std::span(order).subspan(first, end - first), {}, distance));
      for (std::size_t o = 0; o < width; ++o)
        targets.push_back(classes ? all.targets(kept.back(), o) : static_cast<Real>(mean[o]));
    }
    data = take_rows(all, kept);
    data.weights.clear();
    std::ranges::copy(targets, data.targets.data());
  }
};

}  // namespace kbcc::detail
