#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/backprop/anchor.hpp>
#include <kbcc/backprop/options.hpp>
#include <kbcc/network/layered.hpp>
#include <kbcc/training/bias_term.hpp>
#include <kbcc/training/last_good.hpp>
#include <kbcc/training/network_error.hpp>
#include <kbcc/training/observer.hpp>
#include <kbcc/training/optimizer_state.hpp>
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
               options_.execution),
        sums_(sum_count + detail::parameter_count(net_)),
        row_(error_.scratch_columns(net_)),
        bias_(detail::group_weights<Real>(net_, options_.frozen_blocks, gradient(),
                                          options_.bias.group),
              error_.set()),
        last_good_(net_, 0) {
    options_.validate();
    detail::check_finite_weights(net_);
    if (options_.frozen_blocks >= net_.blocks().size())
      detail::fail("frozen_blocks must be below the network's ", net_.blocks().size(),
                   " blocks, got ", options_.frozen_blocks);
    anchor_ = {net_, options_.anchor};
    noise_ = {options_.input_noise, net_.inputs(), random_};
    for (const block<Real>& each : net_.blocks())
      memory_.emplace_back(options_.optimizer, each.shape().size());
  }

  backprop_trainer(kbcc::network<Real> start, const dataset<Real>& data, options chosen = {})
      : backprop_trainer(std::move(start), std::move(chosen)) {
    set_data(data);
  }

  /// Starts from a new layered network of the data's shape.
  explicit backprop_trainer(const dataset<Real>& data, const options& chosen = {})
      : backprop_trainer(fresh_network(data, chosen), data, chosen) {}

  backprop_trainer(backprop_trainer&&) noexcept = default;
  backprop_trainer& operator=(backprop_trainer&&) noexcept = default;

  /// Copies the rows for the epochs to come.
  void set_data(const dataset<Real>& data) {
    const bool mix = options_.shuffle && options_.batch > 1 && options_.batch < data.rows();
    error_.set_data(net_, data, mix ? &random_ : nullptr);
    order_ = {data.rows(), options_.batch};
    last_good_.outdate();
  }
  /// New weights for the present rows.
  void set_row_weights(std::span<const Real> weights) {
    require_data();
    error_.set_row_weights(weights);
    last_good_.outdate();
  }

  [[nodiscard]] const kbcc::network<Real>& network() const { return net_; }
  [[nodiscard]] std::size_t epochs() const { return epochs_; }
  [[nodiscard]] std::size_t rows() const { return error_.rows().rows; }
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

  /// One step on one pattern, with no allocation. Returns the pattern's loss before the step.
  double learn(std::span<const Real> inputs, std::span<const Real> targets) {
    if (inputs.size() != net_.inputs() || targets.size() != net_.outputs())
      detail::fail("the network has ", net_.inputs(), " inputs and ", net_.outputs(),
                   " outputs, but the pattern has ", inputs.size(), " and ", targets.size());
    const detail::flush_denormals scope;
    sum_row([&](tile<Real> x, tile<Real> t, tile<Real> weight) {
      std::ranges::copy(inputs, x.data);
      std::ranges::copy(targets, t.data);
      *weight.data = 1;
      detail::check_finite(error_.set(), x.read_only(), 0, "inputs");
      detail::check_finite(error_.set(), t.read_only(), 0, "targets");
      detail::check_target_row(error_.error().output(), targets, 0);
      noise_.next_step(random_);
      noise_.add_to(error_.set(), x, 0);
    });
    if (!detail::is_finite(sums_[0]))
      detail::fail("the loss has overflowed: training has diverged, so lower the rate");
    step(1, 1, 0);
    last_good_.outdate();
    return sums_[0];
  }

  /// One pass over the rows. Returns the error that each row had when its turn came, or nothing
  /// if training diverged, in which case the last good weights are back.
  std::optional<training_error> epoch() { return run_epoch(false); }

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
      const std::optional<training_error> running = run_epoch(options_.stop_when_solved);
      if (running && epochs_ > before && watcher.on_epoch) watcher.on_epoch(state(running->loss));
      if (!running)
        reason = stop_reason::diverged;
      else if (has_won())
        reason = stop_reason::solved;
    }

    training_result result{.reason = *reason, .error = measure()};
    if (!last_good_.check(net_, result.error.loss, error_.set()))
      result = {.reason = stop_reason::diverged, .error = measure()};
    if (result.reason == stop_reason::epoch_limit && options_.stop_when_solved && result.solved())
      result.reason = stop_reason::solved;
    result.phases.push_back({phase_kind::backprop, result.reason, epochs_ - first_epoch,
                             result.error.loss, 0, control.clock.seconds()});
    if (watcher.on_phase) watcher.on_phase(state(result.error.loss), result.phases.back());
    return result;
  }

  /// For io/checkpoint.hpp: all but the options and the network.
  void exchange(detail::archive& io) {
    io(error_, order_, noise_, anchor_, last_good_, random_, options_.bias.strength,
       initial_strength_, epochs_, seems_solved_);
    for (std::size_t b = 0; b < memory_.size(); ++b) {
      io(memory_[b]);
      memory_[b].fixed.exchange(io, net_.parameters(b).size());
    }
  }
  [[nodiscard]] const options& settings() const { return options_; }

 private:
  friend detail::weight_editor<backprop_trainer, Real>;
  static constexpr std::size_t sum_count = detail::network_error<Real>::sum_count;

  static kbcc::network<Real> fresh_network(const dataset<Real>& data, const options& chosen) {
    detail::check_shape(data);
    std::vector<layer<Real>> layers;
    layers.reserve(chosen.hidden.size() + 1);
    for (const std::size_t width : chosen.hidden) {
      detail::check_count("hidden", width, limits::values);
      layers.push_back({chosen.unit, width});
    }
    layers.push_back({chosen.output, data.targets.shape(1)});
    return layered<Real>(data.inputs.shape(1), layers, chosen.seed, chosen.weight_range);
  }

  void require_data() const {
    if (error_.rows().rows == 0) detail::fail("the trainer has no data: call set_data first");
  }

  /// The weights moved while the running error was taken, so that only says when to look.
  bool has_won() { return options_.stop_when_solved && seems_solved_ && measure().solved; }

  template <std::invocable<std::span<Real>, detail::fixed_weights<Real>&> Change>
  void edit_block(std::size_t index, const Change& change) {
    change(net_.parameters(index), memory_[index].fixed);
    last_good_.outdate();
  }

  /// That of the blocks that train.
  Real* gradient() {
    Real* first = sums_.data() + sum_count;
    for (std::size_t b = 0; b < std::min(options_.frozen_blocks, net_.blocks().size()); ++b)
      first += net_.blocks()[b].shape().size();
    return first;
  }

  template <std::invocable<tile<Real>, tile<Real>, tile<Real>> Fill>
  void sum_row(const Fill& fill) {
    std::fill_n(sums_.begin(), sum_count, Real{0});
    error_.add_tile(net_, {row_.data(), 1, row_.size(), 1}, sums_.data(), true, fill);
  }

  /// With `spare_solved`, a whole batch that finds the goal met takes no step and is not counted.
  std::optional<training_error> run_epoch(bool spare_solved) {
    require_data();
    const detail::flush_denormals scope;
    last_good_.before_epoch(net_);
    if (options_.shuffle) order_.shuffle(random_);
    const auto steps = static_cast<double>(order_.count());
    const double limit = static_cast<double>(std::max(options_.max_epochs, epochs_ + 1));
    training_error running;
    for (std::size_t batch = 0; batch < order_.count(); ++batch) {
      noise_.next_step(random_);
      if (order_.size() == 1)
        sum_row(error_.stored(order_, batch, 0, noise_));
      else
        error_.sum_batch(net_, order_, batch, sums_, noise_);
      error_.error().tally(sums_.data(), error_.rows().rows, running);
      seems_solved_ = running.solved;
      if (spare_solved && order_.whole() && running.solved && measure().solved) return running;
      step(order_.rows_in(batch), order_.size(),
           (static_cast<double>(epochs_) + static_cast<double>(batch) / steps) / limit);
    }
    ++epochs_;
    follow_schedule(running, static_cast<double>(epochs_) / limit);
    if (last_good_.after_epoch(net_, running.loss, error_.set())) return running;
    for (detail::optimizer_state<Real>& each : memory_) each.forget();
    return std::nullopt;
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

  /// A short last batch is scaled as a full one, so that every row counts alike.
  void step(std::size_t rows, std::size_t full_batch, double progress) {
    bias_.add_slope(options_.bias, static_cast<double>(rows));
    anchor_.add_slope(error_.set(), net_, sums_.data() + sum_count, rows);
    bias_.shrink(options_.bias);
    const double scale = 1 / static_cast<double>(full_batch);
    const Real* slopes = gradient();
    for (std::size_t b = options_.frozen_blocks; b < memory_.size(); ++b) {
      const std::span<Real> weights = net_.parameters(b);
      memory_[b].step(options_.optimizer, error_.set(), weights, slopes, scale, progress);
      slopes += weights.size();
    }
  }

  options options_;
  double initial_strength_ = options_.bias.strength;
  kbcc::network<Real> net_;
  random_generator random_;
  detail::network_error<Real> error_;
  detail::buffer<Real> sums_;
  detail::buffer<Real> row_;
  detail::bias_term<Real> bias_;
  detail::last_good<Real> last_good_;
  std::vector<detail::optimizer_state<Real>> memory_;
  detail::batches<Real> order_;
  detail::jitter<Real> noise_;
  detail::anchor<Real> anchor_;
  std::size_t epochs_ = 0;
  bool seems_solved_ = false;  // by the latest epoch's running error
};

}  // namespace kbcc
