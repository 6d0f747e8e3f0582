#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace kbcc::detail {

template <class T>
concept printable = std::is_arithmetic_v<T> || std::convertible_to<const T&, std::string_view>;

/// A borrowed piece of a message. With its type erased, a message compiles to a list of pointers.
class text_part {
 public:
  template <printable T>
  text_part(const T& part) : part_(&part), append_(append<T>) {}
  text_part(const char* part) : part_(part), append_(append_letters) {}

  void append_to(std::string& text) const { append_(text, part_); }

 private:
  static void append_letters(std::string& text, const void* part) {
    text += static_cast<const char*>(part);
  }

  /// Numbers take the shortest form that reads back exactly, whatever the locale.
  template <printable T>
  static void append(std::string& text, const void* erased) {
    const T& part = *static_cast<const T*>(erased);
    if constexpr (std::is_arithmetic_v<T> && !std::same_as<T, char>) {
      std::array<char, 48> digits{};
      text.append(digits.data(), std::to_chars(digits.data(), digits.data() + 48, part).ptr);
    } else {
      text += part;
    }
  }

  const void* part_;
  void (*append_)(std::string&, const void*);
};

[[gnu::noinline]] inline std::string joined_parts(std::initializer_list<text_part> parts) {
  std::string text;
  for (const text_part& part : parts) part.append_to(text);
  return text;
}

template <printable... Parts>
std::string concat(const Parts&... parts) {
  return joined_parts({parts...});
}

}  // namespace kbcc::detail
