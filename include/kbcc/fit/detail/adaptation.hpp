#pragma once

// Learning near what is already known, which few rows can afford.

#include <algorithm>

#include <cmath>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include <kbcc/fit/detail/offer.hpp>

namespace kbcc::detail {

/// How far the new rows may override a source. The holds are anchors, against the loss summed over
/// rows, so they yield as rows grow.
struct stance {
  double belief;       // times the weight on the source's answer that fits the rows best
  double output_hold;  // for each unit of a column's variance
  double noise;        // times the spread of the inputs within a class
};

/// The source is nearly right, and its input map has only to be nudged.
inline constexpr stance trusting{1.5, 5, 0};
/// The source is a hint, beside what the rows themselves show.
inline constexpr stance doubting{0.5, 0.05, 1.2};

/// The root mean square distance of an input from its class's mean.
template <real Real>
double spread_within_classes(const dataset_view<Real>& rows) {
  const std::vector<double> classes = strata(rows, true);
  const std::size_t width = rows.inputs();
  std::map<double, std::pair<double, std::vector<double>>> sums;
  double scatter = 0;
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    auto& [count, mean] = sums.try_emplace(classes[r], 0, width).first->second;
    ++count;
    for (std::size_t i = 0; i < width; ++i) {
      const double step = rows.inputs(r)[i] - mean[i];
      mean[i] += step / count;
      scatter += step * (rows.inputs(r)[i] - mean[i]);
    }
  }
  const std::size_t freedom = (rows.rows() - sums.size()) * width;
  return freedom > 0 ? std::sqrt(scatter / static_cast<double>(freedom)) : 0.5;
}

/// Installs a source whose answer counts for as much as the rows bear out, times `belief`, and
/// never for more than it claims.
template <real Real>
lineage<Real> install_source(session<Real>& run, lineage<Real> grown, const rows_of<Real>& rows,
                             const offer<Real>& offered, double belief) {
  const block<Real> old = grown.net.remove_output();
  const std::size_t first = grown.net.columns();
  grown.net.add(offered.fed);
  const std::vector<scaling> scales =
      column_scalings(values_of(offered.fed, rows.whole().inputs), rows);
  const auto output_for = [&](double share) {
    block<Real> output = old.reading({0, grown.net.columns()});
    for (std::size_t o = 0; o < output.width(); ++o) {
      for (std::size_t k = 0; k < scales.size(); ++k) {
        const double weight = share * offered.agreement[o][k];
        output.weight(o, first + k) = static_cast<Real>(weight);
        if (!offered.calibrated) output.offset(o) -= static_cast<Real>(weight * scales[k].centre);
      }
    }
    return output;
  };

  // The source's values are cached, so that each share costs one pass of the outputs.
  network<Real> trial_net = grown.net;
  trial_net.add(output_for(0));
  cascade_state<Real> cached(trial_net, {run.task.loss, old.function(), {}, 0}, run.where(), 0);
  cached.set_data(rows, false);
  double best_share = 0;
  double least = cached.measure().loss;
  for (double share = 1; share > 0.01; share *= 0.8) {
    std::ranges::copy(output_for(share).parameters(),
                      cached.net.parameters(cached.net.blocks().size() - 1).begin());
    const double loss = cached.measure().loss;
    if (loss < least) std::tie(least, best_share) = std::pair{loss, share};
  }
  grown.net.add(output_for(std::min(1.0, belief * best_share)));
  grown.recruits.push_back({.name = std::string(offered.fed.function()->name()),
                            .is_source = true,
                            .outputs = offered.fed.outputs()});
  return grown;
}

/// Trains the output weights and, if `map_trains`, the newest source's input map, all held near
/// where they are. The map may rescale and shift each input more freely than mix them.
template <real Real>
lineage<Real> adapt(session<Real>& run, lineage<Real> grown, const rows_of<Real>& rows,
                    const stance& taken, bool map_trains) {
  constexpr double shift_hold = 1, scale_hold = 30, mix_hold = 300;
  const network<Real>& net = grown.net;
  const std::size_t output = net.blocks().size() - 1;
  const auto per_row = [&](double hold) {
    return static_cast<Real>(hold / static_cast<double>(rows.rows()));
  };
  network<Real> holds = net;
  for (std::size_t b = 0; b <= output; ++b) std::ranges::fill(holds.parameters(b), Real{0});
  for (std::size_t m = 0; map_trains && m < net.blocks()[output - 1].width(); ++m) {
    holds.offset(output - 1, m) = per_row(shift_hold);
    for (std::size_t i = 0; i < net.inputs(); ++i)
      holds.weight(output - 1, m, i) =
          per_row(net.blocks()[output - 1].weight(m, i) != 0 ? scale_hold : mix_hold);
  }
  const std::vector<scaling> hidden = column_scalings(net.hidden_values(rows.whole().inputs), rows);
  const column_range reads = net.output_block().reads();
  for (std::size_t o = 0; o < net.outputs(); ++o) {
    holds.offset(output, o) = per_row(std::max(1.0, taken.output_hold));
    for (std::size_t c = reads.first; c < reads.end(); ++c) {
      const scaling size = c < net.inputs() ? scaling{} : hidden[c - net.inputs()];
      holds.weight(output, o, c - reads.first) =
          per_row(taken.output_hold * (size.centre * size.centre + size.spread * size.spread));
    }
  }

  const double noise = run.task.classifies() ? taken.noise * spread_within_classes(rows) : 0;
  auto settings = settling(run, net, rows.rows(), {.noise = noise, .decay = 0}, 0.6);
  std::get<optimizer::adam>(settings.optimizer).rate = 0.02;
  settings.frozen_blocks = map_trains ? output - 1 : output;
  settings.anchor = std::move(holds);
  grown.net = trained(run, net, rows, settings);
  return grown;
}

}  // namespace kbcc::detail
