#pragma once

// Every figure is a string that holds one <svg> element. It has no ids, style sheet or script, so
// it is a whole file, and any number can stand in one HTML page.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/plot/detail/label.hpp>

namespace kbcc::plot {

/// Text as it must be written in SVG or HTML, between tags or in an attribute. What XML has no way
/// to write is replaced.
inline std::string escape(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string safe;
  for (const char c : detail::drawable(text)) {
    if (const std::size_t found = special.find(c); found != std::string_view::npos)
      safe += entities[found];
    else
      safe += c;
  }
  return safe;
}

/// Okabe and Ito's colours, which readers with colour blindness can tell apart.
inline std::string_view palette(std::size_t index) {
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                               "#e69f00", "#56b4e9", "#222222"};
  return colours[index % colours.size()];
}

struct point {
  double x = 0;
  double y = 0;
};

struct box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

struct style {
  std::string_view fill = "none";
  std::string_view stroke{};
  double width = 1;  // of the stroke
  bool dashed = false;
  double opacity = 1;
  std::string_view tooltip{};
};

enum class anchor { start, middle, end };

struct font {
  double size = 12;
  plot::anchor anchor = anchor::start;
  std::string_view colour = "#222";
  bool bold = false;
  bool upright = false;  // reads from the bottom up
};

/// A drawing in pixels, y downward.
class svg {
 public:
  void line(point from, point to, const style& look) {
    path(step('M', from) + step('L', to), look);
  }
  void rectangle(const box& at, const style& look, double rounding = 0) {
    shape("rect",
          place({at.x, at.y}) + attribute("width", at.width) + attribute("height", at.height) +
              (rounding > 0 ? attribute("rx", rounding) : ""),
          look);
  }
  void circle(point centre, double radius, const style& look) {
    shape("circle", attribute("cx", centre.x) + attribute("cy", centre.y) + attribute("r", radius),
          look);
  }
  /// `steps` is SVG path data, as `step` writes it.
  void path(std::string_view steps, const style& look) {
    if (!steps.empty()) shape("path", attribute("d", steps), look);
  }
  /// `at` is on the baseline.
  void text(point at, std::string_view words, const font& look = {}) {
    if (words.empty()) return;
    body_ += "<text" + place(at);
    if (look.size != font{}.size) body_ += attribute("font-size", look.size);
    if (look.anchor != anchor::start)
      body_ += attribute("text-anchor", look.anchor == anchor::end ? "end" : "middle");
    if (look.colour != font{}.colour) body_ += attribute("fill", look.colour);
    if (look.bold) body_ += attribute("font-weight", "bold");
    if (look.upright) body_ += attribute("transform", "rotate(-90" + step(' ', at) + ")");
    body_ += ">" + escape(words) + "</text>\n";
  }
  /// Another drawing, with its origin moved to `at`.
  void insert(point at, const svg& other) { insert(at, other.body_); }
  /// A finished figure. It is markup, and is not escaped.
  void insert(point at, std::string_view figure) {
    body_ += "<g" + attribute("transform", "translate(" + step(' ', at).substr(1) + ")") + ">\n";
    body_ += figure;
    body_ += "</g>\n";
  }

  /// The figure, on white. Screen readers speak its description.
  [[nodiscard]] std::string finish(point size, std::string_view description) const {
    const point whole{std::ceil(size.x), std::ceil(size.y)};
    return "<svg xmlns=\"http://www.w3.org/2000/svg\"" + attribute("width", whole.x) +
           attribute("height", whole.y) + attribute("viewBox", "0 0" + step(' ', whole)) +
           " role=\"img\"" + attribute("aria-label", description) +
           " font-family=\"Helvetica,Arial,sans-serif\" font-size=\"12\" fill=\"#222\">\n"
           "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n" +
           body_ + "</svg>\n";
  }

  /// One command of a path: step('M', {1, 2}) is "M1 2".
  static std::string step(char command, point to) {
    return detail::concat(command, rounded(to.x), ' ', rounded(to.y));
  }

 private:
  static double rounded(double pixels) {
    detail::check_option(true, "a coordinate", "finite", pixels);
    return std::round(pixels * 10) / 10;
  }
  static std::string attribute(std::string_view name, std::string_view value) {
    return detail::concat(' ', name, "=\"", escape(value), '"');
  }
  static std::string attribute(std::string_view name, double value) {
    return attribute(name, detail::concat(rounded(value)));
  }
  static std::string place(point at) { return attribute("x", at.x) + attribute("y", at.y); }

  void shape(std::string_view tag, const std::string& geometry, const style& look) {
    body_ += detail::concat('<', tag, geometry, attribute("fill", look.fill));
    if (!look.stroke.empty()) body_ += attribute("stroke", look.stroke);
    if (look.width != 1) body_ += attribute("stroke-width", look.width);
    if (look.dashed) body_ += attribute("stroke-dasharray", "4 3");
    if (look.opacity != 1) body_ += attribute("opacity", look.opacity);
    body_ += look.tooltip.empty()
                 ? "/>\n"
                 : detail::concat("><title>", escape(look.tooltip), "</title></", tag, ">\n");
  }

  std::string body_;
};

}  // namespace kbcc::plot
