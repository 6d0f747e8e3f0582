#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <kbcc/cascade/options.hpp>
#include <kbcc/cascade/output_phase.hpp>
#include <kbcc/training/observer.hpp>
#include <kbcc/training/weight_editor.hpp>

namespace kbcc {

/// Knowledge-based cascade-correlation (Rivest and Shultz): train the output weights; train a pool
/// of units and sources against the error that is left; freeze the best into the network; repeat.
/// With no sources in the pool it is Fahlman and Lebiere's cascade-correlation.
template <pool_policy Pool = candidate_pool<>, solver_policy Solver = optimizer::quickprop,
          loss_policy Loss = loss::squared_error, bias_policy Bias = bias::none>
class cascade_trainer : public detail::weight_editor<cascade_trainer<Pool, Solver, Loss, Bias>,
                                                     typename Pool::value_type> {
  using Real = typename Pool::value_type;

 public:
  using options = cascade_options<Pool, Solver, Loss, Bias>;

  /// Goes on from `start`, whose hidden blocks stay frozen.
  cascade_trainer(const kbcc::network<Real>& start, const dataset_view<Real>& data,
                  options chosen = {})
      : options_(std::move(chosen)),
        state_(std::make_unique<detail::cascade_state<Real>>(
            start,
            detail::output_error<Real>(options_.loss, start.output_block().function(),
                                       options_.goal, options_.slope_offset),
            options_.execution, ~options_.seed)) {
    options_.validate(start.inputs());
    detail::check_finite_weights(start);
    if (options_.encoder) state_->disconnect_inputs();
    set_data(data);
  }

  /// Starts from the inputs wired straight to the outputs.
  explicit cascade_trainer(const dataset_view<Real>& data, const options& chosen = {})
      : cascade_trainer(chosen.network_for(data), data, chosen) {}

  /// Takes the rows for the epochs to come: a copy, unless they are borrowed. A phase that is under
  /// way goes on with them.
  void set_data(const dataset_view<Real>& data) {
    state_->set_data(data, options_.pool.batch < data.rows());
    revise();
  }
  /// New weights for the present rows, whose cached values stay.
  void set_row_weights(std::span<const Real> weights) {
    state_->error.aim_at(state_->rows.reweigh(weights));
    revise();
  }

  /// Changes what competes. An input phase that is under way starts again.
  void set_pool(typename Pool::options pool) {
    pool.validate(network().inputs());
    options_.pool = std::move(pool);
    pool_.reset();
    if (course_.step != step::outputs) course_ = {step::candidates};
  }

  [[nodiscard]] const kbcc::network<Real>& network() const { return state_->net; }
  [[nodiscard]] std::size_t epochs() const { return epochs_; }
  [[nodiscard]] std::size_t rows() const { return state_->rows.rows; }
  /// The phases and recruits so far.
  [[nodiscard]] const training_result& result() const { return result_; }
  /// The error of the network as it is now.
  training_error measure() { return state_->measure(); }

  /// Alternates the two phases until the goal or a limit is reached. The limits on recruits and
  /// epochs count over the trainer's life. A run that was cut short goes on where it stopped.
  training_result train(const observer<Real>& watcher = {}) {
    control run = control_for(watcher);
    const raised flag(training_);
    std::optional<stop_reason> reason;
    while (!reason) reason = advance(run);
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

  /// One epoch of the output weights. Returns the error that it found, or nothing if training
  /// diverged, in which case the last good weights are back.
  std::optional<training_error> output_epoch() {
    if (step_outputs() != stop_reason::diverged) return outputs_->error;
    outputs_.reset();
    return std::nullopt;
  }

  /// One epoch of the pool, which is drawn afresh after any change to the network.
  const Pool& input_epoch() {
    course_.move_to(step::candidates);
    if (outputs_) outputs_->finish();
    outputs_.reset();
    open_pool().epoch();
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
    course_ = {};
    result_.error = measure();
    if (!detail::is_finite(result_.error.loss)) {
      state_->silence_last_recruit();
      result_.error = measure();
    }
    return result_.recruits.back();
  }

  /// For io/checkpoint.hpp: all but the options and the network.
  void exchange(detail::archive& io) {
    io(*state_, course_, cessation_.previous, cessation_.fruitless, epochs_, result_);
    if (io.number(outputs_ ? 1 : 0) != 0) io(open_outputs());
    if (io.number(pool_ ? 1 : 0) != 0) io(open_pool());
    io(state_->random);  // last, since a new pool draws from it
  }
  [[nodiscard]] const options& settings() const { return options_; }

 private:
  friend detail::weight_editor<cascade_trainer, Real>;
  using control = detail::run_control<Real>;
  using step = detail::cascade_step;

  struct raised {
    bool& flag;
    explicit raised(bool& lowered) : flag(lowered) { flag = true; }
    ~raised() { flag = false; }
  };

  control control_for(const observer<Real>& watcher) const {
    return {watcher, options_.max_epochs, options_.max_seconds};
  }

  progress<Real> report(control& run, phase_kind phase, double error, double score) const {
    return {network(), phase, epochs_, error, score, &run.cancelled};
  }

  /// After a change of rows or weights. A run that had ended meets it with an output phase.
  void revise() {
    ++state_->revision;
    result_.error = measure();
    if (!training_ && !pool_) course_.move_to(step::outputs);
  }

  template <std::invocable<std::span<Real>, detail::fixed_weights<Real>&> Change>
  void edit_block(std::size_t index, const Change& change) {
    detail::fixed_weights<Real> frozen_anyway;
    change(state_->net.parameters(index),
           index + 1 == network().blocks().size() ? state_->fixed : frozen_anyway);
    state_->recache(index);
    if (outputs_) outputs_->adopt();
    revise();
  }

  /// The next step of the cycle; says why if the run is over.
  std::optional<stop_reason> advance(control& run) {
    if (course_.step == step::outputs) {
      // The observer may have changed the rows, so that a solved problem no longer is.
      const stop_reason trained = run_output_phase(run).reason;
      if (trained == stop_reason::diverged || (trained == stop_reason::solved && result_.solved()))
        return trained;
      return run.interruption(epochs_);
    }
    if (const auto cut = run.interruption(epochs_)) return cut;
    if (options_.cessation && cessation_.fruitless > options_.cessation->patience)
      return stop_reason::stagnated;
    if (result_.recruits.size() >= options_.max_recruits) return stop_reason::recruit_limit;
    if (course_.step == step::candidates) {
      if (run_input_phase(run).reason == stop_reason::diverged) return stop_reason::diverged;
      return std::nullopt;
    }
    const double error = result_.error.loss;
    const recruit added = recruit_best();
    if (run.watcher.on_recruit)
      run.watcher.on_recruit(report(run, phase_kind::input, error, added.score), added);
    return std::nullopt;
  }

  detail::output_phase<Real>& open_outputs() {
    if (!outputs_)
      outputs_ = std::make_unique<detail::output_phase<Real>>(options_.solver, *state_);
    return *outputs_;
  }

  Pool& open_pool() {
    if (!pool_) pool_ = std::make_unique<Pool>(options_.pool, *state_);
    return *pool_;
  }

  std::optional<stop_reason> step_outputs() {
    course_.move_to(step::outputs);
    pool_.reset();
    const std::size_t before = open_outputs().epochs;
    const auto end =
        outputs_->epoch(options_.bias, options_.phase.max_epochs, options_.stop_when_solved);
    epochs_ += outputs_->epochs - before;
    return end;
  }

  /// The loop of either phase, until that is over or the run is cut short. `epoch(result)` does
  /// the work and may end it.
  template <std::invocable<phase_result&> Epoch>
  phase_result run_epochs(control& run, phase_kind kind, const phase_options& limits,
                          const Epoch& epoch) {
    const detail::stopwatch clock;
    phase_result phase{.kind = kind, .error = result_.error.loss};
    std::optional<stop_reason> cut;
    while (!course_.over && !(cut = run.interruption(epochs_))) {
      const std::size_t before = epochs_;
      course_.run(limits, [&] { return epoch(phase); });
      if (epochs_ == before) continue;
      ++course_.epochs;
      ++phase.epochs;
      if (course_.reason != stop_reason::diverged && run.watcher.on_epoch)
        run.watcher.on_epoch(report(run, kind, phase.error, course_.score));
    }
    phase.reason = cut.value_or(course_.reason);
    phase.score = course_.score;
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
    course_.move_to(step::outputs);
    phase_result phase =
        run_epochs(run, phase_kind::output, options_.phase, [&](phase_result& now) {
          const std::optional<stop_reason> end = step_outputs();
          now.error = outputs_->error.loss;
          return !end && course_.test.reached(now.error) ? stop_reason::stagnated : end;
        });
    if (outputs_ && !course_.over) outputs_->pause();
    if (outputs_ && phase.reason != stop_reason::solved && !outputs_->finish())
      phase.reason = stop_reason::diverged;
    result_.error = outputs_ ? outputs_->error : measure();
    if (result_.solved() && options_.stop_when_solved) phase.reason = stop_reason::solved;
    phase.error = result_.error.loss;

    const bool last = phase.reason == stop_reason::solved || phase.reason == stop_reason::diverged;
    if (last || course_.over) {
      outputs_.reset();
      course_ = {last ? step::outputs : step::candidates};
      if (options_.cessation) cessation_.add(*options_.cessation, result_.error.squared_error);
    }
    return record(run, phase);
  }

  phase_result run_input_phase(control& run) {
    course_.move_to(step::candidates);
    const auto epoch = [&](phase_result& now) -> std::optional<stop_reason> {
      const std::optional<std::size_t> best = input_epoch().best();
      if (!best) return stop_reason::diverged;
      now.error = result_.error.loss;
      course_.score = pool_->merit(*best);
      if (course_.test.reached(course_.score)) return stop_reason::stagnated;
      return std::nullopt;
    };
    const phase_result phase = run_epochs(run, phase_kind::input, options_.pool.phase, epoch);
    if (course_.over)
      course_ = {phase.reason == stop_reason::diverged ? step::outputs : step::recruit};
    return record(run, phase);
  }

  options options_;
  std::unique_ptr<detail::cascade_state<Real>> state_;
  std::unique_ptr<detail::output_phase<Real>> outputs_;
  std::unique_ptr<Pool> pool_;
  training_result result_;
  detail::cascade_course course_;
  detail::cessation_count cessation_;
  std::size_t epochs_ = 0;
  bool training_ = false;  // inside `train`
};

}  // namespace kbcc
