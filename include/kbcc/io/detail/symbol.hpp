#pragma once

// A unit's formula is read off by calling its own `value` on a symbol, so no export restates it.

#include <concepts>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <kbcc/data/detail/cell_text.hpp>
#include <kbcc/network/network_source.hpp>
#include <kbcc/unit/all.hpp>
#include <kbcc/unit/fann.hpp>

namespace kbcc::detail {

/// A number that records the operations done on it, under their names in ONNX.
class symbol {
 public:
  static constexpr bool is_symbol = true;
  static constexpr std::string_view argument = "argument", constant = "constant";

  struct node {
    std::string_view operation;
    std::vector<symbol> operands;
    double value;
  };

  symbol(double value) : node_(std::make_shared<const node>(node{constant, {}, value})) {}
  symbol(std::string_view operation, std::vector<symbol> operands)
      : node_(std::make_shared<const node>(node{operation, std::move(operands), 0})) {}

  /// Calls `write(node, names of its operands)` once for each node, operands first. It returns
  /// the node's name, as this returns the last one's.
  template <std::invocable<const node&, const std::vector<std::string>&> Write>
  std::string spell(const Write& write) const {
    std::map<const node*, std::string> names;
    return spell(write, names);
  }

  friend symbol operator-(const symbol& a) { return {"Neg", {a}}; }
  friend symbol operator+(const symbol& a, const symbol& b) {
    return b.is(0) ? a : symbol("Add", {a, b});
  }
  friend symbol operator-(const symbol& a, const symbol& b) { return {"Sub", {a, b}}; }
  friend symbol operator*(const symbol& a, const symbol& b) {
    return a.is(1) ? b : symbol("Mul", {a, b});
  }
  friend symbol operator/(const symbol& a, const symbol& b) { return {"Div", {a, b}}; }
  friend symbol operator<(const symbol& a, const symbol& b) { return {"Less", {a, b}}; }
  friend symbol operator>(const symbol& a, const symbol& b) { return b < a; }
  friend symbol select(const symbol& test, const symbol& yes, const symbol& no) {
    return {"Where", {test, yes, no}};
  }
  friend symbol multiply_add(const symbol& a, const symbol& b, const symbol& c) {
    return a * b + c;
  }
  friend symbol abs(const symbol& a) { return {"Abs", {a}}; }
  friend symbol cos(const symbol& a) { return {"Cos", {a}}; }
  friend symbol exp(const symbol& a) { return {"Exp", {a}}; }
  friend symbol log(const symbol& a) { return {"Log", {a}}; }
  friend symbol logistic(const symbol& a) { return {"Sigmoid", {a}}; }
  friend symbol sin(const symbol& a) { return {"Sin", {a}}; }
  friend symbol sqrt(const symbol& a) { return {"Sqrt", {a}}; }
  friend symbol tanh(const symbol& a) { return {"Tanh", {a}}; }

 private:
  [[nodiscard]] bool is(double value) const {
    return node_->operation == constant && node_->value == value;
  }

  template <std::invocable<const node&, const std::vector<std::string>&> Write>
  std::string spell(const Write& write, std::map<const node*, std::string>& names) const {
    if (const auto known = names.find(node_.get()); known != names.end()) return known->second;
    std::vector<std::string> operands;
    operands.reserve(node_->operands.size());
    for (const symbol& operand : node_->operands) operands.push_back(operand.spell(write, names));
    return names[node_.get()] = write(*node_, operands);
  }

  std::shared_ptr<const node> node_;
};

/// The value of one of the library's units. Any other function is refused by name.
template <real Real>
symbol formula_of(const function<Real>& applied, std::string_view format) {
  const symbol net(symbol::argument, {});
  if (is_unit<unit::fann>(applied)) return unit::fann(applied->parameters()).value(net);
  std::optional<symbol> found;
  const auto consider = [&]<class Unit>(const Unit& each) {
    if constexpr (unit_policy<Unit>)
      if (is_unit<Unit>(applied)) found = each.value(net);
  };
  std::apply([&](const auto&... each) { (consider(each), ...); }, unit::all{});
  if (!found)
    fail(in_quotes(applied->name()),
         " is a program's own unit or source, so it cannot be written as ", format);
  return *found;
}

}  // namespace kbcc::detail
