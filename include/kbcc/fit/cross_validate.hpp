#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <kbcc/analysis/evaluate.hpp>
#include <kbcc/data/folds.hpp>
#include <kbcc/fit/fit.hpp>

namespace kbcc {

struct cross_validation {
  evaluation pooled{};  // every row of `folds`, as predicted by the model that had not seen it
  std::vector<evaluation> folds{};
  std::vector<fit_summary> summaries{};
  bool complete = true;  // false if it was stopped before every fold had a model
};

/// Runs the whole of `fit`, its scaling and its choice of size too, once for each stratified fold.
/// `max_seconds` is for all of them together.
template <real Real = float>
cross_validation cross_validate(const table& rows, std::size_t folds = 5,
                                fit_options<Real> options = {}) {
  const detail::stopwatch clock;
  options.validate();
  const problem<Real> whole = detail::make_problem(rows, options);
  if (folds < 2 || folds > whole.data.rows())
    detail::fail("folds must be from 2 to the ", whole.data.rows(), " rows, got ", folds);
  options.task = whole.how.task();
  options.execution = options.execution.started();
  const std::vector<double> weights = options.weights;
  const std::optional<double> budget = options.max_seconds;
  const std::vector<std::size_t> fold_of =
      detail::assign_folds(detail::strata<Real>(whole.data), whole.groups, folds, options.seed);
  folds = std::ranges::max(fold_of) + 1;

  cross_validation result;
  detail::evaluator pooled(whole.how);
  for (std::size_t f = 0; f < folds && result.complete; ++f) {
    if (budget) options.max_seconds = (*budget - clock.seconds()) / static_cast<double>(folds - f);
    result.complete = !budget || options.max_seconds > 0;
    if (!result.complete) break;
    auto [training, held] = detail::split_fold(fold_of, f);
    for (auto* part : {&training, &held})
      for (std::size_t& row : *part) row = whole.table_rows[row];
    options.weights.clear();
    if (!weights.empty())
      for (const std::size_t row : training) options.weights.push_back(weights[row]);
    const fitted<Real> trained = fit<Real>(rows.select(training), options);
    result.complete =
        trained.summary().reason != stop_reason::cancelled && !trained.summary().stopped_untrained;
    if (!result.complete) break;
    const table unseen = rows.select(held);
    pooled.add(trained, unseen);
    result.folds.push_back(evaluate(trained, unseen));
    result.summaries.push_back(trained.summary());
  }
  if (!result.folds.empty()) result.pooled = pooled.result();
  return result;
}

template <real Real = float, number_matrix X, targets Y>
cross_validation cross_validate(const X& x, const Y& y, std::size_t folds = 5,
                                const fit_options<Real>& options = {}) {
  return cross_validate<Real>(detail::borrowed_table(x, y), folds, options);
}

}  // namespace kbcc
