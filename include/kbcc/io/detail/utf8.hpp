#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <kbcc/error.hpp>

namespace kbcc::detail {

/// The length of the UTF-8 character at the start of `text` (RFC 3629), or 0 for NUL or none.
inline std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) return lead == 0 ? 0 : 1;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || length > text.size()) return 0;
  const unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < low || byte(1) > high) return 0;
  for (std::size_t i = 2; i < length; ++i)
    if ((byte(i) & 0xC0) != 0x80) return 0;
  return length;
}

/// Whether the byte at `i` ends a line: LF, or a CR that no LF follows.
inline bool ends_line(std::string_view text, std::size_t i) {
  return text[i] == '\n' || (text[i] == '\r' && (i + 1 == text.size() || text[i + 1] != '\n'));
}

inline std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) count += ends_line(text, i) ? 1U : 0U;
  return count;
}

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

inline void require_utf8(std::string_view text, std::string_view name, std::size_t first_line = 1) {
  constexpr std::uint64_t ones = 0x0101010101010101, tops = ones << 7;
  for (std::size_t i = 0; i < text.size();) {
    std::uint64_t eight = 0;
    if (i + 8 <= text.size()) std::memcpy(&eight, &text[i], 8);
    const bool all_ascii = ((eight | (eight - ones)) & tops) == 0;  // and none is NUL
    const std::size_t length = all_ascii ? 8 : character_length(text.substr(i));
    if (length == 0)
      fail(name, ", line ", first_line + count_line_ends(text.substr(0, i)),
           ": the text is not UTF-8",
           text[i] == 0 ? " (it holds a NUL byte, as UTF-16 and binary files do)" : "",
           "; save it as UTF-8, or give the program its encoding, as in --encoding ",
           text[i] == 0 || (first_line == 1 && i == 0) ? "UTF-16" : "WINDOWS-1252");
    i += length;
  }
}

}  // namespace kbcc::detail
