#pragma once

// What the exports share: the types of their numbers, and the text that tells their columns.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/io/detail/utf8.hpp>
#include <kbcc/network/model.hpp>

namespace kbcc::detail {

/// Whether a float cannot tell a whole number from its neighbours.
inline bool is_long_code(double code) {
  return std::abs(code) >= (1 << std::numeric_limits<float>::digits);
}

/// The network's input for a blank number.
inline double blank_fill(const input_column& column) {
  return column.fill.empty() ? 0 : column.fill[0];
}

inline bool has_floor(const encoding& columns) {
  return std::ranges::any_of(columns.targets, &target_column::never_negative);
}

/// Whether rows and answers must be doubles: a float cannot resolve a date, some codes and markers,
/// or a column that lies far from 0 for its spread.
template <real Real>
bool needs_double(const model<Real>& exported) {
  const auto too_fine = [](const auto& column) {
    const double spread = std::abs(column.scale.spread);
    return std::abs(column.scale.centre) > 1e4 * spread || spread < 1e-30 || spread > 1e30;
  };
  const auto is_blurred = [](double code) {
    return is_long_code(code) || static_cast<float>(code) != code;
  };
  const auto input_too_fine = [&](const input_column& column) {
    return too_fine(column) || column.kind() == column_kind::date ||
           std::ranges::any_of(column.codes, is_blurred) ||
           std::ranges::any_of(column.format.missing_numbers, is_long_code);
  };
  return sizeof(Real) == 8 || std::ranges::any_of(exported.encoding().inputs, input_too_fine) ||
         std::ranges::any_of(exported.encoding().targets, too_fine);
}

/// The number, which must be finite as a `Real`.
template <real Real>
Real exportable(double value) {
  const auto rounded = static_cast<Real>(value);
  if (!is_finite(rounded)) fail("a model with a weight or scale of ", value, " cannot be exported");
  return rounded;
}

/// A user's text as a C string literal that is also safe inside a comment: nothing in it can end
/// the comment or the line, form a trigraph, or reverse the direction of reading.
inline std::string quoted(std::string_view text) {
  std::string literal = "\"";
  for (std::size_t i = 0; i < text.size();) {
    const std::string_view rest = text.substr(i);
    const std::size_t length = character_length(rest);
    const auto byte = static_cast<unsigned char>(rest[0]);
    const bool hidden = rest.starts_with("\xE2\x80") || rest.starts_with("\xE2\x81");
    const bool pair = rest.starts_with("??") || rest.starts_with("*/") || rest.starts_with("/*");
    const bool plain = length > 0 && byte >= ' ' && byte != 0x7F && byte != '"' && byte != '\\';
    if (plain && !hidden && !pair)
      literal += rest.substr(0, length);
    else
      literal += concat('\\', byte >> 6, (byte >> 3) & 7, byte & 7);
    i += plain && !hidden && !pair ? length : 1;
  }
  return literal + '"';
}

/// The text with U+FFFD for each byte that is NUL or not UTF-8.
inline std::string as_utf8(std::string_view text) {
  std::string clean;
  for (std::size_t i = 0; i < text.size();) {
    const std::size_t length = character_length(text.substr(i));
    clean += length > 0 ? text.substr(i, length) : "\xEF\xBF\xBD";
    i += std::max<std::size_t>(length, 1);
  }
  return clean;
}

/// What to give for a column, with at most `most` of its categories.
inline std::string describe_column(const input_column& column, std::string_view margin,
                                   std::size_t most) {
  std::string text = detail::quoted(column.name);
  if (column.kind() == column_kind::date) text += ", in seconds since 1970";
  if (column.kind() == column_kind::code) text += ", a code, as it is";
  for (const double marker : column.format.missing_numbers)
    text += concat(", ", marker, " is missing");
  if (column.kind() != column_kind::category) return text + '\n';
  text += ", as the number of its category:\n";
  const std::size_t count = column.categories.size();
  for (std::size_t k = 0; k < std::min(count, most); ++k)
    text +=
        concat(margin, "      ", k, " = ",
               k == column.blank_index() ? "a blank" : detail::quoted(column.categories[k]), '\n');
  return count > most ? concat(text, margin, "      and ", count - most, " more\n") : text;
}

/// The order of the columns, categories, and targets or classes, with `margin` before each line.
inline std::string describe_columns(const encoding& how, std::string_view margin,
                                    std::size_t most_categories = ~std::size_t{0}) {
  std::string text = concat(margin, "A row, in raw units:\n");
  for (std::size_t c = 0; c < how.inputs.size(); ++c)
    text += concat(margin, "  [", c, "] ", describe_column(how.inputs[c], margin, most_categories));
  text += concat(margin, "NaN is a missing value. For a category that is not listed, give -1.\n");
  if (how.classes.empty()) {
    text += concat(margin, "The targets, in raw units:\n");
    for (std::size_t o = 0; o < how.targets.size(); ++o)
      text += concat(margin, "  [", o, "] ", detail::quoted(how.targets[o].name), '\n');
  } else {
    text += concat(margin, "The classes of ", detail::quoted(how.targets[0].name), ":\n");
    for (std::size_t k = 0; k < how.classes.size(); ++k)
      text += concat(margin, "  [", k, "] ", detail::quoted(how.classes[k]), '\n');
  }
  return text;
}

}  // namespace kbcc::detail
