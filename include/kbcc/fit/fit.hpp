#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include <kbcc/analysis/lesion.hpp>
#include <kbcc/fit/recipe/layered.hpp>
#include <kbcc/fit/recipe/paper.hpp>
#include <kbcc/fit/recipe/table.hpp>
#include <kbcc/fit/recipe/transfer.hpp>

namespace kbcc {
namespace recipe {

/// The recipe that the options ask for.
struct by_options {
  template <real Real>
  outcome<Real> learn(search<Real>& run) const {
    const fit_options<Real>& options = run.options;
    if (options.paper) return paper{}.learn(run);
    if (options.method == method::backprop)
      return !options.epochs && exact::is_called_for(run) ? exact{}.learn(run)
                                                          : layered{}.learn(run);
    if (options.exact) return exact{}.learn(run);
    const table usual = table::of(options.effort);
    return options.from || !options.sources.empty() ? transfer{usual}.learn(run) : usual.learn(run);
  }
};

}  // namespace recipe

namespace detail {

template <real Real>
void prune(search<Real>& run, outcome<Real>& result) {
  network<Real>& net = result.learned.network;
  const std::size_t before = net.hidden_units();
  dataset<Real> rows = run.task.data;
  rows.inputs = inputs_for(run.task, result.learned, rows);
  const auto stop = [&run] { return run.interruption().has_value(); };
  if (!stop()) net = lesion_test(net, rows, {result.goal, true, run.where(), stop}).network;
  result.reason = run.interruption().value_or(result.reason);
  run.summary.notes.push_back(remark(
      concat("The lesion test left ", net.hidden_units(), " of the ", before, " hidden units.")));
}

/// Sources that competed in a pool are told apart by what they run, since names may be alike.
template <real Real>
void report_pooled_sources(search<Real>& run, const network<Real>& net) {
  for (const knowledge<Real>& each : run.options.sources) {
    const auto runs_it = [&](const block<Real>& part) {
      return &*part.function() == &*each.function;
    };
    run.summary.sources.push_back(
        {std::string(each.function->name()), std::ranges::any_of(net.blocks(), runs_it)});
  }
}

template <real Real>
fitted<Real> finish_fit(search<Real>& run, outcome<Real> result) {
  if (run.interruption() && !run.summary.held_out_error && !run.task.starts_trained) {
    const auto error = [&](const member<Real>& each) {
      return error_of(run.task, each, {}, run.where()).squared_error;
    };
    run.summary.stopped_untrained =
        error(result.learned) >= error({constant_answer(run.task, run.rows()), run.task.lookups});
  }
  if (run.options.prune) prune(run, result);
  if (run.summary.sources.empty()) report_pooled_sources(run, result.learned.network);
  fit_summary summary = run.conclude(result.reason, result.learned, result.goal);
  const model<Real> made = model_of(std::move(result.learned), std::move(run.task.how));
  return {made.with_held_out_error(run.options.loss ? std::nullopt : summary.held_out_error),
          std::move(summary)};
}

}  // namespace detail

/// A model of a table's targets, learned by a recipe. One that says only how to train a member runs
/// on each fold, and the model is the members' average.
template <real Real = float, class Recipe>
  requires recipe_for<Recipe, Real> || search_recipe_for<Recipe, Real>
fitted<Real> fit(const table& rows, const Recipe& way, const fit_options<Real>& options = {}) {
  options.validate();
  search<Real> run(rows, options);
  if constexpr (search_recipe_for<Recipe, Real>)
    return detail::finish_fit(run, way.learn(run));
  else
    return detail::finish_fit(run, recipe::table::of(options.effort).folds.learn(run, way));
}

/// A model of a table's targets, of a size that it chooses itself.
template <real Real = float>
fitted<Real> fit(const table& rows, const fit_options<Real>& options) {
  return fit<Real>(rows, recipe::by_options{}, options);
}

/// `y` is one or more columns of numbers, or a label for each row.
template <real Real = float, number_matrix X, targets Y>
fitted<Real> fit(const X& x, const Y& y, const fit_options<Real>& options) {
  return fit<Real>(detail::borrowed_table(x, y), options);
}

/// Without options, only the default recipe is compiled.
template <real Real = float>
fitted<Real> fit(const table& rows) {
  return fit<Real>(rows, recipe::table{});
}

template <real Real = float, number_matrix X, targets Y>
fitted<Real> fit(const X& x, const Y& y) {
  return fit<Real>(detail::borrowed_table(x, y));
}

}  // namespace kbcc
