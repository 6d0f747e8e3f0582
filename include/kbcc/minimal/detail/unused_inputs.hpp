#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/data/encoding.hpp>
#include <kbcc/network/network.hpp>
#include <kbcc/network/surgery.hpp>

namespace kbcc::detail {

/// Cuts a network off from some of the user's input columns, which it then takes at their means.
template <real Real>
class input_lesion {
 public:
  input_lesion(const encoding& how, const dataset<Real>& rows) : means_(rows.inputs.shape(1)) {
    for (const input_column& column : how.inputs)
      columns_.push_back({columns_.empty() ? 0 : columns_.back().end(), column.width()});
    for (std::size_t r = 0; r < rows.rows(); ++r)
      for (std::size_t c = 0; c < means_.size(); ++c)
        means_[c] += rows.inputs(r, c) / static_cast<double>(rows.rows());
  }

  [[nodiscard]] network<Real> without(network<Real> net, std::span<const std::size_t> cut) const {
    const std::vector<Real> held(means_.begin(), means_.end());
    for (const std::size_t column : cut) {
      const column_range inputs = columns_[column];
      net = lesion(std::move(net), inputs, std::span(held).subspan(inputs.first, inputs.count));
    }
    return net;
  }

  /// The columns that can go together. `harm(column)` screens each alone, and is above 1 for one
  /// that is needed; `bearable(columns)` has the last word.
  template <std::invocable<std::size_t> Harm, std::predicate<std::span<const std::size_t>> Bearable>
  std::vector<std::size_t> unused(const Harm& harm, const Bearable& bearable) const {
    std::vector<std::pair<double, std::size_t>> harms;
    for (std::size_t column = 0; column < columns_.size(); ++column)
      if (const double each = harm(column); each <= 1) harms.emplace_back(each, column);
    std::ranges::sort(harms);
    std::vector<std::size_t> cut;
    cut.reserve(harms.size());
    for (const auto& each : harms) cut.push_back(each.second);
    while (!cut.empty() && !bearable(cut)) cut.resize(cut.size() - 1 - cut.size() / 8);
    std::ranges::sort(cut);
    return cut;
  }

 private:
  std::vector<column_range> columns_;
  std::vector<double> means_;
};

}  // namespace kbcc::detail
