#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/cascade/solver/trial_steps.hpp>
#include <kbcc/detail/cholesky.hpp>
#include <kbcc/detail/gram.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/unit/linear.hpp>

namespace kbcc::solver {

/// Newton's method on each output's weights, with Gauss and Newton's curvature. An epoch costs
/// about columns / 4 plain ones, and a few are enough. For softmax outputs, use `lbfgs`.
struct newton {
  double tolerance = 1e-4;  // stops when a step promises less than this share of the objective

  void validate() const { detail::check_not_negative("tolerance", tolerance); }

  template <real Real>
  class run final : public detail::trial_steps<Real> {
   public:
    run(const newton& settings, detail::cascade_state<Real>& state)
        : detail::trial_steps<Real>(settings.tolerance),
          state_(state),
          shape_(state.net.output_block().shape()),
          gram_{shape_.reads},
          // Linear outputs all have the same curvature.
          matrices_(detail::is_unit<unit::linear>(state.error.output()) ? 1 : shape_.width) {
      if (state.error.output()->kind() == function_kind::softmax)
        detail::fail("Newton's method treats each output alone: use solver::lbfgs for a softmax");
      detail::check_count("the size of Newton's matrices", matrices_ * gram_.size(),
                          limits::weights);
      sums_.resize(state.sum_count + matrices_ * gram_.size());
    }

   private:
    void turn_downhill(std::span<const double> weights, const detail::output_slopes<Real>& found,
                       std::span<double> gradient) override {
      sum_curvature();
      const std::size_t order = gram_.order();
      for (std::size_t o = 0; o < shape_.width; ++o) {
        const auto place = [&](std::size_t i) { return shape_.place(o, i); };
        std::vector<double> hessian =
            gram_.matrix(sums_.data() + state_.sum_count + o % matrices_ * gram_.size());
        std::vector<double> step(order);
        for (std::size_t i = 0; i < order; ++i) {
          // A bias curves as the parabola through 0 with its slope does, which lies above it.
          const double weight = weights[place(i)];
          if (weight != 0) hessian[i * order + i] += std::abs(found.bias_slope[place(i)] / weight);
          step[i] = -gradient[place(i)];
          if (state_.fixed.holds(place(i))) gram_.isolate(hessian, i);
        }
        solve_damped(hessian, step);
        for (std::size_t i = 0; i < order; ++i) gradient[place(i)] = step[i];
      }
    }

    void sum_curvature() {
      state_.sweep(sums_, 2 * shape_.width + shape_.reads, [&](auto part, Real* sums) {
        const tile<Real> curvature = detail::take(part.spare, shape_.width);
        state_.error.curvature(part.pass, state_.rows.weights[part.index],
                               detail::take(part.spare, shape_.width), curvature);
        for (std::size_t o = 0; o < matrices_; ++o)
          gram_.add(state_.set(), sums + o * gram_.size(), part.columns, curvature.slice(o, 1),
                    part.spare);
      });
    }

    void solve_damped(const std::vector<double>& hessian, std::span<double> step) const {
      const detail::cholesky factor = gram_.factor(hessian, static_cast<double>(state_.rows.rows));
      if (factor.definite()) return factor.solve(step);
      std::ranges::fill(step, 0);
    }

    detail::cascade_state<Real>& state_;
    detail::affine_shape shape_;
    detail::gram<Real> gram_;
    std::size_t matrices_;
    detail::buffer<Real> sums_;
  };
};

/// On linear outputs under squared error, Newton's first step solves the normal equations.
using least_squares = newton;

}  // namespace kbcc::solver
