#pragma once

#include <string>
#include <utility>
#include <vector>

#include <kbcc/analysis/lesion.hpp>
#include <kbcc/fit/detail/search.hpp>
#include <kbcc/fit/fitted.hpp>
#include <kbcc/fit/options.hpp>

namespace kbcc {
namespace detail {

template <real Real>
outcome<Real> follow_recipe(session<Real>& run, const table& rows) {
  const fit_options<Real>& options = run.options;
  const bool grows = options.method == method::cascade;
  if (options.paper) return grows ? paper_cascade(run) : paper_backprop(run);
  if (options.epochs) return backprop_for_epochs(run);
  if (!options.exact) {
    if (!calls_for_exact(run.task)) return grows ? search_cascade(run) : search_backprop(run);
    run.summary.notes.emplace_back(
        "The table is too small to hold rows out, so every row was learned.");
  }
  return learn_exactly(run, rows, [&](const dataset<Real>& distinct) {
    return grows ? exact_cascade(run, distinct) : exact_backprop(run, distinct);
  });
}

template <real Real>
void prune(session<Real>& run, outcome<Real>& learned) {
  network<Real>& net = learned.best.net;
  const std::size_t before = net.hidden_units();
  net = lesion_test(net, run.task.data, {learned.goal, true, run.where()}).network;
  run.summary.notes.push_back(
      concat("The lesion test left ", net.hidden_units(), " of the ", before, " hidden units."));
}

}  // namespace detail

/// A model of a table's targets, of a size that it chooses itself.
template <real Real = float>
fitted<Real> fit(const table& rows, const fit_options<Real>& options = {}) {
  options.validate();
  detail::session<Real> run(rows, options);
  detail::outcome<Real> learned = detail::follow_recipe(run, rows);
  if (options.prune) detail::prune(run, learned);
  fit_summary& summary = run.summary;
  summary.error = run.measure(learned.best.net, run.task.data, learned.goal);
  summary.reason = learned.reason;
  summary.recruits = std::move(learned.best.recruits);
  summary.seconds = run.clock.seconds();
  return {{std::move(learned.best.net), std::move(run.task.how)}, std::move(summary)};
}

/// `y` is one or more columns of numbers, or a label for each row.
template <real Real = float, expression X, targets Y>
fitted<Real> fit(const X& x, const Y& y, const fit_options<Real>& options = {}) {
  return fit<Real>(make_table(x, y), options);
}

}  // namespace kbcc
