#pragma once

// Users' texts and numbers, as the program prints them.

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// With each control character written as \u001b, which is JSON's form too, and each byte that is
/// not UTF-8 as \ufffd.
std::string visible(std::string_view text);

/// As `visible`, for a message that may have several lines.
std::string visible_lines(std::string_view text);

/// "a, b, ... (40 in all)".
std::string listed(const std::vector<std::string>& names, std::size_t most = 30);

/// `format` is that of std::to_chars.
void append_number(std::string& line, std::floating_point auto value, auto... format) {
  std::array<char, 32> text{};
  line.append(text.data(),
              std::to_chars(text.data(), text.data() + text.size(), value, format...).ptr);
}

}  // namespace cli
