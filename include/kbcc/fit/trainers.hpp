#pragma once

// The two trainers with every policy chosen at run time, so that all recipes share their code.

#include <algorithm>
#include <variant>

#include <kbcc/backprop/trainer.hpp>
#include <kbcc/bias/chosen.hpp>
#include <kbcc/cascade/score/loss_reduction.hpp>
#include <kbcc/cascade/score/projected_covariance.hpp>
#include <kbcc/cascade/solver/lbfgs.hpp>
#include <kbcc/cascade/solver/newton.hpp>
#include <kbcc/cascade/trainer.hpp>
#include <kbcc/loss/loss_function.hpp>
#include <kbcc/optimizer/all.hpp>
#include <kbcc/strength/all.hpp>

namespace kbcc {

using any_bias_options = bias_options<detail::any_bias_at_all>;

template <real Real = float>
using any_cascade_trainer =
    cascade_trainer<candidate_pool<Real,
                                   std::variant<score::scaled_covariance,
                                                score::projected_covariance, score::loss_reduction>,
                                   optimizer::any, detail::any_bias_at_all>,
                    std::variant<optimizer::quickprop, solver::newton, solver::lbfgs>,
                    loss_function<Real>, detail::any_bias_at_all>;

template <real Real = float>
using any_backprop_trainer = backprop_trainer<Real, detail::any_bias_at_all, optimizer::any,
                                              loss_function<Real>, strength::any>;

/// A bias at the strength that gives it this slope on a weight of ordinary size, or on an idle
/// unit. Shapes differ too much for one strength to suit them all.
inline any_bias_options with_pull(const bias::chosen& chosen, double pull) {
  constexpr double ordinary_weight = 1.5;
  // A rule takes a share off each weight in each step, as a slope does through a rate near 0.03.
  constexpr double rule_per_pull = 1.0 / 30, strongest_rule = 0.1;
  const detail::any_bias_at_all& any = chosen;
  return {any, detail::visit_policy(any, [=]<single_bias Shape>(const Shape& shape) {
            if constexpr (shrinking_bias<Shape>)
              return std::min(strongest_rule, pull * rule_per_pull);
            else
              return pull / shape.slope(Shape::scope == bias_scope::unit ? 0.0 : ordinary_weight);
          })};
}

}  // namespace kbcc
