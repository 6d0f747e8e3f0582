#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/plot/svg.hpp>

namespace kbcc::plot {

/// The width and height of a figure.
inline point size_of(std::string_view figure) {
  const std::string_view tag = figure.substr(0, figure.find('>'));
  const auto read = [&](std::string_view key) {
    const std::size_t at = tag.find(key);
    double pixels = 0;
    if (at != std::string_view::npos)
      std::from_chars(tag.data() + at + key.size(), tag.data() + tag.size(), pixels);
    if (!tag.starts_with("<svg") || pixels <= 0)
      detail::fail("a figure must be an <svg> element with a width and a height");
    return pixels;
  };
  return {read(" width=\""), read(" height=\"")};
}

/// Several figures as one, in rows of `columns`.
inline std::string panels(const std::vector<std::string>& figures, std::size_t columns,
                          std::string_view description = "Panels") {
  if (figures.empty()) detail::fail("panels need at least one figure");
  if (columns == 0) detail::fail("columns must be 1 or more, got 0");
  svg drawing;
  point next, whole;
  for (std::size_t i = 0; i < figures.size(); ++i) {
    if (i % columns == 0) next = {0, whole.y};
    drawing.insert(next, figures[i]);
    const point size = size_of(figures[i]);
    next.x += size.x;
    whole = {std::max(whole.x, next.x), std::max(whole.y, next.y + size.y)};
  }
  return drawing.finish(whole, description);
}

}  // namespace kbcc::plot
