#pragma once

// The default recipes: held-out rows choose the network, and then all rows train it.

#include <algorithm>
#include <optional>
#include <utility>

#include <kbcc/fit/detail/exact.hpp>
#include <kbcc/fit/detail/ladders.hpp>

namespace kbcc::detail {

/// A few rows cannot show significance, but can show a fit that chance would not give.
template <real Real>
bool has_signal(const trial<Real>& best, const trial<Real>& mean) {
  return clearly_better(best, mean, 2.5) || best.error < 0.3 * mean.error;
}

/// Takes the winning trial on to all the rows. A run that is cut short keeps the fold's network.
template <real Real>
outcome<Real> finish_search(session<Real>& run, const trial<Real>& best, const trial<Real>& mean) {
  if (mean.error > 0) run.summary.held_out_error = best.error / mean.error;
  const bool hurried = run.interruption().has_value();
  run.summary.no_signal = mean.error > 0 && !hurried && !has_signal(best, mean);
  if (run.summary.no_signal)
    run.summary.notes.emplace_back(
        "No signal was found: held-out rows were not predicted clearly better than by their mean. "
        "If the table is free of noise, ask for exact learning.");
  run.time_share = 1;
  lineage<Real> kept = best.folds.front();
  const std::size_t trials = run.summary.phases.size();
  if (best.finish && !run.interruption()) {
    lineage<Real> finished = best.finish(kept, run.rows);
    run.credit(finished, trials);
    const auto judged = [&](const lineage<Real>& grown) {
      return run.measure(grown.net, run.task.validation ? *run.task.validation : run.rows)
          .squared_error;
    };
    if (!(run.task.validation || run.interruption()) || judged(finished) < judged(kept))
      kept = std::move(finished);
  }
  run.summary.path = {kept.phases, run.task.validation ? 0 : trials};
  const stop_reason reason = hurried               ? stop_reason::time_limit
                             : run.room(kept) == 0 ? stop_reason::recruit_limit
                                                   : stop_reason::no_improvement;
  return {std::move(kept), run.interruption().value_or(reason), exact_goal(run.task)};
}

/// Where every search starts: the caller's model, or the answer that ignores the inputs.
template <real Real>
trial<Real> first_trial(session<Real>& run, const held_out<Real>& rows) {
  const auto constant = [](lineage<Real> grown, const rows_of<Real>& data) {
    return lineage<Real>{constant_answer(std::move(grown.net), data), std::move(grown.recruits)};
  };
  trial<Real> start = rows.starting_from(run.task.start);
  if (run.options.from) return start;
  start = rows.after(start, {}, constant);
  start.finish = constant;
  return start;
}

/// The best way to add hidden units: blocks, and for tables of few inputs sharper blocks and
/// single units too.
template <real Real>
trial<Real> best_with_units(session<Real>& run, const held_out<Real>& rows,
                            const trial<Real>& start, const trial<Real>& linear,
                            double mean_error) {
  trial<Real> best = linear;
  const auto consider = [&](trial<Real> rival, double standard_errors) {
    if (rival.finish && clearly_better(rival, best, standard_errors)) best = std::move(rival);
  };
  if (linear.error < 1e-8 * mean_error) return best;
  if (!run.options.pool.empty()) {
    consider(unit_ladder(run, rows, start, 8), 0.25);
    return best;
  }
  consider(block_ladder(run, rows, linear), 0.25);

  const std::size_t inputs = run.task.start.inputs();
  if (inputs <= 4 && best.error > 0.1 * mean_error) consider(intricate_trial(run, rows, start), 1);
  const std::size_t work = run.task.data.targets.size();
  const bool small = work <= 500;
  const bool unexplained = work <= 20'000 && best.error > 0.75 * mean_error;
  if (inputs <= 16 && (small || unexplained)) {
    const std::size_t patience = small ? (inputs <= 3 ? 10 : 4) : 2;
    // Sines extrapolate badly, so they must win by a wide margin.
    trial<Real> units = unit_ladder(run, rows, start, patience);
    if (units.error < 0.7 * best.error) consider(std::move(units), 1);
  }
  return best;
}

/// Hidden units are kept only where there is a signal for them to have found.
template <real Real>
trial<Real> best_growth(session<Real>& run, const held_out<Real>& rows, const trial<Real>& start,
                        const trial<Real>& mean) {
  trial<Real> linear = output_ladder(run, rows, start);
  trial<Real> best = best_with_units(run, rows, start, linear, mean.error);
  if (!has_signal(best, mean)) best = std::move(linear);
  if (best.error < start.error) return best;
  return start;
}

template <real Real>
outcome<Real> search_cascade(session<Real>& run) {
  const held_out<Real> rows(run);
  const trial<Real> mean = rows.mean_answer();
  const trial<Real> best = best_growth(run, rows, first_trial(run, rows), mean);
  const bool linear_signal = has_signal(best, mean) && best.folds.front().recruits.empty();
  if (best.error > 0.75 * mean.error && !linear_signal)
    if (std::optional<outcome<Real>> exact = exact_if_structured(run)) return std::move(*exact);
  return finish_search(run, best, mean);
}

template <real Real>
lineage<Real> default_layers(session<Real>& run) {
  return {starting_network<Real>(run, {64, 64}, unit::smooth_relu{}, std::nullopt)};
}

/// Back-propagation of a given size; held-out rows choose what restrains it.
template <real Real>
outcome<Real> search_backprop(session<Real>& run) {
  const held_out<Real> rows(run);
  const trial<Real> mean = rows.mean_answer();
  const trial<Real> start = rows.starting_from(default_layers(run).net);
  trial<Real> best = restraint_ladder(run, rows, start);
  if (run.options.from && (clearly_better(start, best, 2) || 4 * start.error < best.error)) {
    run.summary.notes.emplace_back(
        "Training harmed held-out rows, so the model to start from was kept as it was.");
    return finish_search(run, start, mean);
  }
  best.finish = [&run, held = best.held](lineage<Real> grown, const rows_of<Real>& data) {
    return settle(run, std::move(grown), data, held, 3);
  };
  return finish_search(run, best, mean);
}

template <real Real>
outcome<Real> backprop_for_epochs(session<Real>& run) {
  const network<Real> start = default_layers(run).net;
  auto settings = settling(run, start, run.task.data.rows(), {}, 1);
  settings.max_epochs = *run.options.epochs;
  any_backprop_trainer<Real> trainer(start, run.rows, settings);
  const stop_reason reason = trainer.train(run.watcher()).reason;
  return {{trainer.network()}, run.interruption().value_or(reason), exact_goal(run.task)};
}

/// A layered network can be stuck for good, so every other round starts afresh.
template <real Real>
outcome<Real> exact_backprop(session<Real>& run, const dataset<Real>& rows) {
  lineage<Real> grown = default_layers(run);
  const stop_reason reason =
      settle_until_solved(run, grown, rows, [&](lineage<Real>& now, std::size_t round) {
        if (round == 2 || round == 4) now = default_layers(run);
        return true;
      });
  return {std::move(grown), reason};
}

}  // namespace kbcc::detail
