#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/cascade/solver/trial_steps.hpp>
#include <kbcc/detail/option_checks.hpp>

namespace kbcc::solver {

/// Limited-memory BFGS: curvature learned from the last few steps, at the cost of a plain epoch.
/// It suits any loss and any outputs, softmax too.
struct lbfgs {
  std::size_t memory = 10;  // steps remembered
  double tolerance = 1e-4;  // stops when a step promises less than this share of the objective

  void validate() const {
    detail::check_count("memory", memory, 1000);
    detail::check_not_negative("tolerance", tolerance);
  }

  template <real Real>
  class run final : public detail::trial_steps<Real> {
   public:
    run(const lbfgs& settings, const detail::cascade_state<Real>& state)
        : detail::trial_steps<Real>(settings.tolerance),
          memory_(settings.memory),
          scale_(1 / static_cast<double>(state.rows.rows)) {}

    void rebase(const detail::output_slopes<Real>& found) override {
      detail::trial_steps<Real>::rebase(found);
      std::copy_n(found.gradient, last_.slope.size(), last_.slope.begin());
    }
    void exchange(detail::archive& io, std::size_t weights) override {
      detail::trial_steps<Real>::exchange(io, weights);
      io.empty_or(weights, last_.step);
      last_.slope.resize(last_.step.size());
      io(last_.slope, scale_);
      const std::size_t count = io.number(history_.size());
      detail::archive::require(count <= memory_);
      if (io.loading()) history_ = std::vector<change>(count);
      for (change& each : history_) {
        each.step.resize(weights);
        each.slope.resize(weights);
        io(each.step, each.slope, each.curvature);
      }
    }

   private:
    struct change {
      std::vector<double> step, slope;
      double curvature = 0;  // step . slope
      double share = 0;
    };

    static double dot(std::span<const double> a, std::span<const double> b) {
      return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
    }
    static void add(std::span<double> to, double factor, std::span<const double> from) {
      for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
    }

    void remember(std::span<const double> weights, std::span<const double> gradient) {
      change latest = std::exchange(
          last_, {{weights.begin(), weights.end()}, {gradient.begin(), gradient.end()}});
      if (latest.step.empty()) return;
      add(latest.step, -1, weights);  // both negated, which cancels in every use
      add(latest.slope, -1, gradient);
      latest.curvature = dot(latest.step, latest.slope);
      if (latest.curvature <= 0) return;
      scale_ = latest.curvature / dot(latest.slope, latest.slope);
      if (history_.size() == memory_) history_.erase(history_.begin());
      history_.push_back(std::move(latest));
    }

    /// Nocedal's two loops.
    void turn_downhill(std::span<const double> weights,
                       const detail::output_slopes<Real>& /*found*/,
                       std::span<double> gradient) override {
      remember(weights, gradient);
      for (std::size_t i = history_.size(); i-- > 0;) {
        history_[i].share = dot(history_[i].step, gradient) / history_[i].curvature;
        add(gradient, -history_[i].share, history_[i].slope);
      }
      for (double& slope : gradient) slope *= -scale_;
      for (const change& each : history_)
        add(gradient, -each.share - dot(each.slope, gradient) / each.curvature, each.step);
    }

    std::size_t memory_;
    double scale_;
    change last_;
    std::vector<change> history_;
  };
};

}  // namespace kbcc::solver
