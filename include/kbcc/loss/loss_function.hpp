#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string_view>
#include <typeinfo>

#include <kbcc/data/dataset.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/loss/concept.hpp>
#include <kbcc/loss/squared_error.hpp>
#include <kbcc/math/elementwise.hpp>

namespace kbcc {
namespace detail {

/// `value`, or 0 where the target is `no_target`.
template <vector_lanes T>
[[gnu::always_inline]] inline T unless_blank(const T& target, const T& value) {
  return select(target > no_target<typename T::value_type>, value, T(0));
}

}  // namespace detail

/// Any loss, your own too, behind one type. It is called once a tile, so that costs nothing.
template <real Real = float>
class loss_function {
 public:
  static constexpr bool holds_any_loss = true;

  loss_function() : loss_function(loss::squared_error{}) {}

  template <class Loss>
    requires(!std::same_as<Loss, loss_function> && loss_policy<Loss>)
  loss_function(const Loss& loss) {
    detail::validate_policy(loss);
    detail::visit_policy(loss, [this](const auto& chosen) { this->hold(chosen); });
  }

  /// Tells the types of losses apart, within one build.
  [[nodiscard]] std::string_view type_name() const { return type_name_; }

  /// Throws if the loss does not suit the outputs. Otherwise it gives the loss's second derivative
  /// by a net input as a multiple of the output's slope, if the loss knows that.
  std::optional<double> curvature_per_slope(const function<Real>& output) const {
    return suit_(output);
  }

  /// Writes each output's term, and the derivatives by the net inputs. Under a pointwise loss,
  /// `slope_offset` is added to the output unit's slope.
  void evaluate(const function<Real>& output, const activation<Real>& pass,
                const const_tile<Real>& targets, const tile<Real>& terms,
                const tile<Real>& net_seeds, Real slope_offset = 0) const {
    evaluate_(output, pass, targets, terms, net_seeds, slope_offset);
  }

 private:
  template <single_loss Loss>
  void hold(const Loss& loss) {
    type_name_ = typeid(Loss).name();
    suit_ = [loss]([[maybe_unused]] const function<Real>& output) -> std::optional<double> {
      if constexpr (requires { loss.validate_output(output); }) loss.validate_output(output);
      if constexpr (requires { loss.curvature_per_slope(output); })
        return loss.curvature_per_slope(output);
      static_cast<void>(loss);
      return std::nullopt;
    };
    evaluate_ = [loss](const function<Real>& output, const activation<Real>& pass,
                       const const_tile<Real>& targets, const tile<Real>& terms,
                       const tile<Real>& net_seeds, [[maybe_unused]] Real slope_offset) {
      if constexpr (pointwise_loss<Loss>) {
        const auto slope = [&loss](auto& seed, const auto& y, const auto& t)
                               __attribute__((always_inline)) {
                                 seed = detail::unless_blank(t, loss.slope(y, t));
                               };
        const auto value = [&loss](auto& term, const auto& y, const auto& t)
                               __attribute__((always_inline)) {
                                 term = detail::unless_blank(t, loss.value(y, t));
                               };
        elementwise(pass.set, slope, terms, pass.values.read_only(), targets);
        output->backward(pass, terms, net_seeds);
        if (slope_offset > 0) detail::add_scaled(pass.set, net_seeds, terms, slope_offset);
        elementwise(pass.set, value, terms, pass.values.read_only(), targets);
      } else {
        loss.evaluate(output, pass, targets, terms, net_seeds);
      }
    };
  }

  std::string_view type_name_;
  std::function<std::optional<double>(const function<Real>&)> suit_;
  std::function<void(const function<Real>&, const activation<Real>&, const const_tile<Real>&,
                     const tile<Real>&, const tile<Real>&, Real)>
      evaluate_;
};

}  // namespace kbcc
