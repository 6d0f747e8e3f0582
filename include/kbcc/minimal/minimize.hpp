#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include <kbcc/fit/fit.hpp>
#include <kbcc/minimal/minimized.hpp>
#include <kbcc/minimal/recipe/shrink.hpp>
#include <kbcc/minimal/recipe/shrink_exactly.hpp>

namespace kbcc {
namespace detail {

/// A bare network's sigmoid outputs stand for classes if every target is at an end of their range.
template <real Real>
goal goal_to_keep(const problem<Real>& task) {
  const function<Real>& output = task.start.output_block().function();
  const logistic_form range = output.range();
  const auto at_an_end = [&](Real t) { return t == range.low || t == range.high; };
  if (task.data.classes == 0 && output.gives_probabilities() &&
      std::ranges::all_of(task.data.targets.storage(), at_an_end))
    return {.rule = victory::score_threshold};
  return exact_goal(task);
}

template <real Real>
std::string verdict(const shrinkage<Real>& found, bool tried_all) {
  const path_point<Real>& original = found.path.front();
  const path_point<Real>& chosen = found.path[found.chosen];
  const std::string before = count_of(original.hidden_units(), "hidden unit");
  if (!found.unchanged())
    return concat("Shrank from ", before, " to ", chosen.hidden_units(), ", and from ",
                  original.weights(), " weights to ", chosen.weights(),
                  chosen.keeps_goal ? "." : "; that size does not keep the goal.");
  if (!found.error_limit && !chosen.keeps_goal)
    return concat("No network of ", before, " solved every row, so nothing was removed.");
  return concat(tried_all ? "Nothing could go" : "Nothing was removed", ": the network of ", before,
                " is returned unchanged.");
}

}  // namespace detail

/// The smallest model that keeps the goal, from a new network or from `options.from`.
template <real Real = float>
minimized<Real> minimize(const table& rows, const minimize_options<Real>& options = {}) {
  options.validate();
  const fit_options<Real> training = options.for_training();
  search<Real> run(rows, training);
  const encoding& how = run.task.how;
  if (options.from && !run.task.starts_trained)
    detail::fail("the model to shrink does not predict this table's targets, or all its classes");
  if (!run.task.lookups.empty()) {
    // Shrinking leaves the vectors of categories as they are, so they are learned first.
    minimize_options<Real> rest = options;
    fit_options<Real> first = training;
    if (first.max_seconds) rest.max_seconds = *first.max_seconds /= 2;
    rest.from = fit<Real>(rows, first);
    rest.hidden.clear();
    rest.unit.reset();
    return minimize<Real>(rows, rest);
  }

  const goal wanted = detail::goal_to_keep(run.task);
  // Classes that alternate between neighbours, as parity's do, leave nothing to hold rows out for.
  const bool exactly = recipe::exact::is_called_for(run) ||
                       recipe::structure_test{}.agreement(run, 0).value_or(0) < 0;
  descent<Real> way_down = exactly ? recipe::shrink_exactly{}.find(run, options, wanted)
                                   : recipe::shrink{}.find(run, options);
  shrinkage<Real> found{.error_limit = way_down.error_limit};
  for (auto& [units, point] : way_down.points) {
    if (units == way_down.chosen) found.chosen = found.path.size();
    const model<Real> made(std::move(point.net), how);
    found.path.push_back({found.error_limit ? made.with_held_out_error(point.error) : made,
                          point.error, point.keeps_goal});
  }
  for (const std::size_t column : way_down.unused)
    found.unused_inputs.push_back(how.inputs[column].name);

  fit_summary& summary = run.summary;
  const path_point<Real>& chosen = found.path[found.chosen];
  if (options.from && found.path.front().model.network() != options.from->network())
    summary.notes.push_back(
        remark("The model did not solve every row, so it was first trained on."));
  summary.notes.push_back(remark(detail::verdict(found, !options.size && !run.interruption())));
  summary.held_out_error = chosen.model.held_out_error();
  summary.stopped_untrained = run.interruption() && !options.from &&
                              (found.error_limit ? chosen.error >= 1 : !chosen.keeps_goal);
  member<Real> learned{chosen.model.network()};
  for (const block<Real>& each : learned.network.hidden_blocks())
    if (each.function()->kind() == function_kind::source)
      learned.recruits.push_back({std::string(each.function()->name()), true, each.outputs()});
  return {std::move(found), run.conclude(way_down.reason, learned, wanted)};
}

/// `y` is one or more columns of numbers, or a label for each row.
template <real Real = float, number_matrix X, targets Y>
minimized<Real> minimize(const X& x, const Y& y, const minimize_options<Real>& options = {}) {
  return minimize<Real>(detail::borrowed_table(x, y), options);
}

}  // namespace kbcc
