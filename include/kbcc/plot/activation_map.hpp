#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/network/network.hpp>
#include <kbcc/plot/detail/label.hpp>
#include <kbcc/plot/svg.hpp>

namespace kbcc {
namespace plot {

/// The line a x + b y + c = 0.
struct cut {
  double a = 0;
  double b = 0;
  double c = 0;
  bool dashed = false;
};

/// For each hidden unit that reads both inputs and nothing else, where its net input is 0.
template <real Real>
std::vector<cut> cuts_of(const network<Real>& net) {
  std::vector<cut> cuts;
  for (const block<Real>& each : net.hidden_blocks()) {
    if (each.function()->kind() != function_kind::unit || each.is_per_input() ||
        each.reads() != column_range{0, 2})
      continue;
    for (std::size_t u = 0; u < each.width(); ++u)
      cuts.push_back({each.weight(u, 0), each.weight(u, 1), each.offset(u)});
  }
  return cuts;
}

struct map_options {
  std::string title{};
  std::string caption{};
  std::size_t output = 0;
  double threshold = 0.4;       // white or black within this share of the range's top or bottom
  std::optional<box> window{};  // least x and y, and extent; none: the points, with a margin
  std::vector<cut> cuts{};
  bool background = true;   // false leaves the points and the cuts alone
  std::size_t cells = 130;  // along each side
  double size = 260;        // of the square, in pixels
};

}  // namespace plot

namespace detail {

template <real Real>
plot::box window_around(const dataset<Real>& points) {
  if (points.rows() == 0) fail("a map without points needs a window");
  std::array<double, 2> low{}, extent{};
  for (std::size_t c = 0; c < 2; ++c) {
    double least = points.inputs(0, c), most = least;
    for (std::size_t r = 0; r < points.rows(); ++r) {
      least = std::min<double>(least, points.inputs(r, c));
      most = std::max<double>(most, points.inputs(r, c));
    }
    // Half the spacing of a square grid, so that a chessboard's outer squares are whole.
    const double gaps = std::clamp(std::sqrt(static_cast<double>(points.rows())) - 1, 1.0, 16.0);
    const double margin = most > least ? (most - least) / gaps / 2 : 1;
    low[c] = least - margin;
    extent[c] = most - least + 2 * margin;
  }
  return {low[0], low[1], extent[0], extent[1]};
}

/// Paints a map's layers into a square whose corner is the origin.
template <real Real>
struct map_painter {
  const network<Real>& net;
  const plot::map_options& options;
  plot::box window;
  plot::svg drawing{};

  [[nodiscard]] plot::point pixel(double x, double y) const {
    return {(x - window.x) / window.width * options.size,
            (1 - (y - window.y) / window.height) * options.size};
  }
  /// 0 at the bottom of the output unit's range, 1 at the top.
  [[nodiscard]] double level(double value) const {
    const logistic_form range = net.output_block().function().range();
    return (value - range.low) / (range.high - range.low);
  }

  void background() {
    const std::size_t n = options.cells;
    const auto share = [&](std::size_t i) {
      return static_cast<double>(i) / static_cast<double>(n);
    };
    auto grid = xt::xtensor<Real, 2>::from_shape({n, 2});
    std::string not_white, black;
    for (std::size_t row = 0; row < n; ++row) {
      const double down = share(2 * row + 1) / 2;
      for (std::size_t i = 0; i < n; ++i) {
        grid(i, 0) = static_cast<Real>(window.x + share(2 * i + 1) / 2 * window.width);
        grid(i, 1) = static_cast<Real>(window.y + (1 - down) * window.height);
      }
      const xt::xtensor<Real, 2> values = net.predict(grid);
      // A run of cells is one stroke, which is far shorter to write than its rectangles.
      const auto add_runs = [&](std::string& path, double below) {
        for (std::size_t i = 0; i < n; ++i) {
          const std::size_t first = i;
          while (i < n && level(values(i, options.output)) < below) ++i;
          if (i > first) path += concat('M', first, ' ', row, 'h', i - first);
        }
      };
      add_runs(not_white, 1 - options.threshold);
      add_runs(black, options.threshold);
    }
    drawing.insert({},
                   concat("<g transform=\"scale(", share(1) * options.size,
                          ") translate(0 .5)\" shape-rendering=\"crispEdges\">\n"
                          "<path stroke=\"#999\" d=\"",
                          not_white, "\"/>\n<path stroke=\"#111\" d=\"", black, "\"/>\n</g>\n"));
  }

