#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <kbcc/fit/problem.hpp>

namespace kbcc {

/// The weighted mean of what each output should be.
template <real Real>
std::vector<double> mean_targets(const dataset_view<Real>& rows) {
  std::vector<double> sums(rows.outputs()), totals(rows.outputs());
  const bool classes = rows.whole().classes > 0;
  double total = 0;
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    const double weight = rows.weight(r);
    total += weight;
    if (classes) sums[static_cast<std::size_t>(rows.targets(r)[0])] += weight;
    for (std::size_t o = 0; o < sums.size() && !classes; ++o) {
      if (rows.targets(r)[o] == no_target<Real>) continue;
      sums[o] += weight * rows.targets(r)[o];
      totals[o] += weight;
    }
  }
  for (std::size_t o = 0; o < sums.size(); ++o)
    if (const double among = classes ? total : totals[o]; among > 0) sums[o] /= among;
  return sums;
}

/// A network without hidden units whose weights are 0, and which answers the rows' mean.
template <real Real>
network<Real> constant_answer(const problem<Real>& task, const dataset_view<Real>& rows) {
  const function<Real>& unit = task.start.output_block().function();
  const logistic_form range = unit.range();
  const std::vector<double> mean = mean_targets(rows);
  const double least = 0.1 / static_cast<double>(rows.rows());  // for a class that has no row
  block<Real> output(unit, {0, task.start.inputs()}, mean.size());
  for (std::size_t o = 0; o < mean.size(); ++o) {
    const double p = std::clamp((mean[o] - range.low) / (range.high - range.low), least, 1 - least);
    double offset = mean[o];
    if (unit->kind() == function_kind::softmax) offset = std::log(p);
    if (unit->form()) offset = std::log(p / (1 - p)) / range.gain;
    output.offset(o) = static_cast<Real>(offset);
  }
  network<Real> net(task.start.inputs());
  net.add(std::move(output));
  return net;
}

}  // namespace kbcc
