#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include <kbcc/fit/member.hpp>

namespace kbcc {

/// One way of learning, carried out on each fold, and how it did on the rows held out. The measure
/// is the caller's own loss if there is one. Otherwise it is squared error, for classes too: that
/// is steadier than accuracy, and unlike log loss it is not ruled by a few confident mistakes.
template <real Real = float>
struct trial {
  std::vector<member<Real>> members{};  // one for each fold
  std::vector<double> row_errors{};     // each by a member that did not train on its row
  double error = 0;                     // their mean
  std::vector<std::size_t> phases{};    // those of the summary that made the first member
  /// Learns in the same way again, from all the rows.
  std::function<member<Real>()> on_all_rows{};
};

/// Whether `a` is below `b` by more than so many standard errors, row for row.
template <real Real>
bool clearly_better(const trial<Real>& a, const trial<Real>& b, double standard_errors) {
  const double gain = b.error - a.error;
  double scatter = 0;
  for (std::size_t r = 0; r < a.row_errors.size(); ++r) {
    const double departure = b.row_errors[r] - a.row_errors[r] - gain;
    scatter += departure * departure;
  }
  return gain > standard_errors * std::sqrt(scatter) / static_cast<double>(a.row_errors.size());
}

}  // namespace kbcc
