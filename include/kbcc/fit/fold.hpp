#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include <kbcc/fit/detail/monitor.hpp>
#include <kbcc/fit/member.hpp>
#include <kbcc/fit/problem.hpp>
#include <kbcc/fit/trainers.hpp>

namespace kbcc {

/// What a recipe is given to train one member: its rows, and its share of the search's seeds,
/// threads and budgets. The search makes it. Folds may train side by side.
template <real Real = float>
class fold {
 public:
  const problem<Real>& task;
  const fit_options<Real>& options;
  const dataset_view<Real> rows;
  const std::size_t index;  // from 0. The first fold is the one that the caller's observer sees
  const bool is_final;      // no rows are held out: this member will be the model
  /// A recipe that learns vectors points this at them, so that an observer's probes see them.
  const std::vector<category_vectors<Real>>* lookups = &task.lookups;
  /// Whether the caller's observer hears of each recruit at once. That is for the model's own run.
  bool announces_recruits = false;

  fold(const problem<Real>& posed, const fit_options<Real>& chosen, detail::monitor<Real>& monitor,
       dataset_view<Real> training, std::optional<std::size_t> number, std::uint64_t seed,
       execution where)
      : task(posed),
        options(chosen),
        rows(std::move(training)),
        index(number.value_or(0)),
        is_final(!number),
        monitor_(monitor),
        random_(seed),
        where_(std::move(where)),
        watcher_(monitor.watcher(index == 0 ? &as_model_ : nullptr)) {}
  fold(const fold&) = delete;
  fold& operator=(const fold&) = delete;

  std::uint64_t next_seed() { return random_.next(); }
  [[nodiscard]] const execution& where() const { return where_; }
  /// Give it to every run of a trainer.
  [[nodiscard]] const observer<Real>& watcher() const { return watcher_; }
  /// Why training must end now, if it must.
  [[nodiscard]] std::optional<stop_reason> interruption() const { return monitor_.interruption(); }

  /// How many more hidden values the budgets allow.
  [[nodiscard]] std::size_t room(const member<Real>& grown) const {
    if (options.max_recruits && grown.recruits.size() >= *options.max_recruits) return 0;
    const std::size_t most = options.max_units.value_or(limits::values);
    return most - std::min(most, grown.network.hidden_units());
  }

  /// How many of a member's first blocks must stay as they are: those of the caller's own model,
  /// and those that feed sources.
  [[nodiscard]] std::size_t known_blocks(const member<Real>& grown) const {
    std::size_t known = task.start.hidden_blocks().size();
    for (std::size_t b = known; b < grown.network.hidden_blocks().size(); ++b)
      if (grown.network.blocks()[b].function()->kind() == function_kind::source) known = b + 1;
    return known;
  }

  /// Tells the caller's observer of one of the model's recruits.
  void announce(const network<Real>& net, const recruit& added) const {
    watcher_.on_recruit({net, phase_kind::input, 0, 0, added.score, nullptr}, added);
  }

  /// The caller's bias if there is one, and otherwise `ridge` times the sum of the squared weights,
  /// against the loss summed over rows.
  [[nodiscard]] any_bias_options bias_or(double ridge) const {
    constexpr double pull = 3e-5, paper_pull = 3e-4;
    if (!options.bias && ridge == 0) return {};
    if (!options.bias) return {bias::quadratic{}, ridge / static_cast<double>(rows.rows())};
    any_bias_options chosen = with_pull(*options.bias, options.paper ? paper_pull : pull);
    chosen.strength = options.strength.value_or(chosen.strength);
    return chosen;
  }

  /// A trainer's defaults, with the task's loss, the caller's bias, a seed and the threads.
  [[nodiscard]] typename any_cascade_trainer<Real>::options cascade_settings() {
    return {.bias = bias_or(0), .loss = task.loss, .seed = next_seed(), .execution = where_};
  }
  [[nodiscard]] typename any_backprop_trainer<Real>::options backprop_settings() {
    return {.bias = bias_or(0), .loss = task.loss, .seed = next_seed(), .execution = where_};
  }

 private:
  const detail::monitor<Real>& monitor_;
  random_generator random_;
  execution where_;
  typename detail::monitor<Real>::model_maker as_model_ = [this](const network<Real>& net) {
    return model_of<Real>({net, *lookups}, task.how);
  };
  observer<Real> watcher_;
};

/// Trains one member in stages. Each call takes it a stage further, and returns whether another
/// follows. Held-out rows choose the stage to keep.
template <real Real = float>
using learner = std::function<bool(member<Real>&)>;

/// A way of learning: a struct of constants whose `start(fold)` gives the learner of one member.
/// The recipe and the fold outlive the learner. It may have a `stage_rule` named `stopping`.
template <class Recipe, class Real>
concept recipe_for =
    std::copy_constructible<Recipe> && requires(const Recipe way, fold<Real> part) {
      { way.start(part) } -> std::convertible_to<learner<Real>>;
    };

/// How held-out rows choose among a recipe's stages.
struct stage_rule {
  /// A stage is the best so far if it cuts the error by this share. Below 0, later ones are
  /// favoured.
  double gain = 0;
  double standard_errors = 0;  // and, if this is not 0, by so many of those
  /// Training ends after so many stages in a row whose error is above the best by the share `rise`.
  /// It goes on if the best is under the share `precise` of the mean's error: there is then little
  /// noise to overfit, and the error wobbles while the rate is high.
  std::size_t patience = static_cast<std::size_t>(-1);
  double rise = -1, precise = 0;
};

}  // namespace kbcc
