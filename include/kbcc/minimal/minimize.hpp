#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include <kbcc/minimal/detail/held_out_search.hpp>
#include <kbcc/minimal/detail/solved_search.hpp>
#include <kbcc/minimal/minimized.hpp>

namespace kbcc {
namespace detail {

/// A bare network's sigmoid outputs stand for classes if every target is at an end of their range.
template <real Real>
goal goal_to_keep(const problem<Real>& task) {
  const function<Real>& output = task.start.output_block().function();
  const logistic_form range = output.range();
  const auto at_an_end = [&](Real t) { return t == range.low || t == range.high; };
  if (output.gives_probabilities() && std::ranges::all_of(task.data.targets.storage(), at_an_end))
    return {.rule = victory::score_threshold};
  return exact_goal(task);
}

template <real Real>
descent<Real> shrink(session<Real>& run, const table& rows, const minimize_options<Real>& options) {
  if (!choose_exact(run))
    return held_out_search<Real>(run, options).find(was_trained_on(rows, run));

  descent<Real> found;
  const auto search = [&](const dataset<Real>& distinct) {
    found = solved_search<Real>(run, options, distinct, goal_to_keep(run.task)).find();
    const auto& chosen = found.points.at(found.chosen);
    return outcome<Real>{{chosen.net},
                         chosen.keeps_goal ? stop_reason::solved : stop_reason::epoch_limit};
  };
  const stop_reason reason = learn_exactly(run, rows, search).reason;
  found.reason = run.interruption().value_or(reason);
  return found;
}

template <real Real>
std::string verdict(const shrinkage<Real>& found, bool picked) {
  const path_point<Real>& original = found.path.front();
  const path_point<Real>& chosen = found.path[found.chosen];
  const std::string before = count_of(original.hidden_units(), "hidden unit");
  if (!found.unchanged())
    return concat("Shrank from ", before, " to ", chosen.hidden_units(), ", and from ",
                  original.weights(), " weights to ", chosen.weights(),
                  chosen.keeps_goal ? "." : "; that size does not keep the goal.");
  if (!found.error_limit && !chosen.keeps_goal)
    return concat("No network of ", before, " solved every row, so nothing was removed.");
  return concat(picked ? "Nothing was removed" : "Nothing could go", ": the network of ", before,
                " is returned unchanged.");
}

}  // namespace detail

/// The smallest model that keeps the goal, from a new network or from `options.from`.
template <real Real = float>
minimized<Real> minimize(const table& rows, const minimize_options<Real>& options = {}) {
  options.validate();
  const fit_options<Real> training = options.for_training();
  detail::session<Real> run(rows, training, detail::make_problem<Real>);
  const encoding& how = run.task.how;
  if (options.from && !detail::same_outputs(how, options.from->encoding()))
    detail::fail("the model to shrink does not predict this table's targets, or all its classes");
  detail::descent<Real> descent = detail::shrink(run, rows, options);

  shrinkage<Real> found{.error_limit = descent.error_limit};
  for (auto& [units, point] : descent.points) {
    if (units == descent.chosen) found.chosen = found.path.size();
    found.path.push_back({{std::move(point.net), how}, point.error, point.keeps_goal});
  }
  for (const std::size_t column : descent.unused)
    found.unused_inputs.push_back(how.inputs[column].name);

  fit_summary& summary = run.summary;
  const path_point<Real>& chosen = found.path[found.chosen];
  if (options.from && found.path.front().model.network() != options.from->network())
    summary.notes.emplace_back("The model did not solve every row, so it was first trained on.");
  summary.notes.push_back(detail::verdict(found, options.size.has_value()));
  summary.reason = descent.reason;
  summary.error = run.measure(chosen.model.network(), run.rows, detail::goal_to_keep(run.task));
  if (found.error_limit) summary.held_out_error = chosen.error;
  for (const block<Real>& each : chosen.model.network().hidden_blocks())
    if (each.function()->kind() == function_kind::source)
      summary.recruits.push_back({std::string(each.function()->name()), true, each.outputs()});
  summary.seconds = run.clock.seconds();
  return {std::move(found), std::move(summary)};
}

/// `y` is one or more columns of numbers, or a label for each row.
template <real Real = float, number_matrix X, targets Y>
minimized<Real> minimize(const X& x, const Y& y, const minimize_options<Real>& options = {}) {
  return minimize<Real>(detail::borrowed_table(x, y), options);
}

}  // namespace kbcc
