// Bundle: core fast-math

#include "support/samples.hpp"

namespace {

constexpr double slope_scale = 0.25;
constexpr std::size_t trajectory_steps = 12;

/// Runs the optimizer down a wavy valley from many starts. Beside it runs, for each weight, a copy
/// of `plain`, which takes (weight, slope, step number) and returns the next weight.
template <kbcc::real Real, std::copy_constructible Plain>
void check_trajectory(const kbcc::optimizer::any& optimizer, const Plain& plain) {
  constexpr std::size_t count = 37;
  for (const kbcc::instruction_set set : support::instruction_sets()) {
    kbcc::detail::optimizer_state<Real> state(optimizer, count);
    kbcc::detail::buffer<Real> weights(count), slopes(count);
    for (std::size_t i = 0; i < count; ++i) weights[i] = (static_cast<Real>(i) - 18) / 3;
    std::vector<Plain> twins(count, plain);
    for (std::size_t step = 1; step <= trajectory_steps; ++step) {
      const kbcc::detail::buffer<Real> before = weights;
      for (std::size_t i = 0; i < count; ++i) slopes[i] = weights[i] + 2 * std::sin(3 * weights[i]);
      const double progress = static_cast<double>(step - 1) / trajectory_steps;
      state.step(optimizer, set, weights, slopes.data(), slope_scale, progress);
      for (std::size_t i = 0; i < count; ++i)
        support::check_close(weights[i], twins[i](before[i], slopes[i], static_cast<double>(step)),
                             10 * support::rounding<Real>);
    }
  }
}

}  // namespace

TEST_CASE_TEMPLATE("gradient descent with momentum", Real, float, double) {
  check_trajectory<Real>(kbcc::optimizer::gradient_descent{.rate = 0.3, .momentum = 0.6},
                         [step = 0.0](double w, double g, double /*number*/) mutable {
                           step = 0.6 * step - 0.3 * slope_scale * g;
                           return w + step;
                         });
}

TEST_CASE_TEMPLATE("Quickprop", Real, float, double) {
  check_trajectory<Real>(
      kbcc::optimizer::quickprop{.epsilon = 0.5, .mu = 1.75, .decay = 0.01},
      [rule = reference::quickprop{}](double w, double g, double /*number*/) mutable {
        return w + rule.step(g + 0.01 * w, 0.5 * slope_scale, 1.75);
      });
}

TEST_CASE_TEMPLATE("iRPROP-", Real, float, double) {
  check_trajectory<Real>(kbcc::optimizer::irprop{.largest_step = 0.2, .smallest_step = 0.02},
                         [size = 0.1, last = 0.0](double w, double g, double /*number*/) mutable {
                           if (g * last > 0) size = std::min(1.2 * size, 0.2);
                           if (g * last < 0) {
                             size = std::max(0.5 * size, 0.02);
                             g = 0;
                           }
                           last = g;
                           return g == 0 ? w : w - std::copysign(size, g);
                         });
}

TEST_CASE_TEMPLATE("Adam", Real, float, double) {
  for (const bool anneal : {false, true})
    check_trajectory<Real>(
        kbcc::optimizer::adam{.rate = 0.2,
                              .beta1 = 0.8,
                              .beta2 = 0.95,
                              .epsilon = 0.01,
                              .decay = 0.1,
                              .anneal = anneal},
        [anneal, m = 0.0, v = 0.0](double w, double sum, double t) mutable {
          const double g = slope_scale * sum;
          m = 0.8 * m + 0.2 * g;
          v = 0.95 * v + 0.05 * g * g;
          const double rate = anneal ? 0.2 * (1 - (t - 1) / trajectory_steps) : 0.2;
          const double spread = std::sqrt(v / (1 - std::pow(0.95, t)));
          return w - rate * (m / (1 - std::pow(0.8, t)) / (spread + 0.01) + 0.1 * w);
        });
}
