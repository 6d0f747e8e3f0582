#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/network/model.hpp>
#include <kbcc/rule/condition.hpp>
#include <kbcc/unit/asymmetric_sigmoid.hpp>

namespace kbcc {

struct named_rule {
  std::string name;  // a rule named as a class speaks for that class
  rule::condition holds;
};

namespace detail {

/// KBANN's recipe: a logistic unit for each rule, with weight A from each condition that it needs,
/// -A from each that it denies, and an offset that puts the closest cases at +-A / 2.
template <real Real>
class rule_compiler {
  using node = rule::condition::node;

 public:
  model<Real> compile(const std::vector<named_rule>& rules) {
    if (rules.empty()) fail("there are no rules");
    std::vector<rule::condition> tops;
    for (const named_rule& each : rules) {
      if (std::ranges::count(rules, each.name, &named_rule::name) > 1)
        fail("two rules are named '", each.name, "': join them with ||");
      how_.targets.push_back({each.name});
      const bool composite = each.holds.test && !each.holds.test->parts.empty();
      tops.push_back(composite ? each.holds : rule::at_least(1, {each.holds}));
      for (const rule::condition& part : tops.back().test->parts) survey(*part.test);
      widest_ = std::max(widest_, tops.back().test->parts.size());
    }
    // Each unit is then within 1 / (100 n) of 0 or 1, so that n of them cannot add up to a mistake.
    sharpness_ = 2 * std::log(100 * static_cast<double>(widest_));

    network<Real> net(how_.network_inputs());
    for (const node* test : order_) {
      if (!test->category.empty()) {
        columns_[test] = input_of(*test);
        continue;
      }
      block<Real> unit(unit::asymmetric_sigmoid{}, {0, net.columns()}, 1);
      wire(*test, 1, unit, 0);
      columns_[test] = net.columns();
      net.add(std::move(unit));
    }
    block<Real> output(unit::asymmetric_sigmoid{}, {0, net.columns()}, tops.size());
    for (std::size_t k = 0; k < tops.size(); ++k)
      wire(*tops[k].test, tops[k].negated ? -1 : 1, output, k);
    net.add(std::move(output));
    return {std::move(net), std::move(how_)};
  }

 private:
  /// Lists each condition once, after its parts, and notes the columns that they read.
  void survey(const node& test) {
    if (!columns_.emplace(&test, 0).second) return;
    for (const rule::condition& part : test.parts) survey(*part.test);
    widest_ = std::max(widest_, test.parts.size());
    order_.push_back(&test);
    if (!test.parts.empty()) return;

    auto column = std::ranges::find(how_.inputs, test.column, &input_column::name);
    if (column == how_.inputs.end())
      column = how_.inputs.insert(column, {.name = test.column});
    else if (column->categories.empty() != test.category.empty())
      fail("the rules treat column '", test.column, "' both as a number and as a category");
    if (test.category.empty() && column->fill.empty()) column->scale = {test.threshold, test.width};
    if (!test.category.empty() && std::ranges::count(column->categories, test.category) == 0)
      column->categories.push_back(test.category);
    column->fill.resize(column->width());
  }

  [[nodiscard]] std::size_t input_of(const node& test) const {
    std::size_t first = 0;
    auto column = how_.inputs.begin();
    for (; column->name != test.column; ++column) first += column->width();
    const auto category = std::ranges::find(column->categories, test.category);
    return first + static_cast<std::size_t>(category - column->categories.begin());
  }

  void wire(const node& test, double sign, block<Real>& into, std::size_t unit) const {
    const double a = sign * sharpness_;
    if (test.parts.empty()) {
      const scaling scale = std::ranges::find(how_.inputs, test.column, &input_column::name)->scale;
      into.weight(unit, input_of(test)) = static_cast<Real>(a * scale.spread / test.width);
      into.offset(unit) = static_cast<Real>(a * (scale.centre - test.threshold) / test.width);
      return;
    }
    into.offset(unit) = static_cast<Real>(a * (0.5 - static_cast<double>(test.needed)));
    for (const rule::condition& part : test.parts) {
      into.weight(unit, columns_.at(part.test.get())) += static_cast<Real>(part.negated ? -a : a);
      if (part.negated) into.offset(unit) += static_cast<Real>(a);
    }
  }

  encoding how_{.has_header = true};
  std::map<const node*, std::size_t> columns_;
  std::vector<const node*> order_;
  std::size_t widest_ = 1;
  double sharpness_ = 0;
};

}  // namespace detail

/// Rules as a model, with an output for each that is near 1 where it holds and near 0 elsewhere.
/// It can predict, be saved, and be a source like any other.
template <real Real = float>
model<Real> rules(const std::vector<named_rule>& all) {
  return detail::rule_compiler<Real>().compile(all);
}

}  // namespace kbcc
