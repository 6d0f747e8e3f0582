#include <optional>

#include <kbcc/io/read_table.hpp>

#include "fuzz.hpp"

namespace {

std::optional<kbcc::table> read_in_pieces(std::string_view text, std::size_t bytes) {
  try {
    return kbcc::detail::any_table({text, "table", bytes});
  } catch (const kbcc::error&) {
    return std::nullopt;
  }
}

}  // namespace

/// Reading in pieces must change nothing.
void examine(std::string_view text) {
  const auto whole = read_in_pieces(text, text.size() + 1);
  const auto pieces = read_in_pieces(text, 1 + text.size() % 16);
  if (whole.has_value() != pieces.has_value()) std::abort();
  if (!whole) return;
  if (whole->origin().lines != pieces->origin().lines || whole->columns() != pieces->columns())
    std::abort();
  for (std::size_t c = 0; c < whole->columns(); ++c)
    for (std::size_t row = 0; row < whole->rows(); ++row)
      if (whole->text(row, c) != pieces->text(row, c)) std::abort();
  use(*whole);
}
