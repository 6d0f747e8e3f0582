#pragma once

#include <optional>
#include <string>

#include "../support/table_text.hpp"
#include "fuzz.hpp"

inline std::optional<kbcc::table> try_in_steps(std::string_view text, std::size_t bytes) {
  try {
    return support::read_in_steps(text, bytes);
  } catch (const kbcc::error&) {
    return std::nullopt;
  }
}

/// The size of the window must change nothing, nor that of the pieces the number of rows.
inline void examine_table(std::string_view text) {
  const auto whole = try_in_steps(text, text.size() + 1);
  const auto stepped = try_in_steps(text, 1 + text.size() % 16);
  if (whole.has_value() != stepped.has_value()) std::abort();
  if (!whole) return;
  if (whole->origin().lines != stepped->origin().lines) std::abort();
  if (support::shown(*whole) != support::shown(*stepped)) std::abort();
  use(*whole);

  const kbcc::encoding model = kbcc::infer_encoding(*whole).encoding;
  kbcc::table_reader reader(kbcc::byte_source::of_text(text), model);
  while (const auto piece = reader.next(1 + text.size() % 3))
    if (kbcc::encode_inputs(model, *piece).rows.size() != piece->rows()) std::abort();
}
