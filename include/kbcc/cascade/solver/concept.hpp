#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <utility>
#include <variant>

#include <kbcc/cascade/state.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/training/optimizer_state.hpp>

namespace kbcc {
namespace detail {

/// What an epoch found at the present output weights.
template <real Real>
struct output_slopes {
  double objective;        // the loss and the bias, summed over rows
  const Real* gradient;    // of that
  const Real* bias_slope;  // the bias's share of the gradient
  double progress;         // the share of the phase's epochs that has gone
};

/// An output solver at work during one output phase.
template <real Real>
class solver_run {
 public:
  virtual ~solver_run() = default;
  /// Moves the weights to where the next epoch is to look. Returns false when it has converged.
  virtual bool step(std::span<Real> weights, const output_slopes<Real>& found) = 0;
  /// Ends the phase. A solver that makes trial steps puts its best weights back.
  virtual void finish(std::span<Real> /*weights*/) {}

  /// Whether the weights are a trial, to be compared with the best so far.
  [[nodiscard]] virtual bool on_trial() const { return false; }
  /// The rows have changed during a trial; `found` is what they give at the best weights.
  virtual void rebase(const output_slopes<Real>& /*found*/) {}
  /// The user has set or fixed a weight: the present ones are to be taken as they are.
  virtual void adopt() = 0;
  virtual void exchange(archive& io, std::size_t weights) = 0;
};

}  // namespace detail

/// A solver that brings a run of its own, since it needs more than each weight's slope.
template <class S>
concept second_order_solver =
    std::copy_constructible<S> &&
    std::derived_from<typename S::template run<float>, detail::solver_run<float>>;

template <class S>
concept single_solver = single_optimizer<S> || second_order_solver<S>;

namespace detail {

template <single_solver... Each>
void choice_of_solvers(const std::variant<Each...>&);

template <real Real, single_optimizer Optimizer>
class optimizer_run final : public solver_run<Real> {
 public:
  optimizer_run(Optimizer optimizer, const cascade_state<Real>& state)
      : optimizer_(std::move(optimizer)),
        state_(state),
        memory_(optimizer_, state.net.output_block().shape().size()) {
    memory_.fixed = state.fixed;
  }

  bool step(std::span<Real> weights, const output_slopes<Real>& found) override {
    memory_.step(optimizer_, state_.set(), weights, found.gradient,
                 1 / static_cast<double>(state_.rows.rows), found.progress);
    return true;
  }
  void adopt() override { memory_.fixed = state_.fixed; }
  void exchange(archive& io, std::size_t /*weights*/) override { io(memory_); }

 private:
  Optimizer optimizer_;
  const cascade_state<Real>& state_;
  optimizer_state<Real> memory_;
};

}  // namespace detail

/// What trains a cascade's output weights: any optimizer, or a second-order solver.
template <class S>
concept solver_policy = single_solver<S> || requires(S any) { detail::choice_of_solvers(any); };

namespace detail {

template <real Real, solver_policy Solver>
std::unique_ptr<solver_run<Real>> start_solver(const Solver& solver, cascade_state<Real>& state) {
  return visit_policy(
      solver, [&]<single_solver Chosen>(const Chosen& chosen) -> std::unique_ptr<solver_run<Real>> {
        if constexpr (single_optimizer<Chosen>)
          return std::make_unique<optimizer_run<Real, Chosen>>(chosen, state);
        else
          return std::make_unique<typename Chosen::template run<Real>>(chosen, state);
      });
}

}  // namespace detail
}  // namespace kbcc
