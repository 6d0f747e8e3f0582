#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/io/detail/report/markup.hpp>
#include <kbcc/real.hpp>

namespace kbcc::detail::html {

/// A colour for each class, or for each band of a numeric target.
struct map_colours {
  static constexpr std::size_t bands = 12, most_classes = 100;
  std::vector<std::string> classes;
  double low = 0, high = 0;

  [[nodiscard]] std::size_t index(double answer) const {
    if (!classes.empty()) return static_cast<std::size_t>(answer);
    const double share = (answer - low) / (high - low);
    return is_finite(share) ? static_cast<std::size_t>(std::clamp(share * bands, 0.0, bands - 1.0))
                            : 0;
  }
  [[nodiscard]] std::string operator[](std::size_t i) const {
    if (classes.empty()) return concat("hsl(", 260 - 19 * i, ",60%,", 28 + 4 * i, "%)");
    if (classes.size() <= 7) return std::string(plot::palette(i));
    return concat("hsl(", 360 * i / classes.size(), ",75%,", i % 2 == 0 ? 48 : 28, "%)");
  }
  [[nodiscard]] std::string legend() const {
    std::string keys;
    for (std::size_t i = 0; i < classes.size(); ++i) keys += key((*this)[i], brief(classes[i]));
    for (std::size_t i = 0; classes.empty() && i < bands; ++i)
      keys +=
          key((*this)[i], quantity(std::lerp(low, high, (static_cast<double>(i) + 0.5) / bands)));
    return "<p>" + keys + "</p>\n";
  }
};

}  // namespace kbcc::detail::html
