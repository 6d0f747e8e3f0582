#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/io/detail/utf8.hpp>

namespace kbcc::detail {

/// The text in characters that XML 1.0 and HTML allow. A control character becomes a space, and
/// U+FFFE, U+FFFF or a byte that is not UTF-8 becomes U+FFFD, the replacement character.
inline std::string drawable(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
    if (character < " " || character == "\x7F" ||
        (character >= "\xC2\x80" && character <= "\xC2\x9F"))
      clean += ' ';
    else if (length == 0 || character == "\xEF\xBF\xBE" || character == "\xEF\xBF\xBF")
      clean += "\xEF\xBF\xBD";
    else
      clean += character;
    text.remove_prefix(character.size());
  }
  return clean;
}

/// A generous guess at a character's width, in font sizes: the viewer chooses the font.
/// Continuation bytes of UTF-8 take none, and the scripts from U+3000 on a whole square.
inline double glyph_width(char c) {
  const auto byte = static_cast<unsigned char>(c);
  if (byte >= 0x80) return byte < 0xc0 ? 0 : byte < 0xe3 ? 0.75 : 1.05;
  if (std::string_view("mwMW%@").find(c) != std::string_view::npos) return 0.98;
  if (std::string_view("ijlftr .,:;()'-").find(c) != std::string_view::npos) return 0.37;
  return c >= 'A' && c <= 'Z' ? 0.74 : 0.63;
}

inline double text_width(std::string_view text, double size = 12) {
  double width = 0;
  for (const char c : text) width += glyph_width(c) * size;
  return width;
}

/// The text, cut between characters and ended with dots if it is wider than `room`.
inline std::string fit_text(std::string_view text, double room, double size = 12) {
  if (text_width(text, size) <= room) return std::string(text);
  std::size_t kept = 0;
  for (double used = size; kept < text.size(); ++kept) {
    used += glyph_width(text[kept]) * size;
    if (used > room) break;
  }
  return std::string(text.substr(0, kept)) + "...";
}

/// As many names as fit in a few lines, and then how many are left.
inline std::vector<std::string> name_lines(const std::vector<std::string>& names) {
  constexpr double room = 320;
  constexpr std::size_t most_lines = 4;
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = fit_text(names[i], room / 2, 11) + (i + 1 < names.size() ? "," : "");
    if (!lines.empty() && text_width(concat(lines.back(), ' ', name), 11) <= room) {
      lines.back() += ' ' + name;
    } else if (lines.size() < most_lines) {
      lines.push_back(name);
    } else {
      lines.push_back(concat("and ", names.size() - i, " more"));
      break;
    }
  }
  return lines;
}

/// A number to so many significant digits.
inline std::string number_label(double value, int digits) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value + 0.0,
                                     std::chars_format::general, digits)
                           .ptr};
}

}  // namespace kbcc::detail
