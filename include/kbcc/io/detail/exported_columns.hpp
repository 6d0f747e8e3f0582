#pragma once

// What the exports share: how a row in raw units becomes network inputs, and how that is told.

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

/// Whether rows and answers must be doubles: a float cannot resolve a column, such as a timestamp,
/// that lies far from 0 for its spread.
template <real Real>
bool needs_double(const model<Real>& exported) {
  const auto too_fine = [](const auto& column) {
    const double spread = std::abs(column.scale.spread);
    return std::abs(column.scale.centre) > 1e4 * spread || spread < 1e-30 || spread > 1e30;
  };
  return sizeof(Real) == 8 || std::ranges::any_of(exported.encoding().inputs, too_fine) ||
         std::ranges::any_of(exported.encoding().targets, too_fine);
}

/// A list each, with an entry for every network input. A number x gives (x - centre) factor +
/// shift, where the shift makes up for a centre rounded to float. That is then drawn in
/// beyond `low` and `high`, which are scaled likewise.
struct input_tables {
  std::vector<double> column, category, categories, centre, factor, shift, fill, low, high;
  bool has_bounds = false;

  input_tables(const encoding& how, bool doubles) {
    for (std::size_t c = 0; c < how.inputs.size(); ++c) {
      const input_column& each = how.inputs[c];
      const double rounded = doubles ? each.scale.centre : static_cast<float>(each.scale.centre);
      const auto scaled = [&](double x) { return (x - each.scale.centre) / each.scale.spread; };
      const double none =
          doubles ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
      has_bounds = has_bounds || each.bounds;
      for (std::size_t k = 0; k < each.width(); ++k) {
        column.push_back(static_cast<double>(c));
        category.push_back(static_cast<double>(k));
        categories.push_back(static_cast<double>(each.categories.size()));
        centre.push_back(rounded);
        factor.push_back(1 / each.scale.spread);
        shift.push_back(scaled(rounded));
        low.push_back(each.bounds ? scaled(each.bounds->low) : -none);
        high.push_back(each.bounds ? scaled(each.bounds->high) : none);
        fill.push_back(k < each.fill.size() ? each.fill[k] : 0);
      }
    }
  }
  [[nodiscard]] bool has_categories() const { return std::ranges::max(categories) > 0; }
};

inline std::vector<double> of_targets(const encoding& how, double scaling::* part) {
  std::vector<double> values;
  values.reserve(how.targets.size());
  for (const target_column& each : how.targets) values.push_back(each.scale.*part);
  return values;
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

/// The order of the columns, categories, and targets or classes, with `margin` before each line.
inline std::string describe_columns(const encoding& how, std::string_view margin) {
  std::string text = concat(margin, "A row, in raw units:\n");
  for (std::size_t c = 0; c < how.inputs.size(); ++c) {
    const std::vector<std::string>& categories = how.inputs[c].categories;
    text += concat(margin, "  [", c, "] ", detail::quoted(how.inputs[c].name),
                   categories.empty() ? "\n" : ", as the number of its category:\n");
    for (std::size_t k = 0; k < categories.size(); ++k)
      text += concat(margin, "      ", k, " = ", detail::quoted(categories[k]), '\n');
  }
  text += concat(margin, "NaN, or a number that is no category's, counts as a missing value.\n");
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
