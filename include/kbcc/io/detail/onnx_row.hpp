#pragma once

// The nodes that turn raw rows into a network's inputs. Like columns share their nodes.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include <kbcc/io/detail/onnx_graph.hpp>
#include <kbcc/io/detail/row_expansion.hpp>

namespace kbcc::detail {

class onnx_row {
 public:
  /// `raw` is the type of the rows, and `inner` that of the network.
  onnx_row(onnx_graph& graph, const encoding& columns, onnx_type raw, onnx_type inner)
      : graph_(graph),
        steps_(columns, raw == onnx_type::float64),
        raw_(raw),
        inner_(inner),
        order_(columns.network_inputs()) {}

  std::string add(const std::string& rows) {
    if (!steps_.numbers.empty()) add_numbers(rows);
    if (!steps_.lookups.empty()) add_lookups(category_indices(rows));
    const std::string all = joined(parts_);
    return std::ranges::is_sorted(order_) ? all : pick(all, order_);
  }

 private:
  using list = std::vector<double>;

  std::string with(const char* operation, const std::string& x, const list& numbers) {
    return graph_.node(operation, {x, graph_.list(raw_, numbers)});
  }
  std::string where(const std::string& test, const list& yes, const std::string& no) {
    return graph_.node("Where", {test, graph_.list(raw_, yes), no});
  }
  std::string pick(const std::string& matrix, const list& columns) {
    return graph_.node("Gather", {matrix, graph_.list(onnx_type::int64, columns)}, {{"axis", 1}});
  }
  std::string joined(const std::vector<std::string>& parts) {
    return parts.size() == 1 ? parts[0] : graph_.node("Concat", parts, {{"axis", 1}});
  }

  /// The columns of `values` are these inputs of the network.
  void give(const std::string& values, onnx_type type, const list& inputs) {
    parts_.push_back(type == inner_ ? values : graph_.cast(values, inner_));
    for (const double input : inputs)
      order_[static_cast<std::size_t>(input)] = static_cast<double>(given_++);
  }

  list each(double number_step::* part) const { return list_of(steps_.numbers, part); }

  /// Round k compares each column with its marker k, if it has so many.
  std::string find_blanks(const std::string& x) {
    const list counts = list_of(steps_.numbers, [](const auto& n) { return n.markers.size(); });
    std::string blank = graph_.node("IsNaN", {x});
    for (std::size_t k = 0; static_cast<double>(k) < std::ranges::max(counts); ++k) {
      const list markers = list_of(steps_.numbers, [&](const number_step& step) {
        return k < step.markers.size() ? step.markers[k] : 0;
      });
      const std::string has = with("Greater", graph_.list(raw_, counts), {static_cast<double>(k)});
      blank = graph_.node("Or", {blank, graph_.node("And", {has, with("Equal", x, markers)})});
    }
    return blank;
  }

  std::string soft_clip(const std::string& value) {
    const std::string bound =
        with("Min", with("Max", value, each(&number_step::low)), each(&number_step::high));
    const std::string beyond = graph_.node("Sub", {value, bound});
    std::string excess = with("Min", graph_.node("Abs", {beyond}), {farthest_excess});
    for (int twice = 0; twice < 2; ++twice) excess = graph_.node("Log", {with("Add", excess, {1})});
    return graph_.node("Add", {bound, graph_.node("Mul", {graph_.node("Sign", {beyond}), excess})});
  }

  void add_numbers(const std::string& rows) {
    const std::string x = pick(rows, list_of(steps_.numbers, &number_step::column));
    const std::string blank = find_blanks(x);
    std::string value = with("Sub", x, each(&number_step::centre));
    value = with("Add", with("Mul", value, each(&number_step::factor)), each(&number_step::shift));
    if (steps_.has_bounds) value = soft_clip(value);
    give(where(blank, each(&number_step::fill), value), raw_,
         list_of(steps_.numbers, &number_step::input));
    add_cycles_and_flags(x, blank);
  }

