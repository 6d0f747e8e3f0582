#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/analysis/detail/columns.hpp>
#include <kbcc/network/surgery.hpp>

namespace kbcc {

/// What some hidden values do for a network, on some rows.
template <real Real>
struct part_effect {
  /// The standard deviation of what they add straight to an output's net input, as a root mean
  /// square over the outputs.
  double direct = 0;
  std::vector<Real> means{};  // of the values, for `lesion`
};

namespace detail {

/// Over a tile's rows and all outputs, the sum of squares of what some columns add to a net input,
/// beyond what they add at their means.
template <real Real>
double added_squares(const block<Real>& output, tile<Real> values, column_range part,
                     std::span<const Real> means) {
  const std::size_t first = std::max(part.first, output.reads().first);
  const std::size_t end = std::min(part.end(), output.reads().end());
  if (first >= end) return 0;
  const tile<const Real> weights = output.map().weights;
  const auto weight = [&](std::size_t c, std::size_t o) -> double {
    return weights(c - output.reads().first, o);
  };
  const auto centred = [&](std::size_t r, std::size_t c) {
    return static_cast<double>(values(r, c)) - means[c - part.first];
  };
  double sum = 0;
  if (end - first == 1) {  // the sum over rows and that over outputs are then two factors
    double gain = 0;
    for (std::size_t o = 0; o < output.width(); ++o) gain += weight(first, o) * weight(first, o);
    for (std::size_t r = 0; r < values.rows; ++r) sum += centred(r, first) * centred(r, first);
    return gain * sum;
  }
  for (std::size_t r = 0; r < values.rows; ++r) {
    for (std::size_t o = 0; o < output.width(); ++o) {
      double added = 0;
      for (std::size_t c = first; c < end; ++c) added += weight(c, o) * centred(r, c);
      sum += added * added;
    }
  }
  return sum;
}

}  // namespace detail

/// One for each of `parts`, which are ranges of hidden columns, as from `hidden_parts`.
template <real Real>
std::vector<part_effect<Real>> part_effects(const network<Real>& net,
                                            const xt::xtensor<Real, 2>& inputs,
                                            std::span<const column_range> parts) {
  const std::size_t rows = inputs.shape(0);
  if (rows == 0) detail::fail("the effects of a network's parts need at least one row");
  const std::vector<Real> means = detail::hidden_means(net, inputs);
  std::vector<part_effect<Real>> effects;
  for (const column_range part : parts) {
    if (part.first < net.inputs() || part.end() > net.inputs() + net.hidden_units())
      detail::fail("columns ", part.first, " to ", part.end() - 1, " are not all hidden values");
    const auto own = std::span(means).subspan(part.first - net.inputs(), part.count);
    effects.push_back({.means = {own.begin(), own.end()}});
  }
  const block<Real> output = net.output_block().dense();
  detail::read_columns(net, inputs, [&](tile<Real> values, std::size_t /*first*/) {
    for (std::size_t p = 0; p < parts.size(); ++p)
      effects[p].direct += detail::added_squares<Real>(output, values, parts[p], effects[p].means);
  });
  for (part_effect<Real>& effect : effects)
    effect.direct = std::sqrt(effect.direct / static_cast<double>(rows * output.width()));
  return effects;
}

}  // namespace kbcc
