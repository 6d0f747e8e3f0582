#pragma once

#include <limits>

#include <kbcc/loss/concept.hpp>

namespace kbcc::loss {

/// Minus the log likelihood, for softmax outputs and for any sigmoid, whose range is read as a
/// probability. Its slope by the net input is y - t, which stays right where the unit saturates.
struct cross_entropy {
  template <real Real>
  void validate_output(const function<Real>& output) const {
    if (!output.gives_probabilities())
      detail::fail("cross-entropy needs sigmoid, tanh or softmax outputs, not ", output->name());
  }

  /// Its second derivative by a net input is this times the output's slope.
  template <real Real>
  [[nodiscard]] double curvature_per_slope(const function<Real>& output) const {
    return output.range().gain / (output.range().high - output.range().low);
  }

  template <real Real>
  void evaluate(const function<Real>& output, const activation<Real>& pass,
                const_tile<Real> targets, tile<Real> terms, tile<Real> net_seeds) const {
    if (output->kind() == function_kind::softmax) {
      const auto rule = [](auto& term, auto& seed, const auto& y, const auto& t)
                            __attribute__((always_inline)) {
                              term = -t * log(at_least(y, std::numeric_limits<Real>::min()));
                              seed = y - t;
                            };
      return elementwise(pass.set, rule, terms, net_seeds, pass.values.read_only(), targets);
    }
    const logistic_form form = output.range();
    const auto rule = [low = static_cast<Real>(form.low), gain = static_cast<Real>(form.gain),
                       per_range = static_cast<Real>(1 / (form.high - form.low))](
                          auto& term, auto& seed, const auto& net, const auto& y,
                          const auto& t) __attribute__((always_inline)) {
      const auto z = gain * net;
      term = at_least(z, 0) - z * (t - low) * per_range + log(1 + exp(-abs(z)));
      seed = gain * per_range * (y - t);
    };
    elementwise(pass.set, rule, terms, net_seeds, pass.net.read_only(), pass.values.read_only(),
                targets);
  }
};

}  // namespace kbcc::loss
