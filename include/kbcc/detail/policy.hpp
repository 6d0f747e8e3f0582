#pragma once

// A policy is one type, or a std::variant of types when it is chosen at run time.

#include <concepts>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <variant>

#include <kbcc/error.hpp>
#include <kbcc/real.hpp>

namespace kbcc::detail {

template <std::copy_constructible Policy, std::copy_constructible Visitor>
decltype(auto) visit_policy(const Policy& policy, const Visitor& visitor) {
  if constexpr (requires { std::variant_size<Policy>::value; })
    return std::visit(visitor, policy);
  else
    return visitor(policy);
}

/// Calls the policy's own `validate()`, if it has one.
template <std::copy_constructible Policy>
void validate_policy(const Policy& policy) {
  visit_policy(policy, [](const auto& chosen) {
    if constexpr (requires { chosen.validate(); }) chosen.validate();
  });
}

inline void check_option(bool holds, std::string_view name, std::string_view rule, double value) {
  if (!is_finite(value) || !holds) fail(name, " must be ", rule, ", got ", value);
}
inline void check_positive(std::string_view name, double value) {
  check_option(value > 0, name, "above 0", value);
}
inline void check_not_negative(std::string_view name, double value) {
  check_option(value >= 0, name, "0 or more", value);
}
inline void check_fraction(std::string_view name, double value) {
  check_option(value >= 0 && value < 1, name, "at least 0 and below 1", value);
}
inline void check_count(std::string_view name, std::size_t value, std::size_t most) {
  if (value < 1 || value > most) fail(name, " must be from 1 to ", most, ", got ", value);
}

}  // namespace kbcc::detail
