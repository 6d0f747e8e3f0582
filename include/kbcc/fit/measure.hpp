#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include <kbcc/fit/member.hpp>
#include <kbcc/fit/problem.hpp>
#include <kbcc/training/network_error.hpp>

namespace kbcc {

/// Runs on a large table are a few epochs long, which do not repay a copy of it.
template <real Real>
dataset_view<Real> lent_if_large(const dataset<Real>& data) {
  constexpr std::size_t large_bytes = std::size_t{8} << 20;
  return {data, data.inputs.size() * sizeof(Real) > large_bytes};
}

/// Measures, on some rows, any networks that have the task's inputs and outputs.
template <real Real>
detail::network_error<Real> judge_of(const problem<Real>& task, const detail::rows_of<Real>& rows,
                                     const goal& wanted, const execution& where) {
  detail::network_error<Real> judge({task.loss, task.start.output_block().function(), wanted, 0},
                                    where, {task.lookups});
  judge.set_data(task.start, rows);
  return judge;
}

/// The inputs that a member's network gets for some of the task's rows, with its own vectors looked
/// up. An average's vectors are wider than the task's.
template <real Real>
xt::xtensor<Real, 2> inputs_for(const problem<Real>& task, const member<Real>& learned,
                                const dataset<Real>& rows) {
  auto inputs = xt::xtensor<Real, 2>::from_shape({rows.rows(), learned.network.inputs()});
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    const Real* const from = &rows.inputs(r, 0);
    Real* to = &inputs(r, 0);
    std::size_t next = 0;
    for (std::size_t c = 0; c < learned.lookups.size(); ++c) {
      const category_vectors<Real>& own = learned.lookups[c];
      to = std::copy(from + next, from + task.lookups[c].first_input, to);
      to = std::copy_n(&own.vectors(rows.categories(r, c), 0), own.width(), to);
      next = task.lookups[c].first_input + task.lookups[c].width();
    }
    std::copy(from + next, from + rows.inputs.shape(1), to);
  }
  return inputs;
}

/// A member's error on all the task's rows.
template <real Real>
training_error error_of(const problem<Real>& task, const member<Real>& learned, const goal& wanted,
                        const execution& where) {
  if (learned.lookups.empty())
    return judge_of(task, borrow(task.data), wanted, where).measure(learned.network);
  constexpr std::size_t rows_at_once = 4096;
  detail::network_error<Real> judge({task.loss, task.start.output_block().function(), wanted, 0},
                                    where);
  training_error sum{.solved = true};
  for (std::size_t first = 0; first < task.data.rows(); first += rows_at_once) {
    std::vector<std::size_t> chosen(std::min(rows_at_once, task.data.rows() - first));
    std::iota(chosen.begin(), chosen.end(), first);
    dataset<Real> rows = take_rows(task.data, chosen);
    rows.inputs = inputs_for(task, learned, rows);
    judge.set_data(learned.network, rows);
    const training_error part = judge.measure(learned.network);
    sum = {sum.loss +
               part.loss * static_cast<double>(rows.rows()) / static_cast<double>(task.data.rows()),
           sum.squared_error + part.squared_error, sum.misses + part.misses,
           sum.solved && part.solved};
  }
  return sum;
}

}  // namespace kbcc
