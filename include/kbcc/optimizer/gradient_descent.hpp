#pragma once

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/optimizer/concept.hpp>

namespace kbcc::optimizer {

/// step = momentum * last step - rate * slope, with the slope averaged over the batch. The
/// defaults are Hanson and Pratt's for parity.
struct gradient_descent {
  double rate = 0.1;
  double momentum = 0.8;

  static constexpr std::size_t state_size = 1;

  void validate() const {
    detail::check_positive("rate", rate);
    detail::check_fraction("momentum", momentum);
  }

  [[nodiscard]] auto rule(const step_info& info) const {
    return [size = rate * info.scale, kept = momentum]<number T>(T& weight, const T& slope, T& step)
               __attribute__((always_inline)) {
                 step = T(kept) * step - T(size) * slope;
                 weight += step;
               };
  }
};

}  // namespace kbcc::optimizer
