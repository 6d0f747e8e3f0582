#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

namespace kbcc::detail {

template <class T>
concept printable = std::is_arithmetic_v<T> || std::convertible_to<const T&, std::string_view>;

/// Numbers take the shortest form that reads back exactly, whatever the locale.
template <printable T>
void append(std::string& text, const T& part) {
  if constexpr (std::is_arithmetic_v<T> && !std::same_as<T, char>) {
    std::array<char, 48> digits{};
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + 48, part).ptr);
  } else {
    text += part;
  }
}

template <printable... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

}  // namespace kbcc::detail
