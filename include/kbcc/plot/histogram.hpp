#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <kbcc/plot/chart.hpp>

namespace kbcc {
namespace plot {

struct sample {
  std::string name{};  // for the legend
  std::vector<double> values{};
};

struct histogram_options {
  std::string title{};
  axis x{};
  axis y{.label = "count"};
  std::size_t max_bins = 24;
  double width = 560;
  double height = 320;
};

}  // namespace plot

namespace detail {

/// Bins of a round width. A few whole numbers get one each, centred on the number.
class bins {
 public:
  bins(const std::vector<double>& values, std::size_t most) {
    if (values.empty()) return;
    const auto [low, high] = std::ranges::minmax(values);
    const bool whole = std::ranges::all_of(values, [](double v) { return v == std::round(v); });
    const double spread = std::max({high - low, 1e-6 * std::abs(high), 1e-290});
    width = round_step(spread / static_cast<double>(most - 1));
    centred = whole && width <= 1;
    if (centred) width = 1;
  }

  /// The slack puts 0.3 in the bin from 0.3, though 0.3 / 0.1 is just below 3.
  [[nodiscard]] double start_of(double value) const {
    return centred ? value - 0.5 : std::floor(value / width + 1e-9) * width;
  }
  [[nodiscard]] std::string label(double start) const {
    return centred ? number_label(start + 0.5, 11)
                   : number_label(start, 11) + " to " + number_label(start + width, 11);
  }

  double width = 1;
  bool centred = true;
};

}  // namespace detail

namespace plot {

/// The samples' bars stand side by side in each bin.
inline std::string histogram(const std::vector<sample>& samples,
                             const histogram_options& options = {}) {
  if (options.max_bins < 3 || options.max_bins > 1000)
    detail::fail("max_bins must be from 3 to 1000, got ", options.max_bins);
  if (options.x.log || options.y.log) detail::fail("a histogram's axes cannot be logarithmic");
  detail::axis_scale x(options.x), y(options.y);
  std::vector<double> pooled = options.x.include;
  std::vector<std::string> names;
  for (const sample& each : samples) {
    pooled.insert(pooled.end(), each.values.begin(), each.values.end());
    names.push_back(each.name);
  }
  for (const double value : pooled)
    if (!x.shows(value)) detail::fail("a histogram cannot show the value ", value);
  const detail::bins bins(pooled, options.max_bins);
  for (const double value : pooled) {
    x.include(bins.centred ? value : bins.start_of(value));
    if (!bins.centred) x.include(bins.start_of(value) + bins.width);
  }
  if (bins.centred) x.widen(0.5);

  std::vector<std::map<double, double>> counts(samples.size());
  y.include(0);
  y.include(1);
  for (std::size_t s = 0; s < samples.size(); ++s)
    for (const double value : samples[s].values) y.include(++counts[s][bins.start_of(value)]);

  detail::chart frame(options.title, x, y, {options.width, options.height}, names);
  for (std::size_t s = 0; s < samples.size(); ++s) {
    for (const auto& [start, count] : counts[s]) {
      const double room = frame.x(start + bins.width) - frame.x(start);
      const double bar = 0.84 * room / static_cast<double>(samples.size());
      frame.drawing.rectangle(
          {frame.x(start) + 0.08 * room + bar * static_cast<double>(s), frame.y(count), bar,
           frame.y(0) - frame.y(count)},
          {.fill = palette(s),
           .tooltip = bins.label(start) + ": " + detail::number_label(count, 11)});
    }
  }
  return frame.finish();
}

}  // namespace plot
}  // namespace kbcc
