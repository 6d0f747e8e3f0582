#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <utility>

#include <kbcc/fit/search.hpp>

namespace kbcc {

/// What a search comes to.
template <real Real = float>
struct outcome {
  member<Real> learned;
  stop_reason reason;
  kbcc::goal goal{};  // by which `solved` is judged
};

/// A recipe that conducts a whole search, by running others and choosing among them.
template <class Recipe, class Real>
concept search_recipe_for = requires(const Recipe way, search<Real> run) {
  { way.learn(run) } -> std::same_as<outcome<Real>>;
};

/// A row counts as learned when a class's output is within the trainers' usual threshold, and a
/// number within a hundredth of its standard deviation.
template <real Real>
goal exact_goal(const problem<Real>& task) {
  if (task.classifies()) return {.rule = victory::score_threshold};
  return {.rule = victory::score_threshold, .score_threshold = 0.01};
}

/// A few rows cannot show significance, but can show a fit that chance would not give.
template <real Real>
bool has_signal(const search<Real>& run, const trial<Real>& best) {
  constexpr double standard_errors = 2.5, beyond_chance = 0.3;
  return clearly_better(best, run.baseline(), standard_errors) ||
         best.error < beyond_chance * run.baseline().error;
}

/// For recipes that train the winner again: as many folds as it takes to hold out `enough` rows,
/// and 60 that do not have the commonest target, which are the ones that tell networks apart.
template <real Real>
trial<Real> hold_out_enough(search<Real>& run, std::size_t enough = 250) {
  constexpr std::size_t fewest_parts = 5, most_held = 20'000, enough_uncommon = 60;
  const std::size_t rows = run.task.data.rows();
  const std::size_t parts = std::max(fewest_parts, rows / most_held);
  const auto folds_for = [parts](std::size_t wanted, std::size_t among) {
    return std::clamp<std::size_t>((wanted * parts + among / 2) / std::max<std::size_t>(among, 1),
                                   1, parts);
  };
  const std::size_t uncommon = rows - detail::commonest_count(detail::strata(run.rows()));
  return run.hold_out(parts, run.task.validation ? 1
                                                 : std::max(folds_for(enough, rows),
                                                            folds_for(enough_uncommon, uncommon)));
}

/// The outcome of a search in which `best` won, and gave the member `learned`. The caller's
/// observer hears of its recruits now, since those of trials were no part of the model.
template <real Real>
outcome<Real> chosen(search<Real>& run, const trial<Real>& best, member<Real> learned) {
  const bool weak = run.baseline().error > 0 && !has_signal(run, best);
  if (weak && !run.interruption()) {
    run.summary.no_signal = true;
    run.summary.notes.push_back(remark(
        "No signal was found: held-out rows were not predicted clearly better than by their mean. "
        "If the table is free of noise, ask for exact learning."));
  }
  run.summary.stopped_untrained = weak && run.interruption() && !run.task.starts_trained &&
                                  std::ranges::none_of(learned.recruits, &recruit::is_source);
  fold<Real> all = run.whole();
  for (const recruit& each : learned.recruits) all.announce(learned.network, each);
  const stop_reason reason =
      all.room(learned) == 0 ? stop_reason::recruit_limit : stop_reason::no_improvement;
  return {std::move(learned), run.interruption().value_or(reason), exact_goal(run.task)};
}

}  // namespace kbcc
