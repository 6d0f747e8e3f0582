#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/io/detail/exported_columns.hpp>
#include <kbcc/io/detail/symbol.hpp>

namespace kbcc::detail {

/// The text with the prefix for each @, the type for each $, and math.h's suffix for each `.
inline std::string c_code(std::string_view text, std::string_view prefix, bool doubles) {
  std::string code;
  for (const char c : text) {
    if (c == '@')
      code += prefix;
    else if (c == '$')
      code += doubles ? "double" : "float";
    else if (c == '`')
      code += doubles ? "" : "f";
    else
      code += c;
  }
  return code;
}

inline std::string c_number(double value, bool doubles) {
  std::string text = doubles ? concat(exportable<double>(value)) : concat(exportable<float>(value));
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return doubles ? text : text + 'f';
}

inline std::string c_list(std::span<const double> values, bool doubles) {
  std::string text = "{";
  for (std::size_t i = 0; i < values.size(); ++i)
    text += concat(i > 0 ? "," : "", i % 6 == 0 ? "\n  " : " ", c_number(values[i], doubles));
  return text + "\n}";
}

inline constexpr std::size_t c_long_bytes = 4;  // on a microcontroller

template <std::ranges::sized_range Indices>
std::string c_index_list(const Indices& indices) {
  std::string text = "{";
  for (std::size_t i = 0; i < indices.size(); ++i)
    text +=
        concat(i > 0 ? "," : "", i % 12 == 0 ? "\n  " : " ", static_cast<std::size_t>(indices[i]));
  return text + "\n}";
}

/// Writes a C function for each distinct network, so that a shared source is written once. Each
/// works in an array `v`: its inputs, its blocks' values, and then room for a source.
template <real Real>
class c_network {
 public:
  struct routine {
    std::string name;
    std::size_t first_output;
    std::size_t room;  // the length of `v`
  };

  explicit c_network(std::string prefix) : prefix_(std::move(prefix)) {}

  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] std::size_t constant_bytes() const {
    return weights_ * sizeof(Real) + indices_ * c_long_bytes;
  }

  routine add(const network<Real>& net, source_tap tap = source_tap::outputs) {
    if (const auto known = routines_.find({&net, tap}); known != routines_.end())
      return known->second;
    std::string body;
    std::size_t room = net.columns();
    for (std::size_t b = 0; b < net.blocks().size(); ++b) {
      const block<Real>& each = net.blocks()[b];
      const bool applies = b + 1 < net.blocks().size() || tap == source_tap::outputs;
      const network_source<Real>* nested = applies ? as_network(each.function()) : nullptr;
      const std::size_t own = net.columns_of(b).first;
      const std::size_t to = nested ? net.columns() : own;
      body += net_inputs(each, to);
      room = std::max(room, to + each.width());
      if (nested) {
        const routine inner = add(*nested->network(), nested->tap());
        room = std::max(room, to + inner.room);
        body += concat("  ", inner.name, "(v + ", to, ");\n  for (long k = 0; k < ", each.outputs(),
                       "; ++k) v[", own, " + k] = v[", to + inner.first_output, " + k];\n");
      } else if (applies && !is_unit<unit::linear>(each.function())) {
        body += concat("  ", units_of(each.function()), "(v + ", own, ", ", each.width(), ");\n");
      }
    }
    const routine made{concat(prefix_, "_network", routines_.size()), net.columns() - net.outputs(),
                       room};
    write(concat("\nstatic void ", made.name, "($ *v) {\n", body, "}\n"));
    return routines_[{&net, tap}] = made;
  }