  /// A cosine is a sine a quarter of a turn on, since ONNX Runtime has no Cos for doubles.
  void add_cycles_and_flags(const std::string& x, const std::string& blank) {
    list dates, periods, phases, cycle_inputs, flagged, flag_inputs;
    for (std::size_t n = 0; n < steps_.numbers.size(); ++n) {
      const number_step& step = steps_.numbers[n];
      auto input = static_cast<double>(step.input);
      for (const double period : step.periods) {
        for (const double phase : {0.0, std::numbers::pi / 2}) {
          dates.push_back(static_cast<double>(n));
          periods.push_back(period);
          phases.push_back(phase);
          cycle_inputs.push_back(++input);
        }
      }
      if (!step.flag) continue;
      flagged.push_back(static_cast<double>(n));
      flag_inputs.push_back(++input);
    }
    if (!flagged.empty()) give(graph_.cast(pick(blank, flagged), inner_), inner_, flag_inputs);
    if (dates.empty()) return;
    const std::string turns = with("Div", pick(x, dates), periods);
    const std::string share = graph_.node("Sub", {turns, graph_.node("Floor", {turns})});
    const std::string angle = with("Add", with("Mul", share, {2 * std::numbers::pi}), phases);
    give(where(pick(blank, dates), {0}, graph_.node("Sin", {angle})), raw_, cycle_inputs);
  }

  /// A binary search, with a few nodes for each halving.
  std::string find_code(const std::string& x, const lookup_step& step) {
    const std::string codes = graph_.constant(raw_, step.codes, {step.count});
    const auto code_at = [&](const std::string& place) {
      return graph_.node("Gather", {codes, graph_.cast(place, onnx_type::int64)});
    };
    const auto count = static_cast<double>(step.count);
    std::string place = graph_.list(raw_, {0});
    for (std::size_t jump = std::bit_floor(step.count); jump > 0; jump /= 2) {
      const std::string next =
          with("Min", with("Add", place, {static_cast<double>(jump)}), {count - 1});
      place = graph_.node("Where", {graph_.node("Less", {x, code_at(next)}), place, next});
    }
    return graph_.node(
        "Where", {graph_.node("Equal", {x, code_at(place)}), place, graph_.list(raw_, {count})});
  }

  /// A column for each lookup.
  std::string category_indices(const std::string& rows) {
    std::vector<std::string> parts;
    list columns;
    for (const lookup_step& step : steps_.lookups) {
      if (step.codes.empty())
        columns.push_back(static_cast<double>(step.column));
      else
        parts.push_back(find_code(pick(rows, {static_cast<double>(step.column)}), step));
    }
    if (!columns.empty()) parts.insert(parts.begin(), pick(rows, columns));
    const std::string x = joined(parts);
    const std::string count = graph_.list(raw_, list_of(steps_.lookups, &lookup_step::count));
    const std::string whole = with("Max", graph_.node("Floor", {x}), {0});
    const std::string known =
        graph_.node("And", {graph_.node("Equal", {x, whole}), graph_.node("Less", {x, count})});
    return where(graph_.node("IsNaN", {x}), list_of(steps_.lookups, &lookup_step::blank),
                 graph_.node("Where", {known, x, count}));
  }

  void add_lookups(const std::string& indices) {
    list owners, categories, counts, unseen, one_hot_inputs;  // an entry for each 0/1 input
    for (std::size_t n = 0; n < steps_.lookups.size(); ++n) {
      const lookup_step& step = steps_.lookups[n];
      list inputs(step.width);
      std::iota(inputs.begin(), inputs.end(), static_cast<double>(step.input));
      if (!step.one_hot) {
        const std::string own = graph_.node(
            "Gather", {indices, graph_.scalar(onnx_type::int64, static_cast<double>(n))},
            {{"axis", 1}});
        const std::string table = graph_.constant(inner_, step.table, {step.count + 1, step.width});
        give(graph_.node("Gather", {table, graph_.cast(own, onnx_type::int64)}), inner_, inputs);
        continue;
      }
      owners.insert(owners.end(), step.width, static_cast<double>(n));
      counts.insert(counts.end(), step.width, static_cast<double>(step.count));
      for (std::size_t k = 0; k < step.width; ++k) categories.push_back(static_cast<double>(k));
      unseen.insert(unseen.end(), step.table.begin(), step.table.end());
      one_hot_inputs.insert(one_hot_inputs.end(), inputs.begin(), inputs.end());
    }
    if (owners.empty()) return;
    const std::string index = pick(indices, owners);
    const std::string chosen = graph_.cast(with("Equal", index, categories), raw_);
    give(where(with("Equal", index, counts), unseen, chosen), raw_, one_hot_inputs);
  }

  onnx_graph& graph_;
  row_expansion steps_;
  onnx_type raw_, inner_;
  std::vector<std::string> parts_;
  list order_;  // for each of the network's inputs, its column among the joined parts
  std::size_t given_ = 0;
};

}  // namespace kbcc::detail
