#pragma once

// Checks of the derivatives that training really uses, against central differences. They work in
// double, on any policy: the library's or a user's own.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <kbcc/cascade/options.hpp>
#include <kbcc/network/layered.hpp>
#include <kbcc/training/network_error.hpp>

namespace kbcc {

/// The derivative that agreed least.
struct gradient_report {
  double error = 0;  // the difference, over the largest derivative of all
  double analytic = 0;
  double numeric = 0;
  std::string place{};

  [[nodiscard]] bool passed(double tolerance = 1e-5) const { return error <= tolerance; }
};

namespace detail {

class gradient_comparison {
 public:
  /// Compares the slope of `objective()` along `value` with `analytic`.
  template <std::invocable Objective>
  void add(double& value, double analytic, const Objective& objective, const std::string& place) {
    constexpr double step = 1e-6;
    const double centre = value;
    value = centre + step;
    const double above = objective();
    value = centre - step;
    const double below = objective();
    value = centre;
    const double numeric = (above - below) / (2 * step);
    const bool finite = is_finite(numeric) && is_finite(analytic);
    const double gap = finite ? std::abs(numeric - analytic) : 1e300;
    if (finite) largest_ = std::max({largest_, std::abs(numeric), std::abs(analytic)});
    if (gap >= worst_.error) worst_ = {gap, analytic, numeric, place};
  }

  template <std::invocable Objective>
  void add(affine<double> weights, affine<const double> gradient, const Objective& objective,
           const std::string& owner) {
    for (std::size_t k = 0; k < weights.width(); ++k) {
      add(weights.offsets[k], gradient.offsets[k], objective,
          concat(owner, ", offset of unit ", k));
      for (std::size_t i = 0; i < weights.reads(); ++i)
        add(weights.weights(i, k), gradient.weights(i, k), objective,
            concat(owner, ", weight ", i, " of unit ", k));
    }
  }

  [[nodiscard]] gradient_report report() const {
    gradient_report result = worst_;
    result.error /= largest_;
    return result;
  }

 private:
  gradient_report worst_;
  double largest_ = 1e-4;  // below this, rounding swamps a difference
};

}  // namespace detail

/// Back-propagation's gradient of loss and bias, through every unit and source of a network.
template <loss_policy Loss = loss::squared_error, bias_policy Bias = bias::none>
gradient_report check_gradient(network<double> net, const dataset<double>& data,
                               const Loss& loss = {}, const bias_options<Bias>& bias = {},
                               const execution& where = {}) {
  bias.validate();
  detail::network_error<double> error({loss, net.output_block().function(), {}, 0}, where);
  error.set_data(net, data, nullptr);
  detail::buffer<double> sums(error.sum_count + detail::parameter_count(net));
  const auto matrices =
      detail::group_weights<double>(net, 0, sums.data() + error.sum_count, bias.group);
  detail::bias_term<double> term(matrices, error.set());
  const auto rows = static_cast<double>(data.rows());
  error.sum_batch(net, {data.rows(), all_rows}, 0, sums);
  term.add_slope(bias, rows);

  const auto objective = [&] { return rows * (error.measure(net).loss + term.penalty(bias)); };
  detail::gradient_comparison comparison;
  const double* gradient = sums.data() + error.sum_count;
  for (std::size_t b = 0; b < net.blocks().size(); ++b) {
    const block<double>& each = net.blocks()[b];
    const auto compare = [&](std::size_t place, const std::string& what, std::size_t unit) {
      comparison.add(net.parameters(b)[place], gradient[place], objective,
                     detail::concat("block ", b, ", ", what, " of unit ", unit));
    };
    for (std::size_t k = 0; k < each.width(); ++k) {
      compare(each.offset_place(k), "offset", k);
      for (std::size_t i = each.inputs_of(k).first; i < each.inputs_of(k).end(); ++i)
        compare(each.place(k, i), detail::concat("weight ", i), k);
    }
    gradient += each.shape().size();
  }
  return comparison.report();
}

/// A pool's gradient of its scores, through every candidate, on the error that `net` leaves.
template <score_policy Score, loss_policy Loss = loss::squared_error>
gradient_report check_score(const Score& score, const std::vector<candidate<double>>& candidates,
                            const network<double>& net, const dataset<double>& data,
                            const Loss& loss = {}, const execution& where = {}) {
  for (const candidate<double>& entry : candidates) entry.validate(net.inputs());
  detail::cascade_state<double> state(net, {loss, net.output_block().function(), {}, 0}, where, 1);
  state.set_data(data, false);
  detail::input_phase<double> phase(candidates, state, 1, all_rows, [&](const auto& layout) {
    return detail::make_objective(score, state, layout);
  });
  // A score's own weights may start at 0, where the candidates' gradient would vanish.
  const std::span<double> own = phase.scorer->parameters();
  for (double& weight : own) weight += state.random.within(0.5);

  const auto objective = [&] {
    std::ranges::fill(phase.scores, 0);
    phase.evaluate(0);
    double sum = 0;
    for (const double each : phase.scores) sum -= each;
    return sum * (phase.needs.per_row ? static_cast<double>(data.rows()) : 1);
  };
  objective();
  const detail::buffer<double> gradient = phase.sums;
  detail::gradient_comparison comparison;
  for (std::size_t c = 0; c < phase.layout.copies.size(); ++c)
    comparison.add(phase.layout.weights_of(phase.layout.copies[c], phase.weights.data()),
                   phase.layout.weights_of(phase.layout.copies[c], gradient.data()), objective,
                   detail::concat("copy ", c));
  for (std::size_t i = 0; i < own.size(); ++i)
    comparison.add(own[i], gradient[phase.weights.size() + i], objective,
                   detail::concat("the score's own weight ", i));
  return comparison.report();
}

namespace detail {

/// Random rows of three inputs, and two targets inside a sigmoid's range.
inline dataset<double> probe_rows() {
  dataset<double> data{.inputs = xt::xtensor<double, 2>::from_shape({21, 3}),
                       .targets = xt::xtensor<double, 2>::from_shape({21, 2})};
  random_generator random(1);
  for (double& x : data.inputs.storage()) x = random.within(1);
  for (double& t : data.targets.storage()) t = random.within(0.5);
  return data;
}

inline network<double> probe_network(const function<double>& hidden) {
  const std::size_t width = hidden->kind() == function_kind::source ? hidden->inputs() : 3;
  return layered<double>(3, {{hidden, width}, {unit::sigmoid{}, 2}}, 1, 1);
}

}  // namespace detail

/// One policy, on a small random problem: a unit or a source, a loss, a bias, a score.
inline gradient_report check_gradient(const function<double>& unit_or_source) {
  return check_gradient(detail::probe_network(unit_or_source), detail::probe_rows());
}

template <loss_policy Loss>
gradient_report check_gradient(const Loss& loss) {
  return check_gradient(detail::probe_network(unit::sigmoid{}), detail::probe_rows(), loss);
}

template <bias_policy Bias>
gradient_report check_gradient(const Bias& shape) {
  return check_gradient(detail::probe_network(unit::sigmoid{}), detail::probe_rows(),
                        loss::squared_error{}, bias_options<Bias>{.shape = shape, .strength = 1});
}

template <score_policy Score>
gradient_report check_gradient(const Score& score) {
  return check_score(score, {{unit::sigmoid{}, 2}, {unit::sigmoid{}, 1, 2}},
                     detail::probe_network(unit::sigmoid{}), detail::probe_rows());
}

}  // namespace kbcc
