#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/plot/detail/label.hpp>
#include <kbcc/plot/svg.hpp>

namespace kbcc {
namespace plot {

struct axis {
  std::string label{};
  bool log = false;
  /// Values that the axis takes in besides the data's, so that several charts can match.
  std::vector<double> include{};
};

}  // namespace plot

namespace detail {

/// The least of 1, 2 and 5 times a power of ten that is `rough` or more.
inline double round_step(double rough) {
  const double decade = std::pow(10.0, std::floor(std::log10(rough)));
  for (const double factor : {1.0, 2.0, 5.0})
    if (factor * decade >= rough * (1 - 1e-9)) return factor * decade;
  return 10 * decade;
}

/// Gathers the values of one axis, and then maps them to pixels.
class axis_scale {
 public:
  explicit axis_scale(const plot::axis& axis) : label(axis.label), log_(axis.log) {
    for (const double value : axis.include) include(value);
  }

  /// The bound keeps the distance between two values finite.
  [[nodiscard]] bool shows(double value) const {
    return is_finite(value) && std::abs(value) < 1e300 && (!log_ || value > 0);
  }
  void include(double value) {
    if (!shows(value)) return;
    low_ = std::min(low_, warped(value));
    high_ = std::max(high_, warped(value));
    whole_ = whole_ && value == std::round(value);
  }
  /// Adds `margin` at both ends, and keeps to whole ticks if the values so far were whole.
  void widen(double margin) {
    low_ -= margin;
    high_ += margin;
  }

  /// Fixes the range to the pixels, with ticks at least `spacing` apart; `snap` ends it on ticks.
  void lay_out(double from, double to, double spacing, bool snap) {
    if (low_ > high_) low_ = high_ = 0;
    if (high_ - low_ <= 1e-9 * std::abs(high_) + 1e-290) widen(std::max(1.0, std::abs(high_) / 10));
    step_ = round_step((high_ - low_) / std::max(2.0, std::abs(to - from) / spacing));
    if (whole_ || log_) step_ = std::max(step_, 1.0);
    if (snap || log_) {
      low_ = std::floor(low_ / step_ + 1e-9) * step_;
      high_ = std::max(low_ + step_, std::ceil(high_ / step_ - 1e-9) * step_);
    }
    from_ = from;
    to_ = to;
  }

  double operator()(double value) const { return pixel(warped(value)); }

  /// The pixel and the label of each tick.
  [[nodiscard]] std::vector<std::pair<double, std::string>> ticks() const {
    std::vector<std::pair<double, std::string>> found;
    for (double k = std::ceil(low_ / step_ - 1e-9); k <= high_ / step_ + 1e-9; ++k) {
      const double at = k * step_;
      found.emplace_back(pixel(at), log_ && std::abs(at) > 4
                                        ? concat("1e", at)
                                        : number_label(log_ ? std::pow(10.0, at) : at, 11));
    }
    return found;
  }

  std::string label;

 private:
  [[nodiscard]] double warped(double value) const { return log_ ? std::log10(value) : value; }
  [[nodiscard]] double pixel(double at) const {
    return from_ + (at - low_) / (high_ - low_) * (to_ - from_);
  }

  bool log_;
  bool whole_ = true;
  double low_ = std::numeric_limits<double>::max();
  double high_ = std::numeric_limits<double>::lowest();
  double step_ = 1, from_ = 0, to_ = 1;
};

/// A title, a legend and two axes, around the area in which a chart's data is drawn.
struct chart {
  /// Name i of the legend has the palette's colour i. `size` is without the legend.
  chart(std::string heading, axis_scale across, axis_scale up, plot::point size,
        const std::vector<std::string>& legend)
      : x(std::move(across)), y(std::move(up)), title_(std::move(heading)), size_(size) {
    check_option(size.x >= 200 && size.x <= 1e4, "width", "from 200 to 10000", size.x);
    check_option(size.y >= 140 && size.y <= 1e4, "height", "from 140 to 10000", size.y);
    drawing.text({12, 20}, fit_text(title_, size.x - 24, 14.5), {.size = 13, .bold = true});
    const double above = title_.empty() ? 12 : 34;
    const double legend_height = draw_legend(legend, above);
    size_.y += legend_height;
    area.y = above + legend_height;
    area.height = size_.y - area.y - (x.label.empty() ? 26 : 44);
    draw_y_axis();
    draw_x_axis();
  }

  [[nodiscard]] double bottom() const { return area.y + area.height; }
  [[nodiscard]] std::string finish() const {
    return drawing.finish(size_, title_.empty() ? "Chart" : title_);
  }

  plot::svg drawing;
  axis_scale x, y;
  plot::box area;

 private:
  double draw_legend(const std::vector<std::string>& names, double top) {
    plot::point next{12, top};
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty()) continue;
      const std::string name = fit_text(names[i], size_.x - 44);
      const double width = text_width(name) + 26;
      if (next.x > 12 && next.x + width > size_.x) next = {12, next.y + 17};
      drawing.rectangle({next.x, next.y - 2, 10, 10}, {.fill = plot::palette(i)}, 2);
      drawing.text({next.x + 14, next.y + 7}, name);
      next.x += width;
    }
    return next.x > 12 ? next.y - top + 20 : 0;
  }

  void draw_y_axis() {
    y.lay_out(bottom(), area.y, 30, true);
    double widest = 0;
    for (const auto& tick : y.ticks()) widest = std::max(widest, text_width(tick.second, 11));
    area.x = (y.label.empty() ? 14 : 34) + widest;
    area.width = size_.x - area.x - 22;
    for (const auto& [at, label] : y.ticks()) {
      drawing.line({area.x, at}, {area.x + area.width, at}, {.stroke = "#e4e4e4"});
      drawing.text({area.x - 6, at + 4}, label, {11, plot::anchor::end, "#555"});
    }
    drawing.text({20, area.y + area.height / 2}, fit_text(y.label, area.height + 50),
                 {.anchor = plot::anchor::middle, .upright = true});
  }

  void draw_x_axis() {
    double spacing = 22;
    for (int pass = 0; pass < 2; ++pass) {  // the second leaves room for the first's labels
      x.lay_out(area.x, area.x + area.width, spacing, false);
      for (const auto& tick : x.ticks())
        spacing = std::max(spacing, 1.5 * text_width(tick.second, 11));
    }
    drawing.line({area.x, bottom()}, {area.x + area.width, bottom()}, {.stroke = "#777"});
    for (const auto& [at, label] : x.ticks()) {
      drawing.line({at, bottom()}, {at, bottom() + 4}, {.stroke = "#777"});
      drawing.text({at, bottom() + 17}, label, {11, plot::anchor::middle, "#555"});
    }
    drawing.text({area.x + area.width / 2, bottom() + 35}, fit_text(x.label, area.width + 30),
                 {.anchor = plot::anchor::middle});
  }

  std::string title_;
  plot::point size_;
};

}  // namespace detail
}  // namespace kbcc
