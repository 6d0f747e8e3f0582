#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/analysis/lesion.hpp>
#include <kbcc/fit/detail/search.hpp>
#include <kbcc/fit/detail/transfer.hpp>
#include <kbcc/fit/fitted.hpp>
#include <kbcc/fit/options.hpp>

namespace kbcc {
namespace detail {

/// Learns every row where that is asked for or all that can be done, and otherwise searches.
template <real Real>
outcome<Real> exact_or_search(session<Real>& run, const table& rows,
                              outcome<Real> (*exact)(session<Real>&, const dataset<Real>&),
                              outcome<Real> (*search)(session<Real>&)) {
  if (!choose_exact(run)) return search(run);
  return learn_exactly(run, rows,
                       [&](const dataset<Real>& distinct) { return exact(run, distinct); });
}

template <real Real>
void prune(session<Real>& run, outcome<Real>& learned) {
  network<Real>& net = learned.best.net;
  const std::size_t before = net.hidden_units();
  net = lesion_test(net, run.task.data, {learned.goal, true, run.where()}).network;
  run.summary.notes.push_back(
      concat("The lesion test left ", net.hidden_units(), " of the ", before, " hidden units."));
}

template <real Real>
outcome<Real> default_recipe(session<Real>& run, const table& rows) {
  return exact_or_search(run, rows, exact_cascade<Real>, search_cascade<Real>);
}

template <real Real>
outcome<Real> chosen_cascade(session<Real>& run, const table& rows) {
  const fit_options<Real>& options = run.options;
  if (!options.paper && !options.exact && can_weigh_knowledge(run)) {
    std::optional<outcome<Real>> informed = search_with_knowledge(run);
    return informed ? std::move(*informed) : default_recipe(run, rows);
  }
  for (const knowledge<Real>& each : options.sources)
    run.pooled_sources.push_back(source_candidate(each.function, each.copies,
                                                  options.direct || !options.paper, run.task.how));
  outcome<Real> learned = options.paper ? paper_cascade(run) : default_recipe(run, rows);
  for (const knowledge<Real>& each : options.sources) {
    source_report& report = run.summary.sources.emplace_back();
    report.name = each.function->name();
    for (const recruit& added : learned.best.recruits)
      report.recruited |= added.is_source && added.name == report.name;
  }
  return learned;
}

template <real Real>
outcome<Real> chosen_recipe(session<Real>& run, const table& rows) {
  const fit_options<Real>& options = run.options;
  if (options.method == method::cascade) return chosen_cascade(run, rows);
  outcome<Real> learned =
      options.paper    ? paper_backprop(run)
      : options.epochs ? backprop_for_epochs(run)
                       : exact_or_search(run, rows, exact_backprop<Real>, search_backprop<Real>);
  if (options.prune) prune(run, learned);
  return learned;
}

template <real Real>
fitted<Real> fit_by(problem_maker<Real> make, outcome<Real> (*recipe)(session<Real>&, const table&),
                    const table& rows, const fit_options<Real>& options) {
  session<Real> run(rows, options, make);
  outcome<Real> learned = recipe(run, rows);
  fit_summary& summary = run.summary;
  summary.error = run.measure(learned.best.net, run.rows, learned.goal);
  summary.reason = learned.reason;
  summary.recruits = std::move(learned.best.recruits);
  summary.seconds = run.clock.seconds();
  return {{std::move(learned.best.net), std::move(run.task.how)}, std::move(summary)};
}

}  // namespace detail

/// A model of a table's targets, of a size that it chooses itself.
template <real Real = float>
fitted<Real> fit(const table& rows, const fit_options<Real>& options) {
  options.validate();
  return detail::fit_by<Real>(detail::make_problem, detail::chosen_recipe, rows, options);
}

/// `y` is one or more columns of numbers, or a label for each row.
template <real Real = float, number_matrix X, targets Y>
fitted<Real> fit(const X& x, const Y& y, const fit_options<Real>& options) {
  return fit<Real>(detail::borrowed_table(x, y), options);
}

/// Without options, only the default recipe is compiled.
template <real Real = float>
fitted<Real> fit(const table& rows) {
  return detail::fit_by<Real>(detail::make_problem, detail::default_recipe, rows, {});
}

template <real Real = float, number_matrix X, targets Y>
fitted<Real> fit(const X& x, const Y& y) {
  return fit<Real>(detail::borrowed_table(x, y));
}

}  // namespace kbcc
