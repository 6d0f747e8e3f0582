#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/limits.hpp>

namespace kbcc::rule {

/// Something true or false of a row. Build it with the functions below, and with &&, || and !.
struct condition {
  struct node {
    std::string column{};    // of a test on one column, which has no parts
    std::string category{};  // empty where the test is against a threshold
    double threshold = 0;
    double width = 0;
    std::size_t needed = 0;  // of the parts
    std::vector<condition> parts{};
    std::size_t depth = 0;
  };
  std::shared_ptr<const node> test;
  bool negated = false;
};

inline condition is(std::string column, std::string category) {
  if (category.empty()) detail::fail("a rule on column '", column, "' needs a category");
  return {
      std::make_shared<condition::node>(condition::node{std::move(column), std::move(category)})};
}

/// It turns from false to true between threshold - width and threshold + width. The default width
/// is a hundredth of the threshold's size, or 0.01 at 0.
inline condition above(std::string column, double threshold, double width = 0) {
  detail::check_option(true, "a rule's threshold", "finite", threshold);
  detail::check_not_negative("a rule's width", width);
  if (width == 0) width = threshold == 0 ? 0.01 : 0.01 * std::abs(threshold);
  return {
      std::make_shared<condition::node>(condition::node{std::move(column), "", threshold, width})};
}

inline condition operator!(condition denied) { return {std::move(denied.test), !denied.negated}; }

inline condition below(std::string column, double threshold, double width = 0) {
  return !above(std::move(column), threshold, width);
}

inline condition at_least(std::size_t needed, std::vector<condition> parts) {
  if (needed < 1 || needed > parts.size())
    detail::fail("a rule cannot need at least ", needed, " of ", parts.size(), " conditions");
  std::size_t depth = 0;
  for (const condition& part : parts) {
    if (!part.test) detail::fail("a rule has an empty condition");
    depth = std::max(depth, part.test->depth + 1);
  }
  if (depth > limits::nesting)
    detail::fail("rules are nested more than ", limits::nesting, " deep");
  return {std::make_shared<condition::node>(
      condition::node{.needed = needed, .parts = std::move(parts), .depth = depth})};
}

inline condition all_of(const std::vector<condition>& parts) {
  return at_least(parts.size(), parts);
}
inline condition any_of(const std::vector<condition>& parts) { return at_least(1, parts); }

}  // namespace kbcc::rule

namespace kbcc::detail {

/// a && b && c becomes one unit, whose net input then counts the conditions that hold.
inline std::vector<rule::condition> merged_parts(const rule::condition& a, const rule::condition& b,
                                                 bool all) {
  std::vector<rule::condition> parts;
  for (const rule::condition* side : {&a, &b}) {
    const rule::condition::node* test = side->test.get();
    if (test != nullptr && !side->negated && test->needed == (all ? test->parts.size() : 1) &&
        test->needed > 0)
      parts.insert(parts.end(), test->parts.begin(), test->parts.end());
    else
      parts.push_back(*side);
  }
  return parts;
}

}  // namespace kbcc::detail

namespace kbcc::rule {

inline condition operator&&(const condition& a, const condition& b) {
  return all_of(detail::merged_parts(a, b, true));
}
inline condition operator||(const condition& a, const condition& b) {
  return any_of(detail::merged_parts(a, b, false));
}

}  // namespace kbcc::rule
