#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <kbcc/analysis/evaluate.hpp>
#include <kbcc/data/folds.hpp>
#include <kbcc/fit/fit.hpp>

namespace kbcc {

struct cross_validation {
  evaluation pooled{};  // every row, as predicted by the model that had not seen it
  std::vector<evaluation> folds{};
  std::vector<fit_summary> summaries{};
};

/// Runs the whole of `fit`, its scaling and its choice of size too, once for each stratified fold.
template <real Real = float>
cross_validation cross_validate(const table& rows, std::size_t folds = 5,
                                fit_options<Real> options = {}) {
  options.validate();
  const detail::problem<Real> whole = detail::make_problem(rows, options);
  if (folds < 2 || folds > whole.data.rows())
    detail::fail("folds must be from 2 to the ", whole.data.rows(), " rows, got ", folds);
  options.task = whole.how.task();
  options.execution = options.execution.started();
  const std::vector<double> weights = options.weights;
  const std::vector<std::size_t> fold_of = detail::assign_folds(
      detail::strata<Real>(whole.data, whole.classifies()), folds, options.seed);

  cross_validation result;
  detail::evaluator pooled(whole.how);
  for (std::size_t f = 0; f < folds; ++f) {
    auto [training, held] = detail::split_fold(fold_of, f);
    for (auto* part : {&training, &held})
      for (std::size_t& row : *part) row = whole.table_rows[row];
    options.weights.clear();
    if (!weights.empty())
      for (const std::size_t row : training) options.weights.push_back(weights[row]);
    const fitted<Real> trained = fit<Real>(rows.select(training), options);
    const table unseen = rows.select(held);
    pooled.add(trained, unseen);
    detail::evaluator alone(trained.encoding());  // a fold may hold only classes that it lacks
    alone.add(trained, unseen);
    result.folds.push_back(alone.result());
    result.summaries.push_back(trained.summary());
  }
  result.pooled = pooled.result();
  return result;
}

template <real Real = float, number_matrix X, targets Y>
cross_validation cross_validate(const X& x, const Y& y, std::size_t folds = 5,
                                const fit_options<Real>& options = {}) {
  return cross_validate<Real>(detail::borrowed_table(x, y), folds, options);
}

}  // namespace kbcc
