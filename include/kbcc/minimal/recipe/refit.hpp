#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include <kbcc/fit/measure.hpp>
#include <kbcc/fit/recipe/minibatch.hpp>
#include <kbcc/minimal/elimination.hpp>

namespace kbcc::recipe {

/// Takes a member down to a size by elimination, and trains what is left, on rows that may be
/// noisy.
template <real Real = float>
struct refit {
  std::size_t units = 0;
  double length = 1;
  /// For each fold, the rows of a `distillation` to learn in place of its own. Without those, it
  /// learns under a ridge in proportion to the noise.
  std::span<const dataset<Real>> distilled{};
  std::optional<bias::chosen> shape{};  // annealed first, from about what a unit must earn

  double ridge_per_noise = 10, pull_per_noise = 2;
  /// A small network is cheaper to train, and harder, so it gets more steps: this over its weights.
  double usual_weights = 1500, least_length = 0.5;
  double most_length = 12, most_distilled_length = 2;
  double pace = 0.4, distilled_pace = 1.5, distilled_decay = 0.01;
  /// Steep units, such as sines, can be shaken loose by steps of the usual size. If the loss grows
  /// by this factor, steps a tenth as large are tried, and then none.
  double spoiled = 1.25;
  std::size_t sample_rows = 2048;

  learner<Real> start(fold<Real>& part) const {
    return [this, &part](member<Real>& learned) {
      if (part.interruption()) return false;
      const dataset_view<Real> rows =
          distilled.empty() ? part.rows : lent_if_large(distilled[part.index]);
      const bool cuts = learned.network.hidden_units() > units;
      learned.network = detail::eliminate(learned.network, rows, units, part.where().set);
      const dataset<Real> sample = detail::sample_rows(rows, sample_rows);
      detail::network_error<Real> judge = judge_of(part.task, sample, {}, part.where());
      // An output's mean squared error, over the number of rows: what one weight gains by chance.
      const auto noise = [&] {
        const double squares = judge.measure(learned.network).squared_error;
        const auto count = static_cast<double>(sample.rows() * rows.outputs() * rows.rows());
        return detail::is_finite(squares) ? squares / count : 0;
      };
      auto chosen = settings(part, learned, rows.rows());
      if (shape && cuts) {
        auto biased = chosen;
        biased.bias = with_pull(*shape, pull_per_noise * noise());
        biased.schedule = strength::annealed{};
        minibatch::train(part, learned, rows, biased);
      }
      chosen.bias = {bias::quadratic{}, distilled.empty() ? ridge_per_noise * noise() : 0};
      const double before = judge.measure(learned.network).loss;
      for (int attempt = 0; attempt < 2; ++attempt) {
        member<Real> after = learned;
        minibatch::train(part, after, rows, chosen);
        if (judge.measure(after.network).loss <= spoiled * before) {
          learned = std::move(after);
          break;
        }
        std::get<optimizer::adam>(chosen.optimizer).rate /= 10;
      }
      return false;
    };
  }

 private:
  auto settings(fold<Real>& part, const member<Real>& learned, std::size_t rows) const {
    const bool distils = !distilled.empty();
    const double share = usual_weights / static_cast<double>(learned.network.weight_count());
    const minibatch way{
        .length =
            length * std::clamp(share, least_length, distils ? most_distilled_length : most_length),
        .decay = distils ? distilled_decay : 0,
        .pace = distils ? distilled_pace : pace};
    return way.settings(part, learned, rows);
  }
};

}  // namespace kbcc::recipe
