#pragma once

#include <concepts>
#include <cstddef>
#include <variant>

#include <kbcc/math/functions.hpp>

namespace kbcc {

/// What an optimizer is told about the step that it is to take.
struct step_info {
  double scale = 1;        // turns the slope, a sum over rows, into one that a rate suits
  std::size_t number = 1;  // of this step, from 1
  double progress = 0;     // the share of the phase's epochs that has gone
};

/// `rule(step_info)` returns a callable `(weight, slope, state...)` that moves the weight downhill.
/// Each weight has `state_size` numbers of its own, which start at 0. One that needs exact
/// slopes declares `whole_batches`.
template <class O>
concept single_optimizer =
    std::copy_constructible<O> && requires(const O optimizer, step_info step) {
      { O::state_size } -> std::convertible_to<std::size_t>;
      { optimizer.rule(step) } -> std::copy_constructible;
    };

namespace detail {
template <single_optimizer... Each>
void choice_of_optimizers(const std::variant<Each...>&);
}  // namespace detail

template <class O>
concept optimizer_policy =
    single_optimizer<O> || requires(O any) { detail::choice_of_optimizers(any); };

}  // namespace kbcc
