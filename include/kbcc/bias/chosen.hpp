#pragma once

#include <functional>
#include <variant>

#include <kbcc/bias/all.hpp>
#include <kbcc/bias/concept.hpp>

namespace kbcc {
namespace detail {

/// A user's penalty, behind a call for each number.
template <bias_scope Scope>
struct own_penalty {
  using formula = std::function<double(double)>;
  static constexpr bias_scope scope = Scope;
  formula cost, cost_slope;

  template <number T>
  T penalty(const T& size) const {
    return each_lane(cost, size);
  }
  template <number T>
  T slope(const T& size) const {
    return each_lane(cost_slope, size);
  }

 private:
  template <number T>
  static T each_lane(const formula& apply, T x) {
    if constexpr (real<T>) {
      return static_cast<T>(apply(x));
    } else {
      for (std::size_t i = 0; i < T::width; ++i)
        x.v[i] = static_cast<typename T::value_type>(apply(x.v[i]));
      return x;
    }
  }
};

struct own_rule {
  std::function<double(double)> retained;
};

template <single_bias... Ours>
std::variant<Ours..., own_penalty<bias_scope::weight>, own_penalty<bias_scope::unit>, own_rule>
    with_own_biases(std::variant<Ours...>);

using any_bias_at_all = decltype(with_own_biases(bias::any{}));

}  // namespace detail

namespace bias {

/// Any bias, your own too, behind one type. The library's own run at their full speed.
struct chosen : detail::any_bias_at_all {
  template <class Shape>
    requires(!std::same_as<Shape, chosen> && bias_policy<Shape>)
  chosen(const Shape& shape)
      : detail::any_bias_at_all(detail::visit_policy(
            shape, [](const auto& one) -> detail::any_bias_at_all { return held(one); })) {}

 private:
  template <single_bias Shape>
  static auto held(const Shape& shape) {
    using pair = lanes<double, 2>;
    if constexpr (std::constructible_from<detail::any_bias_at_all, std::in_place_type_t<Shape>,
                                          const Shape&>) {
      return shape;
    } else if constexpr (shrinking_bias<Shape>) {
      detail::validate_policy(shape);
      return detail::own_rule{[shape](double strength) { return shape.retained(strength); }};
    } else {
      detail::validate_policy(shape);
      return detail::own_penalty<Shape::scope>{
          [shape](double size) { return shape.penalty(pair(size)).v[0]; },
          [shape](double size) { return shape.slope(pair(size)).v[0]; }};
    }
  }
};

}  // namespace bias
}  // namespace kbcc
