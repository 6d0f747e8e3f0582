#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <kbcc/cascade/course.hpp>
#include <kbcc/cascade/pool.hpp>
#include <kbcc/cascade/solver/concept.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/loss/squared_error.hpp>
#include <kbcc/network/layered.hpp>

namespace kbcc {
namespace detail {

template <solver_policy Solver>
double natural_slope_offset(const Solver& solver) {
  return visit_policy(solver, []<std::copy_constructible Chosen>(const Chosen& /*chosen*/) {
    return second_order_solver<Chosen> ? 0 : 0.1;
  });
}

}  // namespace detail

/// The defaults are the constants with which Rivest and Shultz's results come out.
template <pool_policy Pool, solver_policy Solver, loss_policy Loss, bias_policy Bias>
struct cascade_options {
  using value_type = typename Pool::value_type;

  // The network to make. A trainer that is given one ignores these two.
  function<value_type> output = unit::sigmoid{};
  std::optional<double> weight_range = detail::default_weight_range;  // none: scaled to the layer

  typename Pool::options pool{};
  Solver solver{};
  bias_options<Bias> bias{};  // on the output weights; a recruit's group is its outgoing ones
  Loss loss{};
  phase_options phase{};  // of the output phases
  /// Added to a sigmoid output's slope under a pointwise loss. Second-order solvers need it exact.
  double slope_offset = detail::natural_slope_offset(solver);

  /// Fixes the weights from inputs to outputs at 0, so that everything passes through recruits.
  bool encoder = false;

  kbcc::goal goal{};
  bool stop_when_solved = true;
  std::optional<cessation_options> cessation{};
  std::size_t max_recruits = 100;
  std::size_t max_epochs = 1'000'000;  // over all phases
  std::optional<double> max_seconds{};
  std::uint64_t seed = 1;
  kbcc::execution execution{};

  void validate(std::size_t network_inputs) const {
    pool.validate(network_inputs);
    detail::validate_policy(solver);
    bias.validate();
    phase.validate();
    if (cessation) cessation->validate();
    if (max_seconds) detail::check_positive("max_seconds", *max_seconds);
  }

  /// The new network that these options ask for: the inputs wired straight to the outputs.
  [[nodiscard]] network<value_type> network_for(const dataset_view<value_type>& data) const {
    detail::check_shape(data.whole());
    return layered<value_type>(data.inputs(), {{output, data.outputs()}}, seed, weight_range);
  }
};

}  // namespace kbcc