  void cut(const plot::cut& line) {
    // The line leaves the window where it changes sign between two corners.
    const double right = window.x + window.width, top = window.y + window.height;
    const std::array<plot::point, 4> corners{
        {{window.x, window.y}, {right, window.y}, {right, top}, {window.x, top}}};
    std::vector<plot::point> ends;
    for (std::size_t i = 0; i < 4; ++i) {
      const plot::point p = corners[i], q = corners[(i + 1) % 4];
      const double u = line.a * p.x + line.b * p.y + line.c;
      const double v = line.a * q.x + line.b * q.y + line.c;
      if ((u < 0) == (v < 0)) continue;
      ends.push_back(pixel(std::lerp(p.x, q.x, u / (u - v)), std::lerp(p.y, q.y, u / (u - v))));
    }
    if (ends.size() != 2) return;
    drawing.line(ends[0], ends[1],
                 {.stroke = "#00b386", .width = line.dashed ? 1 : 2.0, .dashed = line.dashed});
  }

  void points(const dataset<Real>& data) {
    const double arm = data.rows() > 100 ? 2.5 : 4, side = 2 * arm, slant = 1.6 * arm;
    std::string on, off;
    std::set<std::tuple<long, long, bool>> drawn;
    for (std::size_t r = 0; r < data.rows(); ++r) {
      const auto [x, y] = pixel(data.inputs(r, 0), data.inputs(r, 1));
      const bool high = level(data.targets(r, options.output)) > 0.5;
      if (std::min(x, y) < 0 || std::max(x, y) > options.size ||
          !drawn.emplace(std::lround(x / 2), std::lround(y / 2), high).second)
        continue;
      using plot::svg;
      if (high)
        on += concat(svg::step('M', {x - arm, y}), 'h', side, 'm', -arm, -arm, 'v', side);
      else
        off += svg::step('M', {x - slant / 2, y - slant / 2}) + svg::step('l', {slant, slant}) +
               svg::step('m', {0, -slant}) + svg::step('l', {-slant, slant});
    }
    drawing.path(on, {.stroke = "#1f7fd0", .width = 1.4});
    drawing.path(off, {.stroke = "#e8821e", .width = 1.4});
  }
};

}  // namespace detail

namespace plot {

/// One output of a network of two inputs over the plane: white where it is on, black where it is
/// off, grey between. The points are + where their target is on, and x where it is off.
template <real Real>
std::string activation_map(const network<Real>& net, const dataset<Real>& points,
                           const map_options& options = {}) {
  if (net.inputs() != 2) detail::fail("a map needs a network of 2 inputs, got ", net.inputs());
  if (options.output >= net.outputs())
    detail::fail("no output ", options.output, " in a network of ", net.outputs());
  if (points.rows() > 0 &&
      (points.inputs.shape(1) != 2 || points.targets.shape(0) != points.rows() ||
       points.targets.shape(1) != net.outputs()))
    detail::fail("each point of a map needs 2 inputs and ", net.outputs(), " targets");
  detail::check_count("cells", options.cells, 2000);
  detail::check_option(options.size >= 40 && options.size <= 1e4, "size", "from 40 to 10000",
                       options.size);
  detail::check_option(options.threshold > 0 && options.threshold <= 0.5, "threshold",
                       "above 0 and at most 0.5", options.threshold);
  const box window = options.window ? *options.window : detail::window_around(points);
  detail::check_positive("the window's width", window.width);
  detail::check_positive("the window's height", window.height);

  detail::map_painter<Real> painter{net, options, window};
  if (options.background) painter.background();
  for (const cut& line : options.cuts) painter.cut(line);
  painter.points(points);
  painter.drawing.rectangle({0, 0, options.size, options.size}, {.stroke = "#777"});

  svg figure;
  const double top = options.title.empty() ? 10 : 30, bottom = top + options.size;
  figure.text({10, 20}, detail::fit_text(options.title, options.size, 14.5),
              {.size = 13, .bold = true});
  figure.insert({10, top}, painter.drawing);
  figure.text({10, bottom + 17}, detail::fit_text(options.caption, options.size + 10, 11),
              {.size = 11, .colour = "#555"});
  return figure.finish({options.size + 20, bottom + (options.caption.empty() ? 10 : 28)},
                       options.title.empty() ? "Activation map" : options.title);
}

}  // namespace plot
}  // namespace kbcc
