#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/plot/detail/label.hpp>
#include <kbcc/plot/detail/outline.hpp>
#include <kbcc/plot/svg.hpp>

namespace kbcc {
namespace plot {

struct diagram_options {
  std::string title{};
  std::vector<std::string> inputs{};   // a name for each, or none
  std::vector<std::string> outputs{};  // likewise
  std::size_t apart = 12;              // more inputs, outputs or units than this share a box
  std::size_t open_depth = 3;          // levels of sources whose insides are drawn
  std::size_t open_sources = 8;        // and how many different ones at most
};

}  // namespace plot

namespace detail {

struct sized_drawing {
  plot::svg drawing{};
  plot::point size{};
};

/// One weight is a disc coloured by its sign, and several a square. `share` sets the area.
inline void draw_weights(plot::svg& drawing, plot::point at, const bundle& weights, double share,
                         std::string_view tooltip = {}) {
  const double radius = 1.8 + 4.7 * std::sqrt(is_finite(share) ? share : 1);
  if (weights.count == 1)
    drawing.circle(at, radius,
                   {.fill = plot::palette(weights.sum < 0 ? 1 : 0), .tooltip = tooltip});
  else
    drawing.rectangle({at.x - 0.9 * radius, at.y - 0.9 * radius, 1.8 * radius, 1.8 * radius},
                      {.fill = "#444", .tooltip = tooltip});
}

inline sized_drawing draw_outline(const std::vector<outline_node>& nodes);

inline sized_drawing draw_node(const outline_node& node) {
  constexpr std::array fills{"#fff", "#f0f0f0", "#e1eff9", "#fdf3dc", "#dff3ea"};
  constexpr std::array borders{"#bbb", "#999", "#5b9bc8", "#d9a227", "#43a583"};
  const std::string title = fit_text(node.title, 260);
  const double title_width = text_width(title);
  plot::svg content;
  content.text({9, 15}, title);
  content.text({17 + title_width, 15}, node.note, {.size = 11, .colour = "#666"});
  plot::point size{18 + title_width + (node.note.empty() ? 0 : 8 + text_width(node.note, 11)), 22};
  for (const std::string& line : name_lines(node.names)) {
    content.text({9, size.y + 8}, line, {.size = 11, .colour = "#444"});
    size = {std::max(size.x, 18 + text_width(line, 11)), size.y + 15};
  }
  if (!node.inside.empty()) {
    const sized_drawing inner = draw_outline(node.inside);
    size.x = std::max(size.x, inner.size.x + 28);
    content.rectangle({6, size.y, size.x - 12, inner.size.y + 16}, {.fill = "#fff"}, 3);
    content.insert({14, size.y + 8}, inner.drawing);
    size.y += inner.size.y + 22;
  }
  sized_drawing result{.size = size};
  const auto role = static_cast<std::size_t>(node.role);
  result.drawing.rectangle({0, 0, size.x, size.y},
                           {.fill = fills[role],
                            .stroke = borders[role],
                            .tooltip = title == node.title ? std::string_view{} : node.title},
                           5);
  result.drawing.insert({}, content);
  return result;
}

/// Fahlman's wiring diagram, as a staircase: each node's values run down a wire of their own, and
/// a later node's weights sit where its row crosses those wires.
inline sized_drawing draw_outline(const std::vector<outline_node>& nodes) {
  constexpr double lane = 20, gap = 5, wire = 7, entry = 11;
  double largest = 0;
  std::vector<std::size_t> last_reader(nodes.size());
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    for (const auto& [from, weights] : nodes[n].reads) {
      largest = std::max(largest, weights.size());
      last_reader[from] = n;
    }
  }

  sized_drawing result;
  plot::svg boxes;
  std::vector<plot::box> places;
  plot::point next;
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    if (n > 0 && nodes[n - 1].reads.empty() && !nodes[n].reads.empty()) next.x += 8;
    const sized_drawing node = draw_node(nodes[n]);
    boxes.insert(next, node.drawing);
    places.push_back({next.x, next.y, node.size.x, node.size.y});
    result.size = {std::max(result.size.x, next.x + node.size.x), next.y + node.size.y};
    next = {next.x + (last_reader[n] > 0 ? lane : 0), result.size.y + gap};
  }

  for (std::size_t n = 0; n < nodes.size(); ++n) {
    const plot::box at = places[n];
    if (last_reader[n] > 0)
      result.drawing.line({at.x + wire, at.y + at.height},
                          {at.x + wire, places[last_reader[n]].y + entry},
                          {.stroke = "#aaa", .width = nodes[n].values > 1 ? 3.5 : 1});
    if (nodes[n].reads.empty()) continue;
    const double y = at.y + entry;
    result.drawing.line({places[nodes[n].reads.begin()->first].x + wire, y}, {at.x - 4, y},
                        {.stroke = "#aaa"});
    boxes.path(plot::svg::step('M', {at.x, y}) + "l-6-3.5v7z", {.fill = "#888"});
    for (const auto& [from, weights] : nodes[n].reads)
      draw_weights(boxes, {places[from].x + wire, y}, weights, weights.size() / largest,
                   weights_label(weights));
  }
  result.drawing.insert({}, boxes);
  return result;
}

/// Returns the legend's width.
inline double draw_weight_legend(plot::svg& drawing, plot::point at) {
  const std::array<bundle, 3> kinds{{{1, 1, 1}, {1, -1, 1}, {2, 2, 2}}};
  constexpr std::array labels{"positive weight", "negative", "several; area shows size"};
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    draw_weights(drawing, {at.x + 5, at.y - 4}, kinds[i], 0.3);
    drawing.text({at.x + 14, at.y}, labels[i], {.size = 11, .colour = "#555"});
    at.x += 26 + text_width(labels[i], 11);
  }
  return at.x;
}

}  // namespace detail

namespace plot {

/// The blocks of a network from its inputs down to its outputs, with the weights between them and
/// the insides of its sources. Wide layers and long cascades are gathered into a few boxes.
template <real Real>
std::string diagram(const network<Real>& net, const diagram_options& options = {}) {
  const auto check = [](const char* what, std::size_t names, std::size_t count) {
    if (names != 0 && names != count)
      detail::fail("the network has ", count, ' ', what, ", but ", names, " names were given");
  };
  check("inputs", options.inputs.size(), net.inputs());
  check("outputs", options.outputs.size(), net.output_block().outputs());
  detail::check_count("apart", options.apart, 1000);
  const detail::sized_drawing body =
      detail::draw_outline(detail::outliner<Real>(options.open_depth, options.open_sources)
                               .outline(net, options.inputs, options.outputs, options.apart));

  svg figure;
  const double top = options.title.empty() ? 12 : 34, bottom = top + body.size.y + 24;
  const double width = std::max(body.size.x + 24, detail::draw_weight_legend(figure, {12, bottom}));
  figure.text({12, 20}, detail::fit_text(options.title, width - 24, 14.5),
              {.size = 13, .bold = true});
  figure.insert({12, top}, body.drawing);
  return figure.finish({width, bottom + 12}, options.title.empty() ? "Network" : options.title);
}

}  // namespace plot
}  // namespace kbcc
