#pragma once

#include <concepts>
#include <variant>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/math/functions.hpp>

namespace kbcc {

/// What a bias's `size` is: one weight's magnitude, or the sum of those in a hidden unit's group.
enum class bias_scope { weight, unit };

/// A cost `penalty(size)` added to the error, and its derivative `slope(size)`. The trainer
/// supplies the strength and the weight's sign.
template <class B>
concept penalty_bias = requires(const B shape, const sample_lanes size) {
  { B::scope } -> std::convertible_to<bias_scope>;
  { shape.penalty(size) } -> std::same_as<sample_lanes>;
  { shape.slope(size) } -> std::same_as<sample_lanes>;
};

/// No cost, but a rule: each step keeps the share `retained(strength)` of every weight.
template <class B>
concept shrinking_bias = requires(const B shape, double strength) {
  { shape.retained(strength) } -> std::convertible_to<double>;
};

template <class B>
concept single_bias = std::copy_constructible<B> && (penalty_bias<B> || shrinking_bias<B>);

namespace detail {
template <single_bias... Each>
void choice_of_biases(const std::variant<Each...>&);
}  // namespace detail

template <class B>
concept bias_policy = single_bias<B> || requires(B any) { detail::choice_of_biases(any); };

/// Which weights make up a hidden unit's group. A source is one group.
enum class unit_group { incoming, outgoing, both };

/// The objective of one pattern is its loss + strength * the sum of the shape's penalties.
template <bias_policy Shape>
struct bias_options {
  Shape shape{};
  double strength = 0.001;
  unit_group group = unit_group::both;
  bool offsets = false;  // whether offsets count as weights

  void validate() const {
    detail::check_not_negative("strength", strength);
    detail::validate_policy(shape);
    detail::visit_policy(shape, [this]<single_bias Chosen>(const Chosen& chosen) {
      if constexpr (shrinking_bias<Chosen>)
        detail::check_option(chosen.retained(strength) > 0, "strength",
                             "small enough to keep some of each weight", strength);
    });
  }
};

}  // namespace kbcc
