#pragma once

#include <concepts>
#include <string_view>

#include <kbcc/math/functions.hpp>

namespace kbcc {

/// A unit's `value(net)`, and its derivative `slope(net, value)`, both templates over the number.
/// Copying is asked about last: units convert to `function`, whose own copy would ask again.
template <class U>
concept unit_policy = requires(const U& unit, const sample_lanes x) {
  { U::name } -> std::convertible_to<std::string_view>;
  { unit.value(x) } -> std::same_as<sample_lanes>;
  { unit.slope(x, x) } -> std::same_as<sample_lanes>;
} && std::copy_constructible<U>;

/// Declared as `form` by a unit whose value is low + (high - low) logistic(gain net). It gives
/// the targets' range, and lets cross-entropy read the value as a probability.
struct logistic_form {
  double low = 0;
  double high = 1;
  double gain = 1;
};

}  // namespace kbcc
