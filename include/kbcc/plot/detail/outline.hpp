#pragma once

// What a diagram shows of a network: few enough nodes to read, and the weights between them.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/network/network_source.hpp>
#include <kbcc/plot/detail/label.hpp>

namespace kbcc::detail {

/// The weights from one node into another.
struct bundle {
  std::size_t count = 0;
  double sum = 0;
  double squares = 0;

  void add(double weight) {
    ++count;
    sum += weight;
    squares += weight * weight;
  }
  [[nodiscard]] double size() const { return std::sqrt(squares / static_cast<double>(count)); }
};

inline std::string weights_label(const bundle& weights) {
  return weights.count == 1
             ? number_label(weights.sum, 3)
             : concat(weights.count, " weights, rms ", number_label(weights.size(), 3));
}

enum class node_role { offset, input, unit, source, output };

struct outline_node {
  node_role role = node_role::unit;
  std::string title{};
  std::string note{};
  std::vector<std::string> names{};  // of the inputs or outputs that it gathers
  std::size_t values = 1;
  std::map<std::size_t, bundle> reads{};  // by the index of an earlier node
  std::vector<outline_node> inside{};     // of a source that is opened up
};

/// "tanh" for one of a block's units; "48 tanh units" or "30 per-input tanh units" for several.
template <real Real>
std::string units_label(const block<Real>& units, std::size_t count) {
  if (count == 1) return std::string(units.function()->name());
  return concat(count, units.is_per_input() ? " per-input " : " ", units.function()->name(),
                " units");
}

/// Neighbours of one name, as the inputs of one column are, become "store (16)".
inline std::vector<std::string> without_repeats(const std::vector<std::string>& names) {
  std::vector<std::string> distinct;
  for (std::size_t first = 0, end = 0; first < names.size(); first = end) {
    while (end < names.size() && names[end] == names[first]) ++end;
    distinct.push_back(end - first == 1 ? names[first]
                                        : concat(names[first], " (", end - first, ')'));
  }
  return distinct;
}

/// Outlines a network and the sources in it. Each is opened where it first appears, so a network
/// of shared sources does not expand.
template <real Real>
class outliner {
 public:
  using names = std::vector<std::string>;

  outliner(std::size_t depth, std::size_t sources) : depth_(depth), sources_(sources) {}

  /// Inputs, outputs or a block's units get a node each if there are at most `apart`.
  std::vector<outline_node> outline(const network<Real>& net, const names& inputs,
                                    const names& outputs, std::size_t apart,
                                    std::size_t level = 0) {
    builder made{net};
    made.add_inputs(inputs, apart);
    const std::size_t hidden = net.hidden_blocks().size();
    const std::size_t most_blocks = level == 0 ? 32 : 12;
    const std::size_t run = hidden <= most_blocks ? 1 : 2 * hidden / most_blocks + 1;
    for (std::size_t b = 0; b < hidden;) {
      std::size_t end = b + 1;
      if (!opens(net.blocks()[b], level))
        while (end < std::min(hidden, b + run) && !opens(net.blocks()[end], level)) ++end;
      if (end > b + 1)
        made.add_run(b, end);
      else if (net.blocks()[b].function()->kind() == function_kind::source)
        add_source(made, b, level);
      else
        made.add_units(b, net.hidden_units() <= 2 * apart ? apart : 1);
      b = end;
    }
    if (net.output_block().function()->kind() == function_kind::source)
      add_source(made, hidden, level).names = outputs;
    else
      made.add_outputs(outputs, apart);
    return std::move(made.nodes);
  }

 private:
  struct builder {
    const network<Real>& net;
    std::vector<outline_node> nodes{{.role = node_role::offset, .title = "offset"}};
    std::vector<std::size_t> node_of_column{};

    outline_node& add(outline_node node) {
      node_of_column.insert(node_of_column.end(), node.values, nodes.size());
      return nodes.emplace_back(std::move(node));
    }

