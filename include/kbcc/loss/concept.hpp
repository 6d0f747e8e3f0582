#pragma once

#include <concepts>
#include <variant>

#include <kbcc/math/elementwise.hpp>
#include <kbcc/network/function.hpp>

namespace kbcc {

/// A loss of each output alone: `value(output, target)` and its derivative `slope(output, target)`.
template <class L>
concept pointwise_loss = requires(const L loss, const sample_lanes x) {
  { loss.value(x, x) } -> std::same_as<sample_lanes>;
  { loss.slope(x, x) } -> std::same_as<sample_lanes>;
};

/// A loss that depends on the output function. For a whole tile it writes each output's term, and
/// the derivatives by the net inputs.
template <class L>
concept tile_loss = requires(const L loss, const function<float>& output,
                             const activation<float>& pass, tile<const float> targets,
                             tile<float> out) { loss.evaluate(output, pass, targets, out, out); };

template <class L>
concept single_loss = std::copy_constructible<L> && (pointwise_loss<L> || tile_loss<L>);

namespace detail {
template <single_loss... Each>
void choice_of_losses(const std::variant<Each...>&);
}  // namespace detail

template <class L>
concept loss_policy =
    single_loss<L> || L::holds_any_loss || requires(L any) { detail::choice_of_losses(any); };

}  // namespace kbcc
