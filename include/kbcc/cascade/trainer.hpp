#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include <kbcc/cascade/options.hpp>
#include <kbcc/cascade/output_phase.hpp>
#include <kbcc/network/layered.hpp>
#include <kbcc/training/observer.hpp>

namespace kbcc {

/// Knowledge-based cascade-correlation (Rivest and Shultz): train the output weights; train a pool
/// of units and sources against the error that is left; freeze the best into the network; repeat.
/// With no sources in the pool it is Fahlman and Lebiere's cascade-correlation.
template <pool_policy Pool = candidate_pool<>, solver_policy Solver = optimizer::quickprop,
          loss_policy Loss = loss::squared_error, bias_policy Bias = bias::none>
class cascade_trainer {
  using Real = typename Pool::value_type;

 public:
  using options = cascade_options<Pool, Solver, Loss, Bias>;

  /// Goes on from `start`, whose hidden blocks stay frozen.
  cascade_trainer(const kbcc::network<Real>& start, const dataset<Real>& data, options chosen = {})
      : options_(std::move(chosen)),
        state_(std::make_unique<detail::cascade_state<Real>>(
            start,
            detail::output_error<Real>(options_.loss, start.output_block().function(),
                                       options_.goal, options_.slope_offset),
            options_.execution, ~options_.seed)) {
    options_.validate(start.inputs());
    detail::check_finite_weights(start);
    set_data(data);
  }

  /// Starts from the inputs wired straight to the outputs.
  explicit cascade_trainer(const dataset<Real>& data, const options& chosen = {})
      : cascade_trainer(fresh_network(data, chosen), data, chosen) {}

  /// Copies the rows for the phases to come, and ends any phase that is under way.
  void set_data(const dataset<Real>& data) {
    state_->set_data(data, options_.pool.batch < data.rows());
    outputs_.reset();
    pool_.reset();
    result_.error = measure();
  }

  /// Changes what competes from the next input phase on.
  void set_pool(typename Pool::options pool) {
    pool.validate(network().inputs());
    options_.pool = std::move(pool);
    pool_.reset();
  }

  [[nodiscard]] const kbcc::network<Real>& network() const { return state_->net; }
  [[nodiscard]] std::size_t epochs() const { return epochs_; }
  /// The phases and recruits so far.
  [[nodiscard]] const training_result& history() const { return result_; }
  /// The error of the network as it is now.
  training_error measure() { return state_->measure(); }

  /// Alternates the two phases until the goal or a limit is reached. The limits on recruits and
  /// epochs count over the trainer's life.
  training_result train(const observer<Real>& watcher = {}) {
    control run = control_for(watcher);
    std::optional<stop_reason> reason;
    while (!reason) reason = grow(run);
    result_.reason = *reason;
    return result_;
  }

  /// One whole output phase.
  phase_result output_phase(const observer<Real>& watcher = {}) {
    control run = control_for(watcher);
    return run_output_phase(run);
  }

  /// One whole input phase, on a fresh pool unless `input_epoch` has begun one.
  phase_result input_phase(const observer<Real>& watcher = {}) {
    control run = control_for(watcher);
    return run_input_phase(run);
  }

  /// One epoch of the output weights. Returns the error that it found.
  training_error output_epoch() {
    step_outputs();
    return outputs_->error;
  }

  /// One epoch of the pool, which is drawn afresh after any change to the network.
  const Pool& input_epoch() {
    if (outputs_) outputs_->finish();
    outputs_.reset();
    if (!pool_) pool_ = std::make_unique<Pool>(options_.pool, *state_);
    pool_->epoch();
    ++epochs_;
    return *pool_;
  }

  /// Freezes the pool's best copy into the network.
  recruit recruit_best() {
    if (!pool_) detail::fail("there is nothing to recruit before an input epoch");
    const std::optional<std::size_t> best = pool_->best();
    if (!best) detail::fail("every candidate has overflowed");
    result_.recruits.push_back(pool_->install(*best));
    pool_.reset();
    result_.error = measure();
    if (!detail::is_finite(result_.error.loss)) {
      state_->silence_last_recruit();
      result_.error = measure();
    }
    return result_.recruits.back();
  }

 private:
  using control = detail::run_control<Real>;

  static kbcc::network<Real> fresh_network(const dataset<Real>& data, const options& chosen) {
    detail::check_shape(data);
    return layered<Real>(data.inputs.shape(1), {{chosen.output, data.targets.shape(1)}},
                         chosen.seed, chosen.weight_range);
  }

