#pragma once

// CLI11 alone would read 010 as 8, 0x10 as 16, and -1 as a huge count.

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <string>

#include <kbcc/data/detail/cell_text.hpp>

namespace cli {

/// For `Option::transform`.
inline CLI::Validator whole_number() {
  return {[](std::string& text) {
            std::uint64_t value = 0;
            const auto [end, fault] =
                std::from_chars(text.data(), text.data() + text.size(), value);
            if (fault != std::errc{} || end != text.data() + text.size())
              return "expected a whole number, got " + text;
            text = std::to_string(value);
            return std::string();
          },
          ""};
}

inline CLI::Validator decimal_number() {
  return {[](const std::string& text) {
            return kbcc::detail::plain_number(text) ? "" : "expected a number, got " + text;
          },
          ""};
}

}  // namespace cli
