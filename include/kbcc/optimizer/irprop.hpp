#pragma once

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/optimizer/concept.hpp>

namespace kbcc::optimizer {

/// iRPROP- (Igel and Huesken, 2000): each weight has a step size that grows while its slope keeps
/// its sign. The slope's size is ignored, so nothing needs scaling. It is for whole batches.
struct irprop {
  double first_step = 0.1;
  double growth = 1.2;
  double shrinkage = 0.5;
  double largest_step = 50;
  double smallest_step = 1e-6;

  static constexpr std::size_t state_size = 2;
  static constexpr bool whole_batches = true;

  void validate() const {
    detail::check_positive("first_step", first_step);
    detail::check_option(growth > 1, "growth", "above 1", growth);
    detail::check_option(shrinkage > 0 && shrinkage < 1, "shrinkage", "between 0 and 1", shrinkage);
    detail::check_positive("smallest_step", smallest_step);
    detail::check_option(largest_step >= smallest_step, "largest_step", "smallest_step or more",
                         largest_step);
  }

  [[nodiscard]] auto rule(const step_info& /*info*/) const {
    return [self = *this]<number T>(T& weight, const T& slope, T& size, T& last_sign)
               __attribute__((always_inline)) {
                 const T agreement = sign(slope) * last_sign;
                 const T factor = select(agreement > T(0), T(self.growth),
                                         select(agreement < T(0), T(self.shrinkage), T(1)));
                 const T next = select(size > T(0), size * factor, T(self.first_step));
                 size = at_most(at_least(next, T(self.smallest_step)), T(self.largest_step));
                 last_sign = select(agreement < T(0), T(0), sign(slope));
                 weight -= last_sign * size;
               };
  }
};

}  // namespace kbcc::optimizer
