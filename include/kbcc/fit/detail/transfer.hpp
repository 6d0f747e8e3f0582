#pragma once

// The default recipe where something is already known. Sources get their turn first, since output
// weights alone can fit a few rows and leave nothing for a source to explain.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <kbcc/fit/detail/adaptation.hpp>
#include <kbcc/fit/detail/search.hpp>

namespace kbcc::detail {

/// `before` with a source added, if there is one, and adapted. A map of few measurements can be
/// learned from few rows, while many measurements tell classes apart by themselves; that decides
/// the stance unless held-out rows clearly favour the other.
template <real Real>
trial<Real> adapted(session<Real>& run, const held_out<Real>& rows, const trial<Real>& before,
                    const std::type_identity_t<offer<Real>>* offered) {
  trial<Real> best;
  const auto is_number = [](const input_column& column) { return column.categories.empty(); };
  const bool few_inputs = std::ranges::count_if(run.task.how.inputs, is_number) <= 16;
  for (const stance& taken : {few_inputs ? trusting : doubting, few_inputs ? doubting : trusting}) {
    const auto move = [&run, offered, taken](lineage<Real> grown, const rows_of<Real>& data) {
      if (offered) grown = install_source(run, std::move(grown), data, *offered, taken.belief);
      return adapt(run, std::move(grown), data, taken, offered && offered->map_trains);
    };
    trial<Real> next = rows.after(before, {}, move);
    // An anchor holds weights where they start, so the last fit starts again from the beginning.
    next.finish = [move, earlier = before.finish, origin = before.folds.front()](
                      const lineage<Real>& /*fold*/, const rows_of<Real>& data) {
      return move(earlier ? earlier(origin, data) : origin, data);
    };
    if (best.folds.empty() || clearly_better(next, best, 2)) best = std::move(next);
  }
  return best;
}

/// A source after a look that trains nothing inside or before it.
template <real Real>
struct screened {
  std::size_t index;
  offer<Real> offered;
  bool proven = false;  // its own answers, as they stand, beat chance on held-out rows
  double error = 0;
};

template <real Real>
screened<Real> screen(session<Real>& run, const held_out<Real>& rows, const trial<Real>& start,
                      std::size_t index) {
  screened<Real> result{index, {run.options.sources[index].function, run.task, run.summary.notes}};
  const auto as_it_stands = [&](const offer<Real>& offered) {
    return rows.after(start, {}, [&](lineage<Real> grown, const rows_of<Real>& data) {
      return install_source(run, std::move(grown), data, offered, 1);
    });
  };
  trial<Real> best = as_it_stands(result.offered);
  if (result.offered.map_trains) {
    offer<Real> shifted = result.offered.recentred();
    if (trial<Real> other = as_it_stands(shifted); !clearly_better(best, other, 1)) {
      best = std::move(other);
      result.offered = std::move(shifted);
    }
  }
  result.proven = clearly_better(best, start, 2) && best.error < 0.95 * start.error;
  if (!result.proven) {
    // Its values may still be of use under other labels.
    best = rows.after(best, {}, [&](lineage<Real> grown, const rows_of<Real>& data) {
      return refit_outputs(run, std::move(grown), data, 1, 15);
    });
  }
  result.error = best.error;
  return result;
}

/// Tries the most promising few in turn, and returns the trial with those that earned a place.
/// A few held-out rows cannot tell two good networks apart, so a proven source stays unless it
/// clearly harms; any other must clearly help.
template <real Real>
trial<Real> recruit_sources(session<Real>& run, const held_out<Real>& rows,
                            const trial<Real>& start, trial<Real> rival,
                            const std::vector<screened<Real>>& ranked) {
  trial<Real> current = start;
  std::size_t misses = 0;
  for (const screened<Real>& each : ranked) {
    if (misses == 2 || run.interruption()) break;
    if (run.room(current.folds.front()) < each.offered.fed.outputs()) continue;
    trial<Real> with = adapted(run, rows, current, &each.offered);
    const bool first = current.folds.front().recruits.empty();
    const bool helps = clearly_better(with, rival, with.error < 0.8 * rival.error ? 2.5 : 4);
    if (rival.error > 0) run.summary.sources[each.index].gain = 1 - with.error / rival.error;
    if (helps || (first && each.proven && !clearly_better(rival, with, 3))) {
      run.summary.sources[each.index].recruited = true;
      rival = current = std::move(with);
    } else {
      ++misses;
    }
  }
  return current;
}

/// Whether a search can weigh what is known. Three rows can show that a source is right, while a
/// model to start from learns a few rows with next to no change.
template <real Real>
bool can_weigh_knowledge(const session<Real>& run) {
  if (run.options.sources.empty() && !run.options.from) return false;
  const std::size_t fewest = run.options.sources.empty() ? 5 : 3;
  return run.task.validation || (run.task.data.rows() >= fewest && !is_truth_table(run.task));
}

/// Gives nothing where no source helps and the rows are too few for a search without one.
template <real Real>
std::optional<outcome<Real>> search_with_knowledge(session<Real>& run) {
  const held_out<Real> rows(run);
  const trial<Real> mean = rows.mean_answer();
  const trial<Real> start = first_trial(run, rows);

  std::vector<screened<Real>> ranked;
  for (const knowledge<Real>& each : run.options.sources) {
    run.summary.sources.push_back({std::string(each.function->name())});
    ranked.push_back(screen(run, rows, start, ranked.size()));
  }
  std::ranges::sort(ranked, {}, [](const screened<Real>& each) {
    return std::tuple(!each.proven, each.error, each.index);
  });

  // The same training with no source, so that a source is credited only with what it adds.
  const trial<Real> control = adapted(run, rows, start, nullptr);
  trial<Real> informed = recruit_sources(run, rows, start, control, ranked);
  const bool recruited = !informed.folds.front().recruits.empty();
  if (!recruited) informed = control;
  if (recruited) {
    trial<Real> grown = best_with_units(run, rows, informed, informed, mean.error);
    // The best of a dozen trials looks better than it is.
    if (clearly_better(grown, informed, 3)) informed = std::move(grown);
  }

  const trial<Real> alone = best_growth(run, rows, start, mean);
  // Even a useless source beats the control if its values serve as random hidden units.
  const bool proven = std::ranges::any_of(ranked, [&](const screened<Real>& each) {
    return each.proven && run.summary.sources[each.index].recruited;
  });
  const bool keep = proven      ? !clearly_better(alone, informed, 3)
                    : recruited ? clearly_better(informed, alone, 1.5)
                                : run.options.from && !clearly_better(alone, informed, 1);
  for (source_report& each : run.summary.sources) each.recruited = each.recruited && keep;
  if (!keep && !run.options.from && calls_for_exact(run.task)) {
    run.time_share = 1;
    return std::nullopt;
  }
  outcome<Real> result = finish_search(run, keep ? informed : alone, mean);
  for (const recruit& each : result.best.recruits)
    if (each.is_source) run.announce(result.best.net, each, 0);
  return result;
}

}  // namespace kbcc::detail
