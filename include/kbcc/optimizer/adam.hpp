#pragma once

#include <cmath>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/optimizer/concept.hpp>

namespace kbcc::optimizer {

/// Adam (Kingma and Ba, 2015), for minibatches: the mean slope over its root mean square.
struct adam {
  double rate = 0.01;
  double beta1 = 0.9;
  double beta2 = 0.99;
  double epsilon = 1e-8;
  double decay = 0;    // each step also takes rate * decay of the weight off it
  bool anneal = true;  // the rate falls in a straight line, to 0 at the epoch limit
  double warm_up = 0;  // the share of that limit over which the rate first rises from 0

  static constexpr std::size_t state_size = 2;

  void validate() const {
    detail::check_positive("rate", rate);
    detail::check_fraction("beta1", beta1);
    detail::check_fraction("beta2", beta2);
    detail::check_positive("epsilon", epsilon);
    detail::check_not_negative("decay", decay);
    detail::check_fraction("warm_up", warm_up);
  }

  [[nodiscard]] auto rule(const step_info& info) const {
    const auto steps = static_cast<double>(info.number);
    const double rising = info.progress < warm_up ? info.progress / warm_up : 1;
    const double now = rate * rising * (anneal ? 1 - info.progress : 1);
    // Both averages start at 0; these two factors make up for that.
    const double root = std::sqrt(1 - std::pow(beta2, steps));
    return [size = now * root / (1 - std::pow(beta1, steps)), floor = epsilon * root,
            kept = 1 - now * decay, scale = info.scale, new1 = 1 - beta1,
            new2 = 1 - beta2]<number T>(T& weight, const T& sum, T& mean, T& square)
               __attribute__((always_inline)) {
                 const T slope = T(scale) * sum;
                 mean += T(new1) * (slope - mean);
                 square += T(new2) * (slope * slope - square);
                 weight = T(kept) * weight - T(size) * mean / (sqrt(square) + T(floor));
               };
  }
};

}  // namespace kbcc::optimizer
