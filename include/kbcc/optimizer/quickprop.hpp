#pragma once

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/optimizer/concept.hpp>

namespace kbcc::optimizer {

/// Fahlman's Quickprop: each weight jumps to the bottom of the parabola through its last two
/// slopes. It needs exact slopes, so it is for whole batches. The defaults are for output weights.
struct quickprop {
  double epsilon = 0.35;
  double mu = 2;  // a step is at most this many times the last
  double decay = 0.0001;

  static constexpr std::size_t state_size = 2;
  static constexpr bool whole_batches = true;

  void validate() const {
    detail::check_positive("epsilon", epsilon);
    detail::check_positive("mu", mu);
    detail::check_not_negative("decay", decay);
  }

  [[nodiscard]] auto rule(const step_info& info) const {
    return [rate = epsilon * info.scale, shrink = mu / (1 + mu), growth = mu,
            pull = decay]<number T>(T& weight, const T& gradient, T& last_step,
                                    T& last_slope) __attribute__((always_inline)) {
      const T slope = gradient + T(pull) * weight;
      const T way = sign(last_step);
      const T linear = select(slope * way <= T(0), -T(rate) * slope, T(0));
      // With no last step the first case holds, and gives no jump. Equal slopes that
      // both point uphill have no parabola, and give none either.
      const T change = last_slope - slope;
      const T secant = select(abs(change) > T(0), last_step * slope / change, T(0));
      const T jump =
          select(slope * way <= T(shrink) * last_slope * way, T(growth) * last_step, secant);
      last_step = linear + jump;
      last_slope = slope;
      weight += last_step;
    };
  }
};

}  // namespace kbcc::optimizer
