#pragma once

#include <cstddef>

#include <kbcc/fit/recipe/minibatch.hpp>
#include <kbcc/fit/recipe/single_units.hpp>

namespace kbcc::recipe {

/// The two papers' own algorithms, with the trainers' defaults, which reproduce their results.
struct paper {
  double weight_range = 1;
  std::size_t backprop_epochs = 5000;
  double large_input = 10;  // an unsolved run on inputs beyond this is told that they are unscaled

  template <real Real>
  outcome<Real> learn(search<Real>& run) const {
    fold<Real> all = run.whole();
    outcome<Real> result = run.options.method == method::cascade ? cascade(all) : backprop(all);
    const auto is_large = [this](Real input) { return std::abs(input) > large_input; };
    if (result.reason == stop_reason::diverged ||
        (result.reason != stop_reason::solved &&
         std::ranges::any_of(run.task.data.inputs.storage(), is_large)))
      run.summary.notes.push_back(remark(
          "The paper's constants suit inputs of about -1 to 1, and it does not scale them."));
    return result;
  }

 private:
  template <real Real>
  outcome<Real> cascade(fold<Real>& all) const {
    auto settings = all.cascade_settings();
    if (!all.options.pool.empty()) settings.pool.candidates = all.options.pool;
    add_sources(all, settings.pool.candidates);
    settings.pool.optimizer = detail::candidate_optimizer<optimizer::quickprop>();
    member<Real> grown{new_layers<Real>{{}, unit::sigmoid{}, weight_range}.draw(all)};
    all.announces_recruits = true;
    const stop_reason reason = grow(all, grown, all.rows, settings,
                                    all.options.max_recruits.value_or(settings.max_recruits));
    return {std::move(grown), reason};
  }

  /// A bias does its work after the problem is solved, so a biased run takes all its epochs.
  template <real Real>
  outcome<Real> backprop(fold<Real>& all) const {
    const fit_options<Real>& options = all.options;
    auto settings = all.backprop_settings();
    settings.batch = options.batch.value_or(1);
    settings.max_epochs = options.epochs.value_or(backprop_epochs);
    settings.stop_when_solved =
        !options.epochs && std::holds_alternative<bias::none>(settings.bias.shape);
    member<Real> learned{new_layers<Real>{settings.hidden, settings.unit, weight_range}.draw(all)};
    const training_result result = minibatch::train(all, learned, all.rows, settings);
    const bool solved = result.solved() && !options.epochs;
    return {std::move(learned),
            all.interruption().value_or(solved ? stop_reason::solved : result.reason)};
  }
};

}  // namespace kbcc::recipe