 private:
  static constexpr bool doubles = sizeof(Real) == 8;
  static constexpr std::string_view weigh_function = R"(
/* Each unit's weights are followed by its offset. */
static void @_weigh($ *net, long units, const $ *from, long count, const $ *weights) {
  for (long k = 0; k < units; ++k, weights += count + 1) {
    $ sum = weights[count];
    for (long i = 0; i < count; ++i) sum += weights[i] * from[i];
    net[k] = sum;
  }
}
)";

  void write(std::string_view text) { code_ += c_code(text, prefix_, doubles); }

  /// The statement that writes a block's net inputs from `v[to]` on.
  std::string net_inputs(const block<Real>& each, std::size_t to) {
    const std::string weights = weights_of(each);
    if (each.is_per_input())
      return concat("  for (long k = 0; k < ", each.width(), "; ++k)\n    v[", to,
                    " + k] = ", weights, "[2 * k] * v[", weights, "_columns[k]] + ", weights,
                    "[2 * k + 1];\n");
    if (!std::exchange(has_dense_, true)) write(weigh_function);
    return concat("  @_weigh(v + ", to, ", ", each.width(), ", v + ", each.reads().first, ", ",
                  each.reads().count, ", ", weights, ");\n");
  }

  std::string weights_of(const block<Real>& each) {
    const auto [place, added] = arrays_.emplace(&each, concat("@_weights", arrays_.size()));
    if (!added) return place->second;
    std::vector<double> values;
    for (std::size_t k = 0; k < each.width(); ++k) {
      for (std::size_t i = each.inputs_of(k).first; i < each.inputs_of(k).end(); ++i)
        values.push_back(each.weight(k, i));
      values.push_back(each.offset(k));
    }
    weights_ += values.size();
    write(concat("\nstatic const $ ", place->second, "[] = "));
    code_ += c_list(values, doubles) + ";\n";
    if (each.is_per_input()) {
      write(concat("\nstatic const long ", place->second,
                   "_columns[] = ", c_index_list(each.columns()), ";\n"));
      indices_ += each.width();
    }
    return place->second;
  }

  std::string units_of(const function<Real>& applied) {
    const std::string body = applied->kind() == function_kind::softmax
                                 ? R"(  $ top = v[0], sum = 0;
  for (long k = 1; k < units; ++k) top = v[k] > top ? v[k] : top;
  for (long k = 0; k < units; ++k) sum += v[k] = exp`(v[k] - top);
  for (long k = 0; k < units; ++k) v[k] /= sum;
)"
                                 : loop(formula_of(applied, "C"));
    const auto [place, added] = units_.emplace(body, concat("@_", applied->name(), units_.size()));
    if (added)
      write(concat("\nstatic void ", place->second, "($ *v, long units) {\n", body, "}\n"));
    return place->second;
  }

  static std::string loop(const symbol& formula) {
    static const std::map<std::string_view, std::string_view> spellings{
        {"Neg", "-(A)"},        {"Add", "A + B"},     {"Sub", "A - B"},
        {"Mul", "A * B"},       {"Div", "A / B"},     {"Less", "A < B"},
        {"Where", "A ? B : C"}, {"Abs", "fabs`(A)"},  {"Cos", "cos`(A)"},
        {"Exp", "exp`(A)"},     {"Log", "log`(A)"},   {"Sin", "sin`(A)"},
        {"Sqrt", "sqrt`(A)"},   {"Tanh", "tanh`(A)"}, {"Sigmoid", "1 / (1 + exp`(-(A)))"}};
    std::string body = "  for (long k = 0; k < units; ++k) {\n";
    std::size_t steps = 0;
    const std::string result =
        formula.spell([&](const symbol::node& node, const std::vector<std::string>& operands) {
          if (node.operation == symbol::argument) return std::string("v[k]");
          if (node.operation == symbol::constant) return c_number(node.value, doubles);
          body += concat("    const ", node.operation == "Less" ? "int" : "$", " t", steps, " = ");
          for (const char c : spellings.at(node.operation))
            body += c >= 'A' && c <= 'C' ? operands[static_cast<std::size_t>(c - 'A')] : concat(c);
          body += ";\n";
          return concat('t', steps++);
        });
    return concat(body, "    v[k] = ", result, ";\n  }\n");
  }

  std::string prefix_;
  std::string code_;
  std::size_t weights_ = 0, indices_ = 0;
  bool has_dense_ = false;
  std::map<std::pair<const network<Real>*, source_tap>, routine> routines_;
  std::map<const block<Real>*, std::string> arrays_;
  std::map<std::string, std::string> units_;  // by their code
};

}  // namespace kbcc::detail