  control control_for(const observer<Real>& watcher) const {
    return {watcher, options_.max_epochs, options_.max_seconds};
  }

  progress<Real> report(control& run, phase_kind phase, double error, double score) const {
    return {network(), phase, epochs_, error, score, &run.cancelled};
  }

  /// An output phase and, unless that ends the run, an input phase and a recruitment.
  std::optional<stop_reason> grow(control& run) {
    const stop_reason trained = run_output_phase(run).reason;
    if (trained == stop_reason::solved || trained == stop_reason::diverged) return trained;
    if (const auto cut = run.interruption(epochs_)) return cut;
    if (result_.recruits.size() >= options_.max_recruits) return stop_reason::recruit_limit;

    const phase_result contest = run_input_phase(run);
    if (contest.reason == stop_reason::diverged) return contest.reason;
    if (const auto cut = run.interruption(epochs_)) return cut;
    const recruit added = recruit_best();
    if (run.watcher.on_recruit)
      run.watcher.on_recruit(report(run, phase_kind::input, contest.error, added.score), added);
    return std::nullopt;
  }

  std::optional<stop_reason> step_outputs() {
    pool_.reset();
    if (!outputs_)
      outputs_ = std::make_unique<detail::output_phase<Real>>(options_.solver, *state_);
    const std::size_t before = outputs_->epochs;
    const auto end =
        outputs_->epoch(options_.bias, options_.phase.max_epochs, options_.stop_when_solved);
    epochs_ += outputs_->epochs - before;
    return end;
  }

  /// The loop of either phase: `epoch(result)` does the work and may end it.
  template <std::invocable<phase_result&> Epoch>
  phase_result run_epochs(control& run, phase_kind kind, const phase_options& limits,
                          const Epoch& epoch) {
    const detail::stopwatch clock;
    const std::size_t first = epochs_;
    phase_result phase{.kind = kind, .error = result_.error.loss};
    std::optional<stop_reason> end;
    while (!end && !(end = run.interruption(epochs_)) && phase.epochs < limits.max_epochs) {
      end = epoch(phase);
      const bool counted = std::exchange(phase.epochs, epochs_ - first) < epochs_ - first;
      if (counted && end != stop_reason::diverged && run.watcher.on_epoch)
        run.watcher.on_epoch(report(run, kind, phase.error, phase.score));
    }
    phase.reason = end.value_or(stop_reason::epoch_limit);
    phase.seconds = clock.seconds();
    return phase;
  }

  phase_result record(control& run, const phase_result& phase) {
    result_.phases.push_back(phase);
    if (run.watcher.on_phase)
      run.watcher.on_phase(report(run, phase.kind, phase.error, phase.score), phase);
    return phase;
  }

  phase_result run_output_phase(control& run) {
    detail::stagnation test(options_.phase, options_.phase.patience);
    phase_result phase =
        run_epochs(run, phase_kind::output, options_.phase, [&](phase_result& now) {
          const std::optional<stop_reason> end = step_outputs();
          const training_error& error = outputs_->error;
          now.error = error.loss;
          return !end && test.reached(error.loss) ? stop_reason::stagnated : end;
        });
    if (!outputs_)
      result_.error = measure();
    else if (phase.reason != stop_reason::solved && !outputs_->finish())
      phase.reason = stop_reason::diverged;
    if (outputs_) result_.error = outputs_->error;
    outputs_.reset();
    if (result_.solved() && options_.stop_when_solved) phase.reason = stop_reason::solved;
    phase.error = result_.error.loss;
    return record(run, phase);
  }

  phase_result run_input_phase(control& run) {
    // Candidates start on a plateau, so they cannot stagnate before one real change.
    const phase_options& limits = options_.pool.phase;
    detail::stagnation test(limits, limits.max_epochs);
    const auto epoch = [&](phase_result& now) -> std::optional<stop_reason> {
      const std::optional<std::size_t> best = input_epoch().best();
      if (!best) return stop_reason::diverged;
      now.score = pool_->merit(*best);
      if (test.reached(now.score)) return stop_reason::stagnated;
      return std::nullopt;
    };
    return record(run, run_epochs(run, phase_kind::input, limits, epoch));
  }

  options options_;
  std::unique_ptr<detail::cascade_state<Real>> state_;
  std::unique_ptr<detail::output_phase<Real>> outputs_;
  std::unique_ptr<Pool> pool_;
  training_result result_;
  std::size_t epochs_ = 0;
};

}  // namespace kbcc
