#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/cascade/solver/concept.hpp>
#include <kbcc/training/bias_term.hpp>
#include <kbcc/training/last_good.hpp>

namespace kbcc::detail {

/// The training of the output weights between two recruitments. Each phase starts its solver
/// afresh: Quickprop's steps, carried over as in Fahlman's program, now and then explode.
template <real Real>
class output_phase {
 public:
  template <solver_policy Solver>
  output_phase(const Solver& solver, cascade_state<Real>& state)
      : state_(state),
        index_(state.net.blocks().size() - 1),
        sums_(state.sum_count + state.net.output_block().shape().size()),
        bias_slope_(state.net.output_block().shape().size()),
        bias_(group_weights<Real>(state.net, index_, bias_slope_.data(), unit_group::outgoing),
              state.set()),
        last_good_(state.net, index_),
        solver_(start_solver(solver, state)),
        revision_(state.revision) {}

  /// The error before the latest epoch's step.
  training_error error;
  std::size_t epochs = 0;

  /// One epoch; says why if the phase is over. One that finds the goal met changes no weight and
  /// is not counted.
  template <bias_policy Bias>
  std::optional<stop_reason> epoch(const bias_options<Bias>& bias, std::size_t max_epochs,
                                   bool stop_when_solved) {
    const flush_denormals scope;
    resume();
    const bool revised = std::exchange(revision_, state_.revision) != state_.revision;
    if (revised) last_good_.outdate();
    if (revised && solver_->on_trial()) {
      pause();
      solver_->finish(weights());
      solver_->rebase(differentiate(bias, 0));
      resume();
    }
    last_good_.before_epoch(state_.net);
    const output_slopes<Real> found = differentiate(
        bias, static_cast<double>(epochs) / static_cast<double>(std::max(max_epochs, epochs + 1)));
    if (error.solved && stop_when_solved) return stop_reason::solved;

    bias_.shrink(bias);
    const bool moving = solver_->step(weights(), found);
    state_.fixed.restore(state_.set(), weights().data());
    ++epochs;
    if (!last_good_.after_epoch(state_.net, error.loss, state_.set())) return stop_reason::diverged;
    return moving ? std::nullopt : std::optional(stop_reason::stagnated);
  }

  /// Settles the weights, and measures them. Returns false if the last step had to be undone.
  bool finish() {
    if (epochs > 0) solver_->finish(weights());
    error = state_.measure();
    if (last_good_.check(state_.net, error.loss, state_.set())) return true;
    error = state_.measure();
    return false;
  }

  /// Before `finish`, if the phase is to go on: keeps the solver's trial for the next epoch.
  void pause() {
    if (paused_.empty()) paused_.assign(weights().begin(), weights().end());
  }

  /// Goes on from the weights as the user has set them.
  void adopt() {
    paused_.clear();
    solver_->adopt();
    last_good_.outdate();
  }

  void exchange(archive& io) {
    io(error, epochs, revision_, last_good_);
    io.empty_or(weights().size(), paused_);
    solver_->exchange(io, weights().size());
  }

 private:
  void resume() {
    std::ranges::copy(paused_, weights().begin());
    paused_.clear();
  }

  template <bias_policy Bias>
  output_slopes<Real> differentiate(const bias_options<Bias>& bias, double progress) {
    error = state_.differentiate(sums_);
    const auto rows = static_cast<double>(state_.rows.rows);
    const double objective = rows * (error.loss + bias_.penalty(bias));
    std::ranges::fill(bias_slope_, Real{0});
    bias_.add_slope(bias, rows);
    add_scaled<Real>(state_.set(), as_column(gradient(), bias_slope_.size()),
                     as_column(bias_slope_.data(), bias_slope_.size()), 1);
    state_.fixed.clear(state_.set(), gradient());
    return {objective, gradient(), bias_slope_.data(), progress};
  }

  std::span<Real> weights() { return state_.net.parameters(index_); }
  Real* gradient() { return sums_.data() + state_.sum_count; }

  cascade_state<Real>& state_;
  std::size_t index_;
  buffer<Real> sums_;
  buffer<Real> bias_slope_;
  bias_term<Real> bias_;
  last_good<Real> last_good_;
  std::unique_ptr<solver_run<Real>> solver_;
  std::size_t revision_;
  std::vector<Real> paused_;
};

}  // namespace kbcc::detail
