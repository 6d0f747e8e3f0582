#pragma once

#include <cstddef>
#include <utility>

#include <kbcc/fit/detail/make_problem.hpp>

namespace kbcc {

struct fit_preview {
  kbcc::encoding encoding;
  std::size_t rows;  // that would train or be held out
};

/// What `fit` would make of a table, or the error that it would throw, without training.
template <real Real = float>
fit_preview preview(const table& rows, const fit_options<Real>& options = {}) {
  options.validate();
  problem<Real> task = detail::make_problem(rows, options);
  return {std::move(task.how), task.data.rows()};
}

}  // namespace kbcc
