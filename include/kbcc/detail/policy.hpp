#pragma once

// A policy is one type, or a std::variant of types when it is chosen at run time.

#include <concepts>
#include <type_traits>
#include <variant>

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

}  // namespace kbcc::detail
