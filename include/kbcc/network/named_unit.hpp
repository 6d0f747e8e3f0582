#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include <kbcc/network/function.hpp>
#include <kbcc/unit/all.hpp>

namespace kbcc {

/// The library's unit of that name, if there is one.
template <real Real = float>
std::optional<function<Real>> named_unit(std::string_view name) {
  std::optional<function<Real>> found;
  const auto consider = [&](const auto& each) {
    if (name == each.name) found.emplace(each);
  };
  std::apply([&](const auto&... each) { (consider(each), ...); }, unit::all{});
  return found;
}

/// Their names, for messages.
inline std::string unit_names() {
  const auto join = [](const auto&... each) { return (detail::concat(", ", each.name) + ...); };
  return std::apply(join, unit::all{}).substr(2);
}

}  // namespace kbcc
