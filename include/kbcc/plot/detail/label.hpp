#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>

namespace kbcc::detail {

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

/// A number to so many significant digits.
inline std::string number_label(double value, int digits) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value + 0.0,
                                     std::chars_format::general, digits)
                           .ptr};
}

}  // namespace kbcc::detail
