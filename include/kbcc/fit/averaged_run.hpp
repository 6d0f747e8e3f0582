#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <kbcc/fit/fold.hpp>

namespace kbcc {

/// A run of back-propagation that can pause within an epoch, and that keeps a running average of
/// its weights. The average is as good at any moment as an annealed run is at its end.
template <real Real = float>
class averaged_run {
 public:
  using options = typename any_backprop_trainer<Real>::options;

  averaged_run(fold<Real>& part, network<Real> start, options settings)
      : part_(part),
        average_(start),
        trainer_(std::move(start), part.rows, std::move(settings)),
        per_epoch_(detail::divide_up(part.rows.rows(), trainer_.settings().batch)) {
    part.lookups = &trainer_.lookups();
  }

  [[nodiscard]] const network<Real>& average() const { return average_; }
  [[nodiscard]] const std::vector<category_vectors<Real>>& lookups() const {
    return trainer_.lookups();
  }
  [[nodiscard]] const options& settings() const { return trainer_.settings(); }

  /// Trains until this share of all the steps is done, as one phase, or until the search must stop.
  /// Returns false if it diverged.
  bool advance(double share) {
    const detail::stopwatch clock;
    const auto all = static_cast<double>(per_epoch_ * settings().max_epochs);
    const auto end = static_cast<std::size_t>(std::ceil(share * all));
    const std::size_t first_epoch = trainer_.epochs();
    while (steps_ < end && !part_.interruption()) {
      const std::size_t count =
          std::min({steps_between, end - steps_, per_epoch_ - steps_ % per_epoch_});
      const std::optional<training_error> running = trainer_.steps(count);
      if (!running) return false;
      steps_ += count;
      update_average(count);
      const std::size_t done = (steps_ - 1) % per_epoch_ + 1;
      loss_ = running->loss * static_cast<double>(per_epoch_) / static_cast<double>(done);
      if (done == per_epoch_) part_.watcher().on_epoch(state());
    }
    const phase_result phase{.kind = phase_kind::backprop,
                             .epochs = trainer_.epochs() - first_epoch,
                             .error = loss_,
                             .seconds = clock.seconds()};
    if (part_.watcher().on_phase) part_.watcher().on_phase(state(), phase);
    return true;
  }

 private:
  static constexpr std::size_t steps_between = 4;  // updates of the average
  static constexpr double memory = 0.1;            // the share of the steps so far that it spans

  progress<Real> state() {
    return {average_, phase_kind::backprop, trainer_.epochs(), loss_, 0, &unused_stop_};
  }

  void update_average(std::size_t count) {
    const auto share = static_cast<Real>(
        std::min(1.0, static_cast<double>(count) / (1 + memory * static_cast<double>(steps_))));
    const auto rule = [share](auto& mean, const auto& weight)
                          __attribute__((always_inline)) { mean += share * (weight - mean); };
    for (std::size_t b = settings().frozen_blocks; b < average_.blocks().size(); ++b) {
      const std::span<Real> means = average_.parameters(b);
      elementwise(
          part_.where().set, rule, detail::as_column(means.data(), means.size()),
          detail::as_column(trainer_.network().blocks()[b].parameters().data(), means.size()));
    }
  }

  fold<Real>& part_;
  network<Real> average_;
  any_backprop_trainer<Real> trainer_;
  std::size_t per_epoch_;
  std::size_t steps_ = 0;
  double loss_ = 0;
  bool unused_stop_ = false;  // the fold is asked instead
};

}  // namespace kbcc
