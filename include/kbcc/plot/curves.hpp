#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <kbcc/plot/chart.hpp>

namespace kbcc {
namespace plot {

/// A value that is not finite, or on a log axis not positive, leaves a gap.
struct series {
  std::string name{};       // for the legend
  std::vector<double> x{};  // none: 1, 2, 3 and so on
  std::vector<double> y{};
  bool line = true;
  bool dots = false;

  [[nodiscard]] point at(std::size_t i) const {
    return {x.empty() ? static_cast<double>(i + 1) : x[i], y[i]};
  }
};

/// An event, such as a recruitment: a vertical line, labelled where there is room.
struct mark {
  double x = 0;
  std::string label{};
};

struct curve_options {
  std::string title{};
  axis x{};
  axis y{};
  std::vector<mark> marks{};
  double width = 560;
  double height = 320;
};

}  // namespace plot

namespace detail {

/// Of each stretch within one pixel's width it keeps the ends and the extremes, which draw alike.
inline std::string thinned_path(std::span<const plot::point> pixels) {
  std::string path;
  for (auto first = pixels.begin(); first != pixels.end();) {
    const auto end = std::find_if(first, pixels.end(), [&](plot::point p) {
      return std::floor(p.x) != std::floor(first->x);
    });
    const auto [low, high] =
        std::minmax_element(first, end, [](plot::point a, plot::point b) { return a.y < b.y; });
    for (const auto kept : std::set{first, low, high, end - 1})
      path += plot::svg::step(path.empty() ? 'M' : 'L', *kept);
    first = end;
  }
  return path;
}

inline void draw_series(chart& frame, const plot::series& data, std::string_view colour) {
  std::string path;
  std::vector<plot::point> stretch;
  std::set<std::pair<long, long>> dotted;
  const auto end_stretch = [&] {
    if (data.line) path += thinned_path(stretch);
    if (data.dots || stretch.size() == 1)
      for (const plot::point p : stretch)
        if (dotted.emplace(std::lround(p.x), std::lround(p.y)).second)
          frame.drawing.circle(p, 3.2, {.fill = colour, .opacity = 0.7});
    stretch.clear();
  };
  for (std::size_t i = 0; i < data.y.size(); ++i) {
    const plot::point p = data.at(i);
    if (frame.x.shows(p.x) && frame.y.shows(p.y))
      stretch.push_back({frame.x(p.x), frame.y(p.y)});
    else
      end_stretch();
  }
  end_stretch();
  frame.drawing.path(path, {.stroke = colour, .width = 1.8});
}

inline void draw_marks(chart& frame, std::vector<plot::mark> marks) {
  std::erase_if(marks, [&](const plot::mark& mark) { return !frame.x.shows(mark.x); });
  std::ranges::sort(marks, {}, [](const plot::mark& mark) { return std::tie(mark.x, mark.label); });
  double previous = frame.area.x - 12;
  for (const plot::mark& mark : marks) {
    const double at = frame.x(mark.x);
    if (at - previous < 1) continue;
    frame.drawing.line({at, frame.area.y}, {at, frame.bottom()},
                       {.stroke = "#aaa", .dashed = true, .tooltip = mark.label});
    if (at - std::exchange(previous, at) >= 12)
      frame.drawing.text(
          {at - 3, frame.area.y + 3}, fit_text(mark.label, frame.area.height / 2, 10),
          {.size = 10, .anchor = plot::anchor::end, .colour = "#555", .upright = true});
  }
}

/// From 0 up, or logarithmic if the values span so much that only that shows them all.
inline plot::axis error_axis(std::string label, const std::vector<plot::series>& lines) {
  std::vector<double> values;
  for (const plot::series& line : lines)
    std::ranges::copy_if(line.y, std::back_inserter(values), [](double y) { return y > 0; });
  if (!values.empty() && std::ranges::max(values) > 20 * std::ranges::min(values))
    return {.label = std::move(label), .log = true};
  return {.label = std::move(label), .include = {0}};
}

}  // namespace detail

namespace plot {

/// Lines or dots on common axes. The figure's size does not grow with a curve's length.
inline std::string curves(const std::vector<series>& all, const curve_options& options = {}) {
  detail::axis_scale x(options.x), y(options.y);
  std::vector<std::string> names;
  for (const series& each : all) {
    if (!each.x.empty() && each.x.size() != each.y.size())
      detail::fail("the series '", each.name, "' has ", each.x.size(), " x values, but ",
                   each.y.size(), " y values");
    for (std::size_t i = 0; i < each.y.size(); ++i) {
      x.include(each.at(i).x);
      y.include(each.at(i).y);
    }
    names.push_back(each.name);
  }
  for (const mark& each : options.marks) x.include(each.x);
  detail::chart frame(options.title, x, y, {options.width, options.height}, names);
  detail::draw_marks(frame, options.marks);
  for (std::size_t i = 0; i < all.size(); ++i) detail::draw_series(frame, all[i], palette(i));
  return frame.finish();
}

}  // namespace plot
}  // namespace kbcc
