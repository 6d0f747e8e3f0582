#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include <kbcc/backprop/options.hpp>
#include <kbcc/backprop/weight_update.hpp>
#include <kbcc/detail/finite.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/training/last_good.hpp>
#include <kbcc/training/observer.hpp>
#include <kbcc/training/weight_editor.hpp>

namespace kbcc {

/// Back-propagation with a bias on the weights (Hanson and Pratt, 1989). It trains every block of
/// any network, a cascade too; the insides of sources stay as they are.
template <real Real = float, bias_policy Bias = bias::none,
          optimizer_policy Optimizer = optimizer::gradient_descent,
          loss_policy Loss = loss::squared_error, schedule_policy Schedule = strength::constant>
class backprop_trainer
    : public detail::weight_editor<backprop_trainer<Real, Bias, Optimizer, Loss, Schedule>, Real> {
 public:
  using options = backprop_options<Real, Bias, Optimizer, Loss, Schedule>;

  /// Goes on from `start`. Give it rows by `set_data`, or one at a time by `learn`.
  explicit backprop_trainer(kbcc::network<Real> start, options chosen = {})
      : options_(std::move(chosen)),
        net_(std::move(start)),
        random_(~options_.seed),
        error_({options_.loss, net_.output_block().function(), options_.goal, 0},
               options_.execution, std::exchange(options_.lookups, {})),
        update_(net_, options_, error_.set()),
        row_(error_.scratch_columns(net_)),
        last_good_(net_, 0) {
    options_.validate();
    detail::check_finite_weights(net_);
    noise_ = {options_.input_noise, net_.inputs(), random_};
  }

  backprop_trainer(kbcc::network<Real> start, const dataset_view<Real>& data, options chosen = {})
      : backprop_trainer(std::move(start), std::move(chosen)) {
    set_data(data);
  }

  /// Starts from a new layered network of the data's shape.
  explicit backprop_trainer(const dataset_view<Real>& data, const options& chosen = {})
      : backprop_trainer(chosen.network_for(data), data, chosen) {}

  backprop_trainer(backprop_trainer&&) noexcept = default;
  backprop_trainer& operator=(backprop_trainer&&) noexcept = default;

  /// Takes the rows for the epochs to come: a copy, unless they are borrowed.
  void set_data(const dataset_view<Real>& data) {
    detail::batches order(data.rows(), options_.batch);
    const bool mix = options_.shuffle && options_.batch > 1 && !order.whole();
    error_.set_data(net_, data, mix ? &random_ : nullptr, order.prefers_rows(data.inputs()));
    order_ = std::move(order);
    next_batch_ = 0;
    last_good_.outdate();
  }

  /// New weights for the present rows.
  void set_row_weights(std::span<const Real> weights) {
    require_data();
    error_.set_row_weights(weights);
    last_good_.outdate();
  }

  [[nodiscard]] const kbcc::network<Real>& network() const { return net_; }
  [[nodiscard]] const std::vector<category_vectors<Real>>& lookups() const {
    return error_.lookups.tables();
  }
  [[nodiscard]] std::size_t epochs() const { return epochs_; }
  [[nodiscard]] std::size_t rows() const { return error_.rows().rows; }
  /// One phase for each call of `train` so far.
  [[nodiscard]] const training_result& result() const { return result_; }
  /// The error of the network as it is now, without the bias.
  training_error measure() {
    require_data();
    return error_.measure(net_);
  }

  /// That of the next step.
  [[nodiscard]] double strength() const { return options_.bias.strength; }
  /// Takes effect from the next step, and stands in for the one that the schedule started from.
  void set_strength(double strength) {
    apply_strength(strength);
    initial_strength_ = strength;
  }

  /// One step on one pattern, with no allocation. Returns the pattern's loss before the step. If
  /// training has diverged, it puts the last good weights back and throws.
  double learn(std::span<const Real> inputs, std::span<const Real> targets) {
    if (inputs.size() != net_.inputs() || targets.size() != net_.outputs())
      detail::fail("the network has ", net_.inputs(), " inputs and ", net_.outputs(),
                   " outputs, but the pattern has ", inputs.size(), " and ", targets.size());
    const detail::flush_denormals scope;
    const auto has_finite_loss = [&] {
      sum_row([&](tile<Real> x, tile<Real> t, tile<Real> weight) {
        detail::copy_row(error_.set(), inputs.data(), inputs.size(), x.data);
        detail::copy_row(error_.set(), targets.data(), targets.size(), t.data);
        *weight.data = 1;
        detail::check_finite(error_.set(), x.read_only(), 0, "inputs");
        detail::check_finite(error_.set(), t.read_only(), 0, "targets");
        detail::check_target_row(error_.error().output(), targets, 0);
        noise_.next_step(random_);
        noise_.add_to(error_.set(), x, 0);
      });
      return detail::is_finite(update_.sums[0]);
    };
    if (!has_finite_loss()) {
      if (!last_good_.restore_if(net_, has_finite_loss))
        detail::fail("the pattern's loss overflows: its numbers are too large for this network");
      update_.forget();
      detail::fail("training has diverged, so the last good weights are back: lower the rate");
    }
    last_good_.before_pattern(net_);
    update_.step(net_, options_, 1, 1, 0);
    return update_.sums[0];
  }

  /// One pass over the rows. Returns the error that each row had when its turn came, or nothing
  /// if training diverged, in which case the last good weights are back.
  std::optional<training_error> epoch() { return run_epoch(false, all_rows); }

  /// As `epoch`, but it stops after so many batches. The next call of either goes on from there.
  std::optional<training_error> steps(std::size_t count) { return run_epoch(false, count); }

  /// Trains until the goal or a limit is reached. `max_epochs` counts over the trainer's life.
  training_result train(const observer<Real>& watcher = {}) {
    require_data();
    detail::run_control<Real> control{watcher, options_.max_epochs, options_.max_seconds};
    const std::size_t first_epoch = epochs_;
    const auto state = [&](double loss) {
      return progress<Real>{net_, phase_kind::backprop, epochs_, loss, 0, &control.cancelled};
    };
    std::optional<stop_reason> reason;
    if (has_won()) reason = stop_reason::solved;
    while (!reason && !(reason = control.interruption(epochs_))) {
      const std::size_t before = epochs_;
      const std::optional<training_error> running = run_epoch(options_.stop_when_solved, all_rows);
      if (running && epochs_ > before && watcher.on_epoch) watcher.on_epoch(state(running->loss));
      if (!running)
        reason = stop_reason::diverged;
      else if (has_won())
        reason = stop_reason::solved;
    }

    training_error error = measure();
    if (!last_good_.check(net_, error.loss, error_.set())) {
      reason = stop_reason::diverged;
      error = measure();
    }
    if (reason == stop_reason::epoch_limit && options_.stop_when_solved && error.solved)
      reason = stop_reason::solved;
    const phase_result phase{phase_kind::backprop, *reason, epochs_ - first_epoch,
                             error.loss,           0,       control.clock.seconds()};
    result_.reason = *reason;
    result_.error = error;
    result_.phases.push_back(phase);
    if (watcher.on_phase) watcher.on_phase(state(error.loss), phase);
    return result_;
  }

  /// For io/checkpoint.hpp: all but the options and the network.
  void exchange(detail::archive& io) {
    io(error_, order_, noise_, last_good_, random_, options_.bias.strength, initial_strength_,
       epochs_, next_batch_, running_, seems_solved_, result_);
    detail::archive::require(next_batch_ == 0 || next_batch_ < order_.count());
    update_.exchange(io, net_);
  }
  [[nodiscard]] const options& settings() const { return options_; }

 private:
  friend detail::weight_editor<backprop_trainer, Real>;

  void require_data() const {
    if (error_.rows().rows == 0) detail::fail("the trainer has no data: call set_data first");
  }

  /// The weights moved while the running error was taken, so that only says when to look.
  bool has_won() { return options_.stop_when_solved && seems_solved_ && measure().solved; }

  template <std::invocable<std::span<Real>, detail::fixed_weights<Real>&> Change>
  void edit_block(std::size_t index, const Change& change) {
    change(net_.parameters(index), update_.fixed(index));
    last_good_.outdate();
  }

  template <std::invocable<tile<Real>, tile<Real>, tile<Real>> Fill>
  void sum_row(const Fill& fill) {
    std::fill_n(update_.sums.begin(), error_.sum_count, Real{0});
    error_.add_tile(net_, {row_.data(), 1, row_.size(), 1}, update_.sums.data(), true, fill);
  }

  /// With `spare_solved`, a whole batch that finds the goal met takes no step and is not counted.
  std::optional<training_error> run_epoch(bool spare_solved, std::size_t most_steps) {
    require_data();
    const detail::flush_denormals scope;
    if (next_batch_ == 0) {
      last_good_.before_epoch(net_);
      if (options_.shuffle) order_.shuffle(random_);
      running_ = {};
    }
    const auto steps = static_cast<double>(order_.count());
    const double limit = static_cast<double>(std::max(options_.max_epochs, epochs_ + 1));
    for (; next_batch_ < order_.count(); ++next_batch_) {
      if (most_steps-- == 0) return running_;
      sum_next_batch();
      if (spare_solved && order_.whole() && running_.solved && measure().solved) return running_;
      const double progress =
          (static_cast<double>(epochs_) + static_cast<double>(next_batch_) / steps) / limit;
      update_.step(net_, options_, order_.rows_in(next_batch_), order_.size(), progress);
      error_.lookups.step(progress);
    }
    next_batch_ = 0;
    ++epochs_;
    follow_schedule(running_, static_cast<double>(epochs_) / limit);
    if (last_good_.after_epoch(net_, running_.loss, error_.set())) return running_;
    update_.forget();
    return std::nullopt;
  }

  void sum_next_batch() {
    noise_.next_step(random_);
    if (order_.size() == 1 && lookups().empty())
      sum_row(error_.stored(order_.tile_of(next_batch_, 0), noise_));
    else
      error_.sum_batch(net_, order_, next_batch_, update_.sums, noise_);
    error_.error().tally(update_.sums.data(), error_.rows().rows, running_);
    seems_solved_ = running_.solved;
  }

  void apply_strength(double strength) {
    bias_options<Bias> changed = options_.bias;
    changed.strength = strength;
    changed.validate();
    options_.bias = changed;
  }

  void follow_schedule(const training_error& running, double progress) {
    const strength_state now{initial_strength_, strength(), progress, running.loss, running.solved};
    const double next = detail::visit_policy(
        options_.schedule, [&now](const auto& chosen) -> double { return chosen.next(now); });
    if (next != now.current) apply_strength(next);
  }

  options options_;
  double initial_strength_ = options_.bias.strength;
  kbcc::network<Real> net_;
  random_generator random_;
  detail::network_error<Real> error_;
  detail::weight_update<Real> update_;
  detail::buffer<Real> row_;
  detail::last_good<Real> last_good_;
  detail::batches order_;
  detail::jitter<Real> noise_;
  training_result result_;
  std::size_t epochs_ = 0;
  std::size_t next_batch_ = 0;  // of an epoch that is under way
  training_error running_;      // of that epoch so far
  bool seems_solved_ = false;   // by the latest epoch's running error
};

}  // namespace kbcc
