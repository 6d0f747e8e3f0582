#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <kbcc/backprop/gates.hpp>
#include <kbcc/bias/none.hpp>
#include <kbcc/detail/affine.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/executor.hpp>
#include <kbcc/loss/squared_error.hpp>
#include <kbcc/network/layered.hpp>
#include <kbcc/network/network.hpp>
#include <kbcc/optimizer/gradient_descent.hpp>
#include <kbcc/strength/constant.hpp>
#include <kbcc/training/batches.hpp>
#include <kbcc/training/data_checks.hpp>
#include <kbcc/training/goal.hpp>
#include <kbcc/training/lookup_tables.hpp>
#include <kbcc/unit/sigmoid.hpp>

namespace kbcc {
namespace detail {

/// One pattern a step, unless the optimizer needs exact slopes.
template <optimizer_policy Optimizer>
std::size_t natural_batch(const Optimizer& optimizer) {
  return visit_policy(optimizer, []<single_optimizer Chosen>(const Chosen& /*chosen*/) {
    if constexpr (requires { Chosen::whole_batches; })
      return Chosen::whole_batches ? all_rows : 1;
    else
      return std::size_t{1};
  });
}

}  // namespace detail

/// The defaults are those of Hanson and Pratt's parity runs.
template <real Real, bias_policy Bias, optimizer_policy Optimizer, loss_policy Loss,
          schedule_policy Schedule = strength::constant>
struct backprop_options {
  // The network to make. A trainer that is given one ignores these four.
  std::vector<std::size_t> hidden{10};  // the width of each hidden layer
  function<Real> unit = unit::sigmoid{};
  function<Real> output = unit::sigmoid{};
  std::optional<double> weight_range = detail::default_weight_range;  // none: scaled to each layer

  Optimizer optimizer{};
  bias_options<Bias> bias{};
  Schedule schedule{};  // changes the bias's strength from epoch to epoch
  Loss loss{};
  std::size_t batch = detail::natural_batch(optimizer);  // rows a step, or `all_rows`
  bool shuffle = true;  // whether each epoch takes the rows in a new order

  double input_noise = 0;  // the standard deviation of noise added to each input of each step
  std::size_t frozen_blocks = 0;  // so many of the first blocks keep their weights

  /// Holds the weights near where they start: a copy of the network, with a strength s in place of
  /// each weight, whose move by d then costs s d^2 against the loss of one pattern.
  std::optional<network<Real>> anchor{};
  std::vector<Optimizer>
      block_optimizers{};  // if given, one for each block in place of `optimizer`
  std::optional<gate_options> gates{};
  lookup_options<Real> lookups{};

  kbcc::goal goal{};
  bool stop_when_solved = true;  // a bias goes on shrinking a network that is solved
  std::size_t max_epochs = 2000;
  std::optional<double> max_seconds{};
  std::uint64_t seed = 1;
  kbcc::execution execution{};

  void validate() const {
    detail::validate_policy(optimizer);
    for (const Optimizer& each : block_optimizers) detail::validate_policy(each);
    bias.validate();
    detail::validate_policy(schedule);
    if (batch == 0) detail::fail("batch must be 1 or more, got 0");
    detail::check_not_negative("input_noise", input_noise);
    if (max_seconds) detail::check_positive("max_seconds", *max_seconds);
  }

  [[nodiscard]] const Optimizer& optimizer_of(std::size_t block) const {
    return block_optimizers.empty() ? optimizer : block_optimizers[block];
  }

  /// The new layered network that these options ask for.
  [[nodiscard]] network<Real> network_for(const dataset_view<Real>& data) const {
    detail::check_shape(data.whole());
    std::vector<layer<Real>> layers;
    layers.reserve(hidden.size() + 1);
    for (const std::size_t width : hidden) {
      detail::check_count("hidden", width, limits::values);
      layers.push_back({unit, width});
    }
    layers.push_back({output, data.outputs()});
    return layered<Real>(data.inputs(), layers, seed, weight_range);
  }
};

}  // namespace kbcc
