#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/analysis/detail/columns.hpp>
#include <kbcc/detail/gram.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc::detail {

/// The mean products of a network's columns from `first` on, and of a last, constant one.
template <real Real>
class moments {
 public:
  moments(const network<Real>& net, const dataset<Real>& rows, std::size_t first,
          instruction_set set)
      : first_(first), shape_{net.columns() - net.outputs() - first} {
    buffer<Real> sums(shape_.size());
    tile_buffer<Real> spare(shape_.columns, tile_rows);
    tile_buffer<Real> weights(1, tile_rows);
    const auto add = [&](tile<Real> values, std::size_t row) {
      const tile<Real> weight = weights.view(values.rows);
      for (std::size_t r = 0; r < values.rows; ++r)
        weight(r, 0) = rows.weights.empty() ? 1 : rows.weights[row + r];
      shape_.add(set, sums.data(), values.slice(first, shape_.columns), weight,
                 spare.view(values.rows));
    };
    read_columns(net, rows.inputs, add, set);
    lower_ = shape_.matrix(sums.data());
    const double total = lower_.back();
    for (double& sum : lower_) sum = is_finite(sum) ? sum / total : 0;
  }

  [[nodiscard]] double variance(std::size_t column) const {
    return std::max(0.0, covariance(column, column));
  }

  /// That of one of a block's net inputs.
  [[nodiscard]] double variance(const block<Real>& reader, std::size_t unit) const {
    const column_range reads = reader.reads();
    const Real* weights = reader.map().weights.column(unit);
    double sum = 0;
    for (std::size_t i = 0; i < reads.count; ++i)
      for (std::size_t j = i; j < reads.count; ++j)
        sum += (i == j ? 1 : 2) * covariance(reads.first + i, reads.first + j) * weights[i] *
               weights[j];
    return std::max(0.0, sum);
  }

  /// The inverse of the matrix for some columns and the constant. A little ridge keeps two nearly
  /// equal units from standing in for a third by huge weights.
  [[nodiscard]] std::vector<double> inverse(column_range columns) const {
    const gram<Real> part{columns.count};
    const auto index = [&](std::size_t i) {
      return i < columns.count ? columns.first + i - first_ : shape_.columns;
    };
    std::vector<double> matrix(part.size());
    std::vector<double> result(part.size());
    for (std::size_t j = 0; j < part.order(); ++j) {
      for (std::size_t i = j; i < part.order(); ++i)
        matrix[j * part.order() + i] = at(index(j), index(i));
      if (j < columns.count) matrix[j * part.order() + j] += 1e-4 * variance(columns.first + j);
      result[j * part.order() + j] = 1;
    }
    part.factor(matrix, 1).solve(result);
    return result;
  }

 private:
  /// For j <= i.
  [[nodiscard]] double at(std::size_t j, std::size_t i) const {
    return lower_[j * shape_.order() + i];
  }
  [[nodiscard]] double covariance(std::size_t a, std::size_t b) const {
    return at(a - first_, b - first_) -
           at(a - first_, shape_.columns) * at(b - first_, shape_.columns);
  }

  std::size_t first_;
  gram<Real> shape_;
  std::vector<double> lower_;
};

}  // namespace kbcc::detail
