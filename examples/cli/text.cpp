#include "text.hpp"

#include <algorithm>

#include <kbcc/io/detail/utf8.hpp>

namespace cli {
namespace {

unsigned code_point(std::string_view character) {
  const unsigned lead = static_cast<unsigned char>(character[0]);
  unsigned code = character.size() == 1 ? lead : lead & (0x7FU >> character.size());
  for (const char c : character.substr(1)) code = code << 6 | (static_cast<unsigned>(c) & 0x3F);
  return code;
}

/// C0, DEL and C1, and the marks that reverse the direction of the text after them.
bool is_control(unsigned code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x202A && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string escaped(std::string_view text, bool keeps_lines) {
  constexpr unsigned replacement = 0xFFFD;
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = kbcc::detail::character_length(text);
    const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
    const unsigned code = length > 0 || text[0] == 0 ? code_point(character) : replacement;
    text.remove_prefix(character.size());
    if (length > 0 && (!is_control(code) || (keeps_lines && code == '\n'))) {
      shown += character;
      continue;
    }
    shown += "\\u";
    for (int shift = 12; shift >= 0; shift -= 4) shown += "0123456789abcdef"[code >> shift & 15];
  }
  return shown;
}

}  // namespace

std::string visible(std::string_view text) { return escaped(text, false); }
std::string visible_lines(std::string_view text) { return escaped(text, true); }

std::string listed(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
    text += (i > 0 ? ", " : "") + visible(names[i]);
  return names.size() > most ? text + ", ... (" + std::to_string(names.size()) + " in all)" : text;
}

}  // namespace cli
