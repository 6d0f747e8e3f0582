#pragma once

// Rows as sparse as the two spirals' or parity's cannot be predicted by a network that has not seen
// them, and yet have structure. It shows between nearest neighbours.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/random.hpp>

namespace kbcc {

namespace detail {

/// For each row, all those that are equally near to within rounding.
template <real Real>
std::vector<std::vector<std::size_t>> nearest_rows(const xt::xtensor<Real, 2>& inputs) {
  constexpr double tie = 1.001;
  const std::size_t rows = inputs.shape(0), width = inputs.shape(1);
  std::vector<std::vector<std::size_t>> nearest(rows);
  std::vector<double> distances(rows);
  for (std::size_t a = 0; a < rows; ++a) {
    for (std::size_t b = 0; b < rows; ++b) {
      Real sum = 0;
      for (const Real *x = &inputs(a, 0), *y = &inputs(b, 0), *end = x + width; x < end; ++x, ++y)
        sum += (*x - *y) * (*x - *y);
      distances[b] = a == b ? 1e300 : sum;
    }
    const double least = std::ranges::min(distances);
    for (std::size_t b = 0; b < rows; ++b)
      if (distances[b] <= tie * least) nearest[a].push_back(b);
  }
  return nearest;
}

}  // namespace detail

/// How far each row's class agrees with those of its nearest neighbours. The rows must be distinct,
/// and their first target must tell their class. It takes time in proportion to their square.
template <real Real = float>
class neighbour_test {
 public:
  explicit neighbour_test(const dataset<Real>& rows) : nearest_(detail::nearest_rows(rows.inputs)) {
    std::map<Real, std::size_t> firsts;
    std::vector<double> counts(rows.rows());
    const auto total = static_cast<double>(rows.rows());
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      classes_.push_back(firsts.try_emplace(rows.targets(r, 0), r).first->second);
      by_chance_ += 2 * counts[classes_.back()]++ / (total * std::max(1.0, total - 1));
    }
    varies_ = firsts.size() > 1;
  }

  /// 1 if all neighbours agree, and 0 if as many as by chance. Parity has nearly -1.
  [[nodiscard]] double correlation() const { return correlation_of(classes_); }

  /// The share of shuffles of the classes whose correlation is as far from 0.
  [[nodiscard]] double chance(std::uint64_t seed, std::size_t shuffles = 1000) const {
    const double found = std::abs(correlation()) - 1e-9;
    std::vector<std::size_t> shuffled = classes_;
    random_generator random(seed);
    double count = 0;
    for (std::size_t turn = 0; turn < shuffles; ++turn) {
      random.shuffle(shuffled);
      count += std::abs(correlation_of(shuffled)) > found ? 1 : 0;
    }
    return count / static_cast<double>(shuffles);
  }

 private:
  [[nodiscard]] double correlation_of(const std::vector<std::size_t>& classes) const {
    double sum = 0;
    for (std::size_t a = 0; a < classes.size(); ++a)
      for (const std::size_t b : nearest_[a])
        sum += classes[a] == classes[b] ? 1 / static_cast<double>(nearest_[a].size()) : 0;
    return varies_ ? (sum / static_cast<double>(classes.size()) - by_chance_) / (1 - by_chance_)
                   : 0;
  }

  std::vector<std::vector<std::size_t>> nearest_;
  std::vector<std::size_t> classes_;
  double by_chance_ = 0;  // that two rows have the same class
  bool varies_ = false;
};

}  // namespace kbcc
