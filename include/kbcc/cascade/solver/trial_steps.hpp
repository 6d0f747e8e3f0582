#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <kbcc/cascade/solver/concept.hpp>

namespace kbcc::detail {

/// What second-order solvers share: each epoch tries one point along a direction. A point that
/// lowers the objective is kept and gives the next direction; otherwise the step is shortened.
template <real Real>
class trial_steps : public solver_run<Real> {
 public:
  bool step(std::span<Real> weights, const output_slopes<Real>& found) final {
    const double needed = 1e-4 * length_ * descent_;  // Armijo's test
    if (best_.empty() || (is_finite(found.objective) && found.objective <= objective_ + needed)) {
      best_.assign(weights.begin(), weights.end());
      objective_ = found.objective;
      direction_.assign(found.gradient, found.gradient + weights.size());
      turn_downhill(best_, found, direction_);
      descent_ = slope_along(found);
      length_ = 1;
      rebased_ = false;
    } else {
      // The bottom of the parabola through what is known, within bounds.
      const double rise = found.objective - objective_ - length_ * descent_;
      length_ *= is_finite(rise) ? std::clamp(-length_ * descent_ / (2 * rise), 0.1, 0.5) : 0.1;
    }
    const bool worthwhile = is_finite(descent_) && -length_ * descent_ > tolerance_ * objective_;
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] = static_cast<Real>(worthwhile ? best_[i] + length_ * direction_[i] : best_[i]);
    if (worthwhile || !rebased_) return worthwhile;
    best_.clear();  // the direction was that of other rows, so its failure says nothing
    return true;
  }

  void finish(std::span<Real> weights) final {
    std::ranges::transform(best_, weights.begin(), [](double w) { return static_cast<Real>(w); });
  }

  [[nodiscard]] bool on_trial() const final { return !best_.empty(); }
  void rebase(const output_slopes<Real>& found) override {
    objective_ = found.objective;
    descent_ = std::min(0.0, slope_along(found));
    rebased_ = true;
  }
  void adopt() final { best_.clear(); }
  void exchange(archive& io, std::size_t weights) override {
    io.empty_or(weights, best_);
    direction_.resize(best_.size());
    io(direction_, objective_, descent_, length_, rebased_);
  }

 protected:
  /// It has converged when a step promises less than this share of the objective.
  explicit trial_steps(double tolerance) : tolerance_(tolerance) {}

  /// Turns the gradient at `weights` into the step to try.
  virtual void turn_downhill(std::span<const double> weights, const output_slopes<Real>& found,
                             std::span<double> gradient) = 0;

 private:
  [[nodiscard]] double slope_along(const output_slopes<Real>& found) const {
    double slope = 0;
    for (std::size_t i = 0; i < direction_.size(); ++i) slope += direction_[i] * found.gradient[i];
    return slope;
  }

  double tolerance_;
  std::vector<double> best_;
  std::vector<double> direction_;
  double objective_ = 0;
  double descent_ = 0;  // the objective's slope along the direction
  double length_ = 1;
  bool rebased_ = false;
};

}  // namespace kbcc::detail
