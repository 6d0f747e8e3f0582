#pragma once

// A model as a Graphviz graph: a node for each unit, and an edge for each weight that is not 0.
// A network too large for that has a node for each block.

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/detail/file.hpp>
#include <kbcc/io/detail/labels.hpp>
#include <kbcc/network/model.hpp>
#include <kbcc/plot/detail/outline.hpp>

namespace kbcc {
namespace detail {

/// Graphviz reads backslash escapes and HTML entities in a label, and refuses very long ones.
inline std::string dot_text(std::string_view text) {
  std::string label;
  for (const char c : drawable(text)) {
    if (label.size() > 200 && (c & 0xC0) != 0x80) return label + "...";
    if (c == '"' || c == '\\') label += '\\';
    if (c == '&')
      label += "&amp;";
    else
      label += c;
  }
  return label;
}

/// Each distinct source's network is drawn once, in a frame of its own.
template <real Real>
class dot_writer {
 public:
  std::string write(const model<Real>& drawn) {
    const std::string body = draw(drawn.network(), drawn.encoding(), "n");
    return concat("digraph kbcc {\nrankdir=LR;\nnode [fontname=\"sans-serif\"];\n", body, frames_,
                  "}\n");
  }

 private:
  /// Graphviz takes minutes to lay out more edges, and nobody could read them.
  static constexpr std::size_t most_weights = 5000;
  static constexpr std::size_t apart = 12;  // in a larger network, more inputs share a node

  std::string frame_of(const network_source<Real>& nested) {
    const network<Real>& net = *nested.network();
    const auto [place, added] = numbers_.emplace(&net, numbers_.size() + 1);
    std::string title = concat("network ", place->second);
    if (!added) return title;
    const std::string id = concat('s', place->second, 'n');
    const std::string body =
        draw(net, nested.encoding().value_or(plain_encoding(net.inputs(), net.outputs())), id);
    frames_ += concat("subgraph cluster_", id, " {\nlabel=\"", title, "\";\n", body, "}\n");
    return title;
  }

  static std::string edges(const block<Real>& each, std::size_t k, const std::string& id,
                           const std::string& to) {
    std::string text;
    for (std::size_t i = each.inputs_of(k).first; i < each.inputs_of(k).end(); ++i)
      if (const Real weight = each.weight(k, i); weight != 0)
        text += concat(id, each.reads().first + i, " -> ", to, " [tooltip=\"", weight,
                       weight < 0 ? "\", style=dashed];\n" : "\"];\n");
    return text;
  }

  static std::string draw_blocks(const network<Real>& net, const encoding& how,
                                 const std::string& id) {
    const std::vector<outline_node> nodes =
        outliner<Real>(0, 0).outline(net, input_labels(how, apart), output_labels(how), apart);
    std::string text;
    for (std::size_t n = 0; n < nodes.size(); ++n) {
      const outline_node& node = nodes[n];
      if (node.role == node_role::offset) continue;
      text += concat(id, n, " [shape=", node.role == node_role::source ? "box3d" : "box",
                     ", label=\"", dot_text(node.title));
      if (!node.note.empty()) text += "\\n" + dot_text(node.note);
      for (const std::string& line : name_lines(node.names)) text += "\\n" + dot_text(line);
      text += node.role == node_role::output ? "\", peripheries=2];\n" : "\"];\n";
      for (const auto& [from, weights] : node.reads)
        if (nodes[from].role != node_role::offset)
          text += concat(id, from, " -> ", id, n, " [tooltip=\"", weights_label(weights), "\"];\n");
    }
    return text;
  }

  std::string draw(const network<Real>& net, const encoding& how, const std::string& id) {
    if (net.weight_count() > most_weights) return draw_blocks(net, how, id);
    std::string text;
    std::size_t column = 0;
    for (const std::string& input : input_labels(how, net.inputs()))
      text += concat(id, column++, " [shape=box, label=\"", dot_text(input), "\"];\n");
    const std::vector<std::string> outputs = output_labels(how);
    const std::string target = how.classes.size() > 2 ? how.targets[0].name + " = " : "";
    for (const block<Real>& each : net.blocks()) {
      const bool is_source = each.function()->kind() == function_kind::source;
      const bool is_output = &each == &net.output_block();
      const std::string name = dot_text(each.function()->name());
      const std::string box = concat(id, column, "source");
      if (is_source) {
        const network_source<Real>* nested = as_network(each.function());
        text += concat(
            box, " [shape=box3d, label=\"", name, nested ? "\\n" + frame_of(*nested) : "",
            nested && nested->tap() == source_tap::net_inputs ? ", net inputs" : "", "\"];\n");
        for (std::size_t k = 0; k < each.width(); ++k)
          text += concat(box, k, " [label=\"in ", k + 1, "\", tooltip=\"offset ", each.offset(k),
                         "\"];\n", edges(each, k, id, concat(box, k)), box, k, " -> ", box, ";\n");
      }
      for (std::size_t k = 0; k < each.outputs(); ++k) {
        const std::string node = concat(id, column++);
        text += concat(node, " [label=\"", is_output ? dot_text(target + outputs[k]) + "\\n" : "",
                       is_source ? concat("out ", k + 1)
                                 : concat(name, "\", tooltip=\"offset ", each.offset(k)),
                       is_output ? "\", peripheries=2];\n" : "\"];\n",
                       is_source ? concat(box, " -> ", node, ";\n") : edges(each, k, id, node));
      }
    }
    return text;
  }

  std::map<const network<Real>*, std::size_t> numbers_;
  std::string frames_;
};

}  // namespace detail

/// Negative weights are dashed; each weight and offset is a tooltip.
template <real Real>
std::string format_dot(const model<Real>& drawn) {
  return detail::dot_writer<Real>().write(drawn);
}

template <real Real>
void save_dot(const model<Real>& drawn, const std::filesystem::path& path) {
  detail::write_file(path, format_dot(drawn));
}

}  // namespace kbcc
