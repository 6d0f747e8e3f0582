#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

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

/// One for each of `parts`, which are ranges of hidden columns, as from `hidden_parts`.
template <real Real>
std::vector<part_effect<Real>> part_effects(const network<Real>& net,
                                            const xt::xtensor<Real, 2>& inputs,
                                            std::span<const column_range> parts) {
  const xt::xtensor<Real, 2> hidden = net.hidden_values(inputs);
  const std::size_t rows = hidden.shape(0);
  if (rows == 0) detail::fail("the effects of a network's parts need at least one row");
  const detail::affine<const Real> out = net.output_block().map();
  const column_range reads = net.output_block().reads();
  std::vector<part_effect<Real>> effects;
  for (const column_range part : parts) {
    if (part.first < net.inputs() || part.end() > net.inputs() + net.hidden_units())
      detail::fail("columns ", part.first, " to ", part.end() - 1, " are not all hidden values");
    part_effect<Real>& effect = effects.emplace_back();
    for (std::size_t c = part.first; c < part.end(); ++c) {
      double sum = 0;
      for (std::size_t r = 0; r < rows; ++r) sum += hidden(r, c - net.inputs());
      effect.means.push_back(static_cast<Real>(sum / static_cast<double>(rows)));
    }
    for (std::size_t r = 0; r < rows; ++r) {
      for (std::size_t o = 0; o < out.width(); ++o) {
        double added = 0;
        for (std::size_t c = std::max(part.first, reads.first);
             c < std::min(part.end(), reads.end()); ++c)
          added += out.weights(c - reads.first, o) *
                   (hidden(r, c - net.inputs()) - effect.means[c - part.first]);
        effect.direct += added * added;
      }
    }
    effect.direct = std::sqrt(effect.direct / static_cast<double>(rows * out.width()));
  }
  return effects;
}

}  // namespace kbcc