    /// Enters the weights into net inputs `first` to `end` of a block as the latest node's.
    void connect(const block<Real>& from, std::size_t first, std::size_t end) {
      std::vector<bundle> found(nodes.size());
      for (const auto& [earlier, weights] : nodes.back().reads) found[earlier] = weights;
      for (std::size_t u = first; u < end; ++u) {
        found[0].add(from.offset(u));
        for (std::size_t i = from.inputs_of(u).first; i < from.inputs_of(u).end(); ++i)
          found[node_of_column[from.reads().first + i]].add(from.weight(u, i));
      }
      for (std::size_t n = 0; n + 1 < nodes.size(); ++n)
        if (found[n].squares != 0) nodes.back().reads[n] = found[n];
    }

    static std::string name(const names& given, std::string_view word, std::size_t i,
                            std::size_t count) {
      return !given.empty() ? given[i] : count == 1 ? std::string(word) : concat(word, ' ', i + 1);
    }

    void add_inputs(const names& given, std::size_t apart) {
      const std::size_t count = net.inputs();
      if (count > apart)
        add({node_role::input, concat(count, " inputs"), {}, without_repeats(given), count});
      else
        for (std::size_t i = 0; i < count; ++i)
          add({node_role::input, name(given, "input", i, count)});
    }

    void add_units(std::size_t b, std::size_t apart) {
      const block<Real>& units = net.blocks()[b];
      const std::size_t step = units.width() > apart ? units.width() : 1;
      for (std::size_t u = 0; u < units.width(); u += step) {
        add({.title = units_label(units, step), .values = step});
        connect(units, u, u + step);
      }
    }

    void add_run(std::size_t first, std::size_t end) {
      std::map<std::string_view, std::size_t> kinds;
      for (const block<Real>& each : net.blocks().subspan(first, end - first))
        kinds[each.function()->name()] +=
            each.function()->kind() == function_kind::source ? 1 : each.width();
      std::string title;
      for (const auto& [kind, count] : kinds)
        title += concat(title.empty() ? "" : ", ", count, ' ', kind);
      add({.title = title,
           .note = concat("blocks ", first + 1, " to ", end),
           .values = net.columns_of(end - 1).end() - net.columns_of(first).first});
      for (const block<Real>& each : net.blocks().subspan(first, end - first))
        connect(each, 0, each.width());
    }

    void add_outputs(const names& given, std::size_t apart) {
      const block<Real>& last = net.output_block();
      const std::string unit(last.function()->name());
      const std::size_t count = last.width();
      const std::size_t step = count > apart ? count : 1;
      for (std::size_t u = 0; u < count; u += step) {
        if (step == 1)
          add({node_role::output, name(given, "output", u, count), unit});
        else
          add({node_role::output, concat(count, " outputs"), unit, given, count});
        connect(last, u, u + step);
      }
    }
  };

  [[nodiscard]] bool opens(const block<Real>& candidate, std::size_t level) const {
    const network_source<Real>* source = as_network(candidate.function());
    return source != nullptr && level < depth_ && opened_.size() < sources_ &&
           !opened_.contains(source->network().get());
  }

  outline_node& add_source(builder& made, std::size_t b, std::size_t level) {
    const block<Real>& recruit = made.net.blocks()[b];
    outline_node& node =
        made.add({.role = node_role::source,
                  .title = std::string(recruit.function()->name()),
                  .note = concat(recruit.width(), " in, ", recruit.outputs(), " out"),
                  .values = recruit.outputs()});
    made.connect(recruit, 0, recruit.width());
    const network_source<Real>* source = as_network(recruit.function());
    if (source == nullptr) return node;
    if (source->tap() == source_tap::net_inputs) node.note += " (net inputs)";
    if (opens(recruit, level)) {
      opened_.insert(source->network().get());
      node.inside = outline(*source->network(), {}, {}, 2, level + 1);
    } else {
      node.note += opened_.contains(source->network().get())
                       ? ", as above"
                       : concat(", ", source->network()->hidden_units(), " hidden");
    }
    return node;
  }

  std::size_t depth_;
  std::size_t sources_;
  std::set<const network<Real>*> opened_;
};

}  // namespace kbcc::detail
