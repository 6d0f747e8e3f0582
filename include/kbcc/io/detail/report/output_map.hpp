#pragma once

// A model of two numeric inputs over the plane, in the user's units. Unlike `activation_map`, it
// shows any number of classes, or a numeric target.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <kbcc/io/detail/report/markup.hpp>
#include <kbcc/network/model.hpp>
#include <kbcc/plot/chart.hpp>

namespace kbcc::detail::html {

/// A colour for each class, or for each band of a numeric target.
struct map_colours {
  static constexpr std::size_t bands = 12;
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
    for (std::size_t i = 0; i < std::min<std::size_t>(classes.size(), 100); ++i)
      keys += key((*this)[i], classes[i]);
    for (std::size_t i = 0; classes.empty() && i < bands; ++i)
      keys +=
          key((*this)[i], quantity(std::lerp(low, high, (static_cast<double>(i) + 0.5) / bands)));
    return "<p>" + keys + "</p>\n";
  }
};

template <real Real>
class output_map {
 public:
  /// With no rows, each axis covers the two spreads either side of its column's centre.
  output_map(const model<Real>& trained, const encoded_rows<Real>& rows)
      : trained_(trained),
        rows_(rows),
        frame_("", axis(0), axis(1), {620, 560}, {}),
        colours_{trained.classes()} {
    const xt::xtensor<double, 2> answers = answer_cells();
    paint_cells(answers);
    for (const std::size_t r : sample(rows.data.rows(), most_dots)) paint_row(r);
    for (std::size_t k = 0; k < colours_.classes.size(); ++k) label_region(answers, k);
  }

  [[nodiscard]] std::string markup() const {
    std::string caption =
        "The colour is the prediction of " + trained_.encoding().targets[0].name + ".";
    if (rows_.data.rows() > 0)
      caption += concat(" The dots are ", std::min(most_dots, rows_.data.rows()),
                        " rows, coloured by their true values.");
    else
      caption += " With no rows to go by, the axes may not span the data.";
    return text("p", caption) + colours_.legend() + wide(frame_.finish());
  }

 private:
  static constexpr std::size_t cells = 160, most_dots = 1000;

  [[nodiscard]] double unscaled(std::size_t input, double value) const {
    const scaling& by = trained_.encoding().inputs[input].scale;
    return by.centre + by.spread * value;
  }

  [[nodiscard]] axis_scale axis(std::size_t input) const {
    std::vector<double> values;
    values.reserve(rows_.data.rows());
    for (std::size_t r = 0; r < rows_.data.rows(); ++r)
      values.push_back(rows_.data.inputs(r, input));
    const auto [low, high] = std::ranges::minmax(values.empty() ? std::vector{-2.0, 2.0} : values);
    const double margin = (high - low) / 25;
    return axis_scale({.label = trained_.encoding().inputs[input].name,
                       .include = {unscaled(input, low - margin), unscaled(input, high + margin)}});
  }

  /// The network's input at the middle of a cell; both axes are straight lines.
  [[nodiscard]] Real input_at(std::size_t input, std::size_t cell) const {
    const axis_scale& pixel = input == 0 ? frame_.x : frame_.y;
    const plot::box& area = frame_.area;
    const double share = (static_cast<double>(cell) + 0.5) / cells;
    const double wanted = input == 0 ? area.x + share * area.width : area.y + share * area.height;
    const double zero = pixel(unscaled(input, 0));
    return static_cast<Real>((wanted - zero) / (pixel(unscaled(input, 1)) - zero));
  }

  [[nodiscard]] double truth(std::size_t row) const {
    if (!rows_.class_of.empty()) return static_cast<double>(rows_.class_of[row]);
    const scaling& by = trained_.encoding().targets[0].scale;
    return by.centre + by.spread * rows_.data.targets(row, 0);
  }

  [[nodiscard]] xt::xtensor<double, 2> answer_cells() const {
    auto grid = xt::xtensor<Real, 2>::from_shape({cells * cells, 2});
    for (std::size_t i = 0; i < cells * cells; ++i) {
      grid(i, 0) = input_at(0, i % cells);
      grid(i, 1) = input_at(1, i / cells);
    }
    return trained_.answer_encoded(
        grid, colours_.classes.empty() ? answer_kind::prediction : answer_kind::class_index);
  }

  void paint_cells(const xt::xtensor<double, 2>& answers) {
    // That of the rows where there are any: far from them, a model may run wild.
    std::vector<double> range;
    range.reserve(rows_.data.rows());
    for (std::size_t r = 0; r < rows_.data.rows(); ++r) range.push_back(truth(r));
    for (std::size_t i = 0; rows_.data.rows() == 0 && i < cells * cells; ++i)
      range.push_back(answers(i, 0));
    colours_.low = std::ranges::min(range);
    colours_.high = std::ranges::max(range);

    std::map<std::size_t, std::string> strokes;  // one for each run of cells of one colour
    for (std::size_t first = 0, i = 1; i <= cells * cells; ++i) {
      const std::size_t colour = colours_.index(answers(first, 0));
      if (i % cells != 0 && colours_.index(answers(i, 0)) == colour) continue;
      strokes[colour] += concat('M', first % cells, ' ', first / cells, 'h', i - first);
      first = i;
    }
    const plot::box& area = frame_.area;
    std::string layer =
        concat("<g shape-rendering=\"crispEdges\" opacity=\"",
               colours_.classes.empty() ? 0.9 : 0.35, "\" transform=\"scale(", area.width / cells,
               ' ', area.height / cells, ") translate(0 .5)\">\n");
    for (const auto& [colour, steps] : strokes)
      layer += concat("<path stroke=\"", colours_[colour], "\" d=\"", steps, "\"/>\n");
    frame_.drawing.insert({area.x, area.y}, layer + "</g>\n");
  }

  /// Many colours are hard to tell apart, so a class is named at its cell nearest to their middle.
  void label_region(const xt::xtensor<double, 2>& answers, std::size_t k) {
    std::vector<plot::point> region;
    plot::point sum;
    for (std::size_t i = 0; i < cells * cells; ++i) {
      if (colours_.index(answers(i, 0)) != k) continue;
      region.push_back({frame_.x(unscaled(0, input_at(0, i % cells))),
                        frame_.y(unscaled(1, input_at(1, i / cells)))});
      sum = {sum.x + region.back().x, sum.y + region.back().y};
    }
    if (colours_.classes.size() <= 4 || region.size() < cells / 4) return;
    const auto count = static_cast<double>(region.size());
    const plot::point at = std::ranges::min(region, {}, [&](plot::point cell) {
      return std::hypot(cell.x - sum.x / count, cell.y - sum.y / count);
    });
    const std::string name = fit_text(colours_.classes[k], 90);
    const double width = text_width(name) + 10;
    frame_.drawing.rectangle({at.x - width / 2, at.y - 8, width, 16},
                             {.fill = "#fff", .opacity = 0.85}, 3);
    frame_.drawing.text({at.x, at.y + 4}, name, {.anchor = plot::anchor::middle, .bold = true});
  }

  void paint_row(std::size_t r) {
    frame_.drawing.circle(
        {frame_.x(unscaled(0, rows_.data.inputs(r, 0))),
         frame_.y(unscaled(1, rows_.data.inputs(r, 1)))},
        3.2, {.fill = colours_[colours_.index(truth(r))], .stroke = "#fff", .width = 0.7});
  }

  const model<Real>& trained_;
  const encoded_rows<Real>& rows_;
  chart frame_;
  map_colours colours_;
};

}  // namespace kbcc::detail::html
