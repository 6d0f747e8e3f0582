#pragma once

// Learning near what is already known, which few rows can afford.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include <kbcc/data/folds.hpp>
#include <kbcc/fit/connected_source.hpp>
#include <kbcc/fit/recipe/minibatch.hpp>

namespace kbcc::recipe {

/// Installs a source whose answer counts for as much as the rows bear out, times `belief`, and
/// never for more than it claims. Nothing trains, so it runs even once time is up.
template <real Real = float>
struct installation {
  detail::connected_source<Real> source;
  double belief = 1;
  double share_step = 0.8, least_share = 0.01;

  learner<Real> start(fold<Real>& part) const {
    return [this, &part](member<Real>& grown) {
      install(part, grown);
      return false;
    };
  }

  void install(fold<Real>& part, member<Real>& grown) const {
    network<Real>& net = grown.network;
    const block<Real> old = net.remove_output();
    const std::size_t first = net.columns();
    net.add(source.fed);
    const std::vector<scaling> scales =
        detail::column_scalings(detail::values_of(source.fed, part.rows.whole().inputs), part.rows);
    const auto output_for = [&](double share) {
      block<Real> output = old.reading({0, net.columns()});
      for (std::size_t o = 0; o < output.width(); ++o) {
        for (std::size_t k = 0; k < scales.size(); ++k) {
          const double weight = share * source.agreement[o][k];
          output.weight(o, first + k) = static_cast<Real>(weight);
          if (!source.calibrated) output.offset(o) -= static_cast<Real>(weight * scales[k].centre);
        }
      }
      return output;
    };
    // The source's values are cached, so that each share costs one pass of the outputs.
    network<Real> tried = net;
    tried.add(output_for(0));
    detail::cascade_state<Real> cached(tried, {part.task.loss, old.function(), {}, 0}, part.where(),
                                       0);
    cached.set_data(part.rows, false);
    double best_share = 0, least = cached.measure().loss;
    for (double share = 1; share > least_share; share *= share_step) {
      std::ranges::copy(output_for(share).parameters(),
                        cached.net.parameters(cached.net.blocks().size() - 1).begin());
      const double loss = cached.measure().loss;
      if (loss < least) std::tie(least, best_share) = std::pair{loss, share};
    }
    net.add(output_for(std::min(1.0, belief * best_share)));
    grown.recruits.push_back({.name = std::string(source.fed.function()->name()),
                              .is_source = true,
                              .outputs = source.fed.outputs()});
  }
};

/// How far new rows may override what is known. An L2 penalty pulls the weights toward their
/// starting values. It is not scaled by the number of rows, so more rows outweigh it.
struct transfer_prior {
  double belief;       // as in `installation`
  double output_pull;  // for each unit of a column's variance
  double noise;        // on the inputs, times their spread within a class
  /// A source's input map may shift and rescale each input more freely than mix them.
  double shift_pull = 1, scale_pull = 30, mix_pull = 300;
};

/// Installs a source, if there is one. Then it trains the output weights and that source's input
/// map, all pulled toward where they start.
template <real Real = float>
struct adaptation {
  transfer_prior prior;
  std::optional<detail::connected_source<Real>> source{};
  minibatch training{.length = 0.6, .decay = 0};
  double rate = 0.02;

  learner<Real> start(fold<Real>& part) const {
    return [this, &part](member<Real>& grown) {
      if (source) installation<Real>{*source, prior.belief}.install(part, grown);
      const bool map_trains = source && source->map_trains;
      auto settings = training.settings(part, grown, part.rows.rows());
      std::get<optimizer::adam>(settings.optimizer).rate = rate;
      if (part.task.classifies())
        settings.input_noise = prior.noise * spread_within_classes(part.rows);
      settings.frozen_blocks = grown.network.hidden_blocks().size() - (map_trains ? 1 : 0);
      settings.anchor = pulls(grown.network, part.rows, map_trains);
      minibatch::train(part, grown, part.rows, settings);
      return false;
    };
  }

 private:
  /// The root mean square distance of an input from its class's mean.
  static double spread_within_classes(const dataset_view<Real>& rows) {
    constexpr double without_repeats = 0.5;
    const std::vector<double> classes = detail::strata(rows);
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
    return freedom > 0 ? std::sqrt(scatter / static_cast<double>(freedom)) : without_repeats;
  }

  /// As `backprop_options::anchor`.
  network<Real> pulls(const network<Real>& net, const dataset_view<Real>& rows,
                      bool map_trains) const {
    const std::size_t output = net.blocks().size() - 1;
    const auto per_row = [&](double pull) {
      return static_cast<Real>(pull / static_cast<double>(rows.rows()));
    };
    network<Real> anchor = net;
    for (std::size_t b = 0; b <= output; ++b) std::ranges::fill(anchor.parameters(b), Real{0});
    for (std::size_t m = 0; map_trains && m < net.blocks()[output - 1].width(); ++m) {
      anchor.offset(output - 1, m) = per_row(prior.shift_pull);
      for (std::size_t i = 0; i < net.inputs(); ++i)
        anchor.weight(output - 1, m, i) =
            per_row(net.blocks()[output - 1].weight(m, i) != 0 ? prior.scale_pull : prior.mix_pull);
    }
    const std::vector<scaling> hidden =
        detail::column_scalings(net.hidden_values(rows.whole().inputs), rows);
    const column_range reads = net.output_block().reads();
    for (std::size_t o = 0; o < net.outputs(); ++o) {
      anchor.offset(output, o) = per_row(std::max(1.0, prior.output_pull));
      for (std::size_t c = reads.first; c < reads.end(); ++c) {
        const scaling size = c < net.inputs() ? scaling{} : hidden[c - net.inputs()];
        anchor.weight(output, o, c - reads.first) =
            per_row(prior.output_pull * (size.centre * size.centre + size.spread * size.spread));
      }
    }
    return anchor;
  }
};

}  // namespace kbcc::recipe
