#pragma once

#include <cstddef>
#include <map>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/io/detail/onnx_graph.hpp>
#include <kbcc/io/detail/symbol.hpp>

namespace kbcc::detail {

/// Writes a network's nodes. Each use of a source has nodes of its own, but all share its weights.
template <real Real>
class onnx_network {
 public:
  static constexpr onnx_type type = sizeof(Real) == 4 ? onnx_type::float32 : onnx_type::float64;

  explicit onnx_network(onnx_graph& graph) : graph_(graph) {}

  std::string add(const network<Real>& net, const std::string& inputs,
                  source_tap tap = source_tap::outputs) {
    columns table{.joined = inputs, .joined_count = net.inputs(), .last_range = {0, net.inputs()}};
    std::string values = inputs;
    for (std::size_t b = 0; b < net.blocks().size(); ++b) {
      const block<Real>& each = net.blocks()[b];
      if (each.reads() != table.last_range) values = read(table, each.reads());
      const auto& [weights, offsets] = weights_of(each);
      if (each.is_per_input())
        values = graph_.node("Add", {graph_.node("Mul", {picked(each, values), weights}), offsets});
      else
        values = graph_.node("Gemm", {values, weights, offsets}, {{"transB", 1}});
      if (b + 1 < net.blocks().size() || tap == source_tap::outputs)
        values = apply(each.function(), values);
      table.waiting.push_back(values);
      table.last_range = net.columns_of(b);
    }
    return values;
  }

 private:
  /// Values are joined into one matrix only once a block reads more than the block before it.
  struct columns {
    std::string joined;
    std::size_t joined_count;
    column_range last_range;
    std::vector<std::string> waiting{};
  };

  std::string read(columns& table, column_range wanted) {
    if (wanted.end() > table.joined_count) {
      table.waiting.insert(table.waiting.begin(), table.joined);
      table.joined = graph_.node("Concat", std::exchange(table.waiting, {}), {{"axis", 1}});
      table.joined_count = table.last_range.end();
    }
    if (wanted.count == table.joined_count) return table.joined;
    const auto index = [&](std::size_t value) {
      return graph_.list(onnx_type::int64, {static_cast<double>(value)});
    };
    return graph_.node("Slice", {table.joined, index(wanted.first), index(wanted.end()), index(1)});
  }

  /// The column that each unit of a per-input block reads, out of the block's range.
  std::string picked(const block<Real>& each, const std::string& range) {
    std::vector<double> inputs(each.width());
    for (std::size_t k = 0; k < each.width(); ++k)
      inputs[k] = static_cast<double>(each.inputs_of(k).first);
    return graph_.node("Gather", {range, graph_.list(onnx_type::int64, inputs)}, {{"axis", 1}});
  }

  const std::pair<std::string, std::string>& weights_of(const block<Real>& each) {
    const auto [place, added] = weights_.try_emplace(&each);
    if (!added) return place->second;
    std::vector<double> weights, offsets;
    for (std::size_t k = 0; k < each.width(); ++k) {
      for (std::size_t i = each.inputs_of(k).first; i < each.inputs_of(k).end(); ++i)
        weights.push_back(each.weight(k, i));
      offsets.push_back(each.offset(k));
    }
    place->second.first = each.is_per_input()
                              ? graph_.list(type, weights)
                              : graph_.constant(type, weights, {each.width(), each.reads().count});
    place->second.second = graph_.list(type, offsets);
    return place->second;
  }

  std::string apply(const function<Real>& applied, const std::string& net) {
    if (const network_source<Real>* nested = as_network(applied))
      return add(*nested->network(), net, nested->tap());
    if (applied->kind() == function_kind::softmax) return graph_.node("Softmax", {net});
    auto formula = formulas_.find(&*applied);
    if (formula == formulas_.end())
      formula = formulas_.emplace(&*applied, formula_of(applied, "ONNX")).first;
    return formula->second.spell(
        [&](const symbol::node& node, const std::vector<std::string>& operands) {
          if (node.operation == symbol::argument) return net;
          if (node.operation == symbol::constant) return scalar(node.value);
          if (node.operation == "Cos" && type == onnx_type::float64)  // which ONNX Runtime lacks
            return graph_.node("Sin",
                               {graph_.node("Add", {operands[0], scalar(std::numbers::pi / 2)})});
          return graph_.node(node.operation, operands);
        });
  }

  std::string scalar(double value) {
    const auto [place, added] = constants_.try_emplace(value);
    if (added) place->second = graph_.scalar(type, value);
    return place->second;
  }

  onnx_graph& graph_;
  std::map<const block<Real>*, std::pair<std::string, std::string>> weights_;
  std::map<const block_function<Real>*, symbol> formulas_;
  std::map<double, std::string> constants_;
};

}  // namespace kbcc::detail
