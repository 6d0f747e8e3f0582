#pragma once

// A model of two numeric inputs over the plane, in the user's units. Unlike `activation_map`, it
// shows any number of classes, or a numeric target.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <kbcc/io/detail/report/map_colours.hpp>
#include <kbcc/network/model.hpp>
#include <kbcc/plot/chart.hpp>

namespace kbcc::detail::html {

inline bool has_output_map(const encoding& columns) {
  const auto is_number = [](const input_column& each) {
    return each.kind() == column_kind::number;
  };
  return columns.inputs.size() == 2 && std::ranges::all_of(columns.inputs, is_number) &&
         columns.classes.size() <= map_colours::most_classes;
}

template <real Real>
class output_map {
 public:
  /// With no rows, each axis covers the two spreads either side of its column's centre.
  output_map(const model<Real>& trained, const encoded_rows<Real>& rows)
      : trained_(trained),
        dots_(find_dots(rows)),
        frame_("", axis(0), axis(1), {620, 560}, {}),
        colours_{trained.classes()} {
    const xt::xtensor<double, 2> answers = answer_cells();
    paint_cells(answers);
    for (const std::size_t d : sample(dots_.size(), most_dots)) paint_dot(dots_[d]);
    for (std::size_t k = 0; k < colours_.classes.size(); ++k) label_region(answers, k);
  }

  [[nodiscard]] std::string markup() const {
    std::string caption =
        "The colour is the prediction of " + brief(trained_.encoding().targets[0].name) + ".";
    if (!dots_.empty())
      caption += concat(" The dots are ", std::min(most_dots, dots_.size()),
                        " rows, coloured by their true values.");
    else
      caption += " With no rows to go by, the axes may not span the data.";
    return text("p", caption) + colours_.legend() + wide(frame_.finish());
  }

 private:
  static constexpr std::size_t cells = 160, most_dots = 1000;

  /// A row, in the user's units.
  struct dot {
    std::array<double, 2> at;
    double truth;
  };

  [[nodiscard]] const input_column& column(std::size_t input) const {
    return trained_.encoding().inputs[input];
  }

  /// The number that gave these network inputs, unless it was blank or clipped.
  static std::optional<double> number_from(const input_column& from, const Real* inputs) {
    const auto scaled = [&](double x) {
      return static_cast<Real>((x - from.scale.centre) / from.scale.spread);
    };
    if (from.blank_flag && inputs[1] != 0) return std::nullopt;
    if (from.bounds && (*inputs < scaled(from.bounds->low) || *inputs > scaled(from.bounds->high)))
      return std::nullopt;
    return from.scale.centre + from.scale.spread * *inputs;
  }

  [[nodiscard]] std::vector<dot> find_dots(const encoded_rows<Real>& rows) const {
    const scaling& by = trained_.encoding().targets[0].scale;
    std::vector<dot> found;
    for (std::size_t r = 0; r < rows.data.rows(); ++r) {
      const auto x = number_from(column(0), &rows.data.inputs(r, 0));
      const auto y = number_from(column(1), &rows.data.inputs(r, column(0).width()));
      if (!x || !y) continue;
      if (!rows.class_of.empty())
        found.push_back({{*x, *y}, static_cast<double>(rows.class_of[r])});
      else if (const Real target = rows.data.targets(r, 0); target != no_target<Real>)
        found.push_back({{*x, *y}, by.centre + by.spread * target});
    }
    return found;
  }

  [[nodiscard]] axis_scale axis(std::size_t input) const {
    const auto [centre, spread] = column(input).scale;
    const double start = dots_.empty() ? centre : dots_[0].at[input];
    interval span{start, start};
    if (dots_.empty()) span = span.with(centre - 2 * spread).with(centre + 2 * spread);
    for (const dot& each : dots_) span = span.with(each.at[input]);
    span = span.widened(0.04);
    return axis_scale({.label = brief(column(input).name), .include = {span.low, span.high}});
  }

  [[nodiscard]] plot::point middle_of(std::size_t cell) const {
    const auto share = [](std::size_t step) { return (static_cast<double>(step) + 0.5) / cells; };
    const plot::box& area = frame_.area;
    return {area.x + share(cell % cells) * area.width, area.y + share(cell / cells) * area.height};
  }

  /// Both axes are straight lines.
  [[nodiscard]] double number_at(std::size_t input, double pixel) const {
    const axis_scale& pixel_of = input == 0 ? frame_.x : frame_.y;
    const auto [centre, spread] = column(input).scale;
    return centre +
           spread * (pixel - pixel_of(centre)) / (pixel_of(centre + spread) - pixel_of(centre));
  }

  [[nodiscard]] xt::xtensor<double, 2> answer_cells() const {
    const std::size_t width = trained_.network().inputs();
    auto grid = xt::xtensor<Real, 2>::from_shape({cells * cells, width});
    for (std::size_t i = 0; i < cells * cells; ++i) {
      const std::array raw{number_at(0, middle_of(i).x), number_at(1, middle_of(i).y)};
      encode_row(trained_.encoding(), std::span<const double>(raw), std::span(&grid(i, 0), width));
    }
    return trained_.answer_encoded(
        grid, colours_.classes.empty() ? answer_kind::prediction : answer_kind::class_index);
  }

  void paint_cells(const xt::xtensor<double, 2>& answers) {
    // That of the rows where there are any: far from them, a model may run wild.
    std::vector<double> range;
    range.reserve(dots_.size());
    for (const dot& each : dots_) range.push_back(each.truth);
    for (std::size_t i = 0; dots_.empty() && i < cells * cells; ++i) range.push_back(answers(i, 0));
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
      region.push_back(middle_of(i));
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

  void paint_dot(const dot& row) {
    frame_.drawing.circle(
        {frame_.x(row.at[0]), frame_.y(row.at[1])}, 3.2,
        {.fill = colours_[colours_.index(row.truth)], .stroke = "#fff", .width = 0.7});
  }

  const model<Real>& trained_;
  std::vector<dot> dots_;
  chart frame_;
  map_colours colours_;
};

}  // namespace kbcc::detail::html
