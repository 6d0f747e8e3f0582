#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>

#include <kbcc/minimal/detail/imitation.hpp>
#include <kbcc/minimal/detail/shrinking.hpp>

namespace kbcc::detail {

/// Shrinks and trains networks on rows that may be noisy. Classes are learned from a large
/// network's answers too; numbers under a ridge in proportion to the noise.
template <real Real>
class refitting {
 public:
  refitting(session<Real>& run, const std::optional<bias::any>& chosen)
      : run_(run), bias_(chosen) {}

  /// From now on, whatever learns `rows` imitates `teacher`. The rows must stay where they are.
  void teach(const dataset_view<Real>& rows, const network<Real>& teacher) {
    if (run_.task.classifies() && teacher.output_block().function().gives_probabilities())
      lessons_.emplace(&rows, with_imitations(rows, teacher, run_.next_seed(), run_.where().set));
  }

  /// The caller's bias is annealed, from about what a unit must earn to be worth its weights.
  network<Real> shrunk(const network<Real>& net, const dataset_view<Real>& rows, std::size_t units,
                       double effort) {
    network<Real> cut = eliminate(net, lesson(rows), units, run_.where().set);
    if (bias_) {
      auto chosen = settings(cut, lesson(rows), effort);
      chosen.bias = pulling(*bias_, 2 * noise_share(cut, lesson(rows)));
      chosen.schedule = strength::annealed{};
      cut = trained(run_, std::move(cut), lesson(rows), chosen);
    }
    return refitted(std::move(cut), rows, effort);
  }

  /// Steep units, such as sines, can be shaken loose by steps of the usual size. If smaller ones
  /// do no better, the network stays as it was.
  network<Real> refitted(network<Real> net, const dataset_view<Real>& rows, double effort) {
    const dataset_view<Real> taught = lesson(rows);
    network_error<Real> on_sample = run_.judge(net, sample_rows(taught, 2048));
    const double before = on_sample.measure(net).loss;
    auto chosen = settings(net, taught, effort);
    chosen.bias = {bias::quadratic{}, lessons_.empty() ? 10 * noise_share(net, taught) : 0};
    for (int attempt = 0; attempt < 2; ++attempt) {
      network<Real> after = trained(run_, net, taught, chosen);
      if (on_sample.measure(after).loss <= 1.25 * before) return after;
      std::get<optimizer::adam>(chosen.optimizer).rate /= 10;
    }
    return net;
  }

 private:
  [[nodiscard]] dataset_view<Real> lesson(const dataset_view<Real>& rows) const {
    const auto found = lessons_.find(&rows);
    return found == lessons_.end() ? rows : lent_if_large(found->second);
  }

  /// An output's mean squared error, over the number of rows: what one weight gains by chance.
  double noise_share(const network<Real>& net, const dataset_view<Real>& rows) {
    const dataset<Real> sample = sample_rows(rows, 2048);
    const double error = run_.measure(net, sample).squared_error;
    if (!is_finite(error)) return 0;
    return error / static_cast<double>(sample.targets.size()) / static_cast<double>(rows.rows());
  }

  /// A small network is cheaper to train, and harder, so it gets more steps.
  typename any_backprop_trainer<Real>::options settings(const network<Real>& net,
                                                        const dataset_view<Real>& rows,
                                                        double effort) {
    const bool imitates = !lessons_.empty();
    const double share = 1500 / static_cast<double>(net.weight_count());
    auto chosen = settling(run_, net, rows.rows(), {.decay = imitates ? 0.01 : 0},
                           effort * std::clamp(share, 0.5, imitates ? 2.0 : 12.0));
    std::get<optimizer::adam>(chosen.optimizer).rate *= imitates ? 1.5 : 0.4;
    return chosen;
  }

  session<Real>& run_;
  std::optional<bias::any> bias_;
  std::map<const dataset_view<Real>*, dataset<Real>> lessons_;
};

}  // namespace kbcc::detail
