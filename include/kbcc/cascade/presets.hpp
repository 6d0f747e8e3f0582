#pragma once

#include <kbcc/cascade/score/projected_covariance.hpp>
#include <kbcc/cascade/solver/newton.hpp>
#include <kbcc/cascade/trainer.hpp>
#include <kbcc/loss/cross_entropy.hpp>
#include <kbcc/optimizer/irprop.hpp>

namespace kbcc {

/// The same algorithm with today's policies, for sigmoid outputs: Newton steps on cross-entropy,
/// and candidates trained by iRPROP- on what the network does not already span.
template <real Real = float>
using fast_cascade_trainer =
    cascade_trainer<candidate_pool<Real, score::projected_covariance, optimizer::irprop>,
                    solver::newton, loss::cross_entropy>;

/// Its constants. Newton's method starts best from outputs that are not saturated, and knows
/// itself when it has converged.
template <real Real = float>
typename fast_cascade_trainer<Real>::options fast_cascade_options() {
  return {.weight_range = 0.1,
          .solver = {.tolerance = 1e-3},
          .phase = {.max_epochs = 20, .patience = 0}};
}

}  // namespace kbcc
