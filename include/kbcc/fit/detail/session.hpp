#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <kbcc/backprop/trainer.hpp>
#include <kbcc/cascade/score/loss_reduction.hpp>
#include <kbcc/cascade/score/projected_covariance.hpp>
#include <kbcc/cascade/solver/lbfgs.hpp>
#include <kbcc/cascade/solver/newton.hpp>
#include <kbcc/cascade/trainer.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/fit/detail/problem.hpp>
#include <kbcc/fit/fitted.hpp>
#include <kbcc/optimizer/all.hpp>
#include <kbcc/strength/all.hpp>

namespace kbcc::detail {

// Every recipe of `fit` is a choice of policies for these two trainers.
template <real Real>
using any_cascade_trainer = cascade_trainer<
    candidate_pool<
        Real,
        std::variant<score::scaled_covariance, score::projected_covariance, score::loss_reduction>,
        optimizer::any, bias::any>,
    std::variant<optimizer::quickprop, solver::newton, solver::lbfgs>, loss::any, bias::any>;
template <real Real>
using any_backprop_trainer =
    backprop_trainer<Real, bias::any, optimizer::any, loss::any, strength::any>;

/// The strength at which a shape pulls so hard on a small weight.
template <bias_policy Chosen>
bias_options<Chosen> pulling(const Chosen& chosen, double pull) {
  return {chosen, visit_policy(chosen, [pull]<single_bias Shape>(const Shape& shape) {
            if constexpr (shrinking_bias<Shape>)
              return std::min(0.1, pull / 30);
            else
              return pull / shape.slope(Shape::scope == bias_scope::unit ? 0.0 : 1.5);
          })};
}

/// Runs on a large table are a few epochs long, which do not repay a copy of it.
template <real Real>
dataset_view<Real> lent_if_large(const dataset<Real>& data) {
  return {data, data.inputs.size() * sizeof(Real) > (std::size_t{8} << 20)};
}

/// A network, with the recruits that this run has given it.
template <real Real>
struct lineage {
  network<Real> net;
  std::vector<recruit> recruits{};
  std::vector<std::size_t> phases{};  // those of the summary that made it, in a search
};

/// One call of `fit`: what its many short training runs share. It keeps the budgets, gives each
/// run a seed, and shows them to the caller's observer as one run.
template <real Real>
class session {
 public:
  const fit_options<Real>& options;
  const stopwatch clock;
  problem<Real> task;
  const dataset_view<Real> rows = lent_if_large(task.data);
  fit_summary summary;
  /// The share of `max_seconds` that may be spent for now; a search leaves some for the last fit.
  double time_share = 1;
  /// The sources that compete in pools, beside the units.
  std::vector<candidate<Real>> pooled_sources;

  session(const table& given, const fit_options<Real>& chosen, problem_maker<Real> make)
      : options(chosen),
        task(make(given, chosen)),
        where_(chosen.execution.started()),
        random_(chosen.seed) {
    summary.rows = task.data.rows();
    summary.notes.assign(task.notes.begin(), task.notes.end());
  }
  session(const session&) = delete;
  session& operator=(const session&) = delete;

  std::uint64_t next_seed() { return random_.next(); }
  [[nodiscard]] const execution& where() const { return where_; }

  [[nodiscard]] std::optional<stop_reason> interruption() const {
    if (cancelled_) return stop_reason::cancelled;
    if (options.max_seconds && clock.seconds() >= time_share * *options.max_seconds)
      return stop_reason::time_limit;
    return std::nullopt;
  }

  /// How many more hidden values the budgets allow.
  [[nodiscard]] std::size_t room(const lineage<Real>& grown) const {
    if (options.max_recruits && grown.recruits.size() >= *options.max_recruits) return 0;
    const std::size_t most = options.max_units.value_or(limits::values);
    return most - std::min(most, grown.net.hidden_units());
  }

  /// The caller's bias, if there is one. Unless told, each shape gets a strength that pulls about
  /// as hard as the others' on a weight of ordinary size.
  [[nodiscard]] std::optional<bias_options<bias::any>> chosen_bias() const {
    if (!options.bias) return std::nullopt;
    bias_options<bias::any> chosen = pulling(*options.bias, options.paper ? 3e-4 : 3e-5);
    if (options.strength) chosen.strength = *options.strength;
    return chosen;
  }

  [[nodiscard]] typename any_cascade_trainer<Real>::options cascade_settings() {
    return {.loss = task.loss, .seed = next_seed(), .execution = where_};
  }
  [[nodiscard]] typename any_backprop_trainer<Real>::options backprop_settings() {
    return {.loss = task.loss, .seed = next_seed(), .execution = where_};
  }

  /// For every run of a trainer.
  [[nodiscard]] const observer<Real>& watcher() const { return watcher_; }

  /// Installs a trainer's best candidate, and tells the caller's observer.
  void recruit_best(any_cascade_trainer<Real>& trainer, lineage<Real>& grown, double error) {
    grown.recruits.push_back(trainer.recruit_best());
    grown.net = trainer.network();
    announce(grown.net, grown.recruits.back(), error);
  }

  void announce(const network<Real>& net, const recruit& added, double error) {
    if (options.observer.on_recruit)
      options.observer.on_recruit(
          {net, phase_kind::input, epochs_, error, added.score, &cancelled_}, added);
  }

  /// Notes that the phases from `first` on went into a network.
  void credit(lineage<Real>& grown, std::size_t first) const {
    while (first < summary.phases.size()) grown.phases.push_back(first++);
  }

  /// Measures, on any rows, networks that have the inputs and outputs of this one.
  network_error<Real> judge(const network<Real>& net, const dataset_view<Real>& data,
                            const goal& wanted = {}) const {
    network_error<Real> made({task.loss, net.output_block().function(), wanted, 0}, where_);
    made.set_data(net, data);
    return made;
  }
  training_error measure(const network<Real>& net, const dataset_view<Real>& data,
                         const goal& wanted = {}) const {
    return judge(net, data, wanted).measure(net);
  }

 private:
  progress<Real> relayed(const progress<Real>& inner) {
    return {inner.network, inner.phase, epochs_, inner.error, inner.score, &cancelled_};
  }

  execution where_;
  random_generator random_;
  std::size_t epochs_ = 0;
  bool cancelled_ = false;
  observer<Real> watcher_{.on_epoch =
                              [this](const progress<Real>& now) {
                                ++epochs_;
                                if (options.observer.on_epoch)
                                  options.observer.on_epoch(relayed(now));
                                if (interruption()) now.stop();
                              },
                          .on_phase =
                              [this](const progress<Real>& now, const phase_result& phase) {
                                summary.phases.push_back(phase);
                                if (options.observer.on_phase)
                                  options.observer.on_phase(relayed(now), phase);
                                if (interruption()) now.stop();
                              },
                          .on_recruit =
                              [this](const progress<Real>& now, const recruit& added) {
                                if (options.observer.on_recruit)
                                  options.observer.on_recruit(relayed(now), added);
                                if (interruption()) now.stop();
                              }};
};

/// What a recipe returns.
template <real Real>
struct outcome {
  lineage<Real> best;
  stop_reason reason;
  kbcc::goal goal{};  // by which `solved` is judged
};

}  // namespace kbcc::detail
