#pragma once

#include <doctest/doctest.h>

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

#include <kbcc/error.hpp>

namespace support {

/// Checks that `action` throws a kbcc::error whose message holds each of `words`.
template <std::invocable Action>
void check_error(const Action& action, std::initializer_list<std::string_view> words) {
  try {
    static_cast<void>(action());
  } catch (const kbcc::error& error) {
    const std::string message = error.what();
    for (const std::string_view word : words)
      CHECK_MESSAGE(message.find(word) != std::string::npos, message, " lacks ", std::string(word));
    return;
  }
  FAIL_CHECK("no error about ", std::string(*words.begin()));
}

}  // namespace support
