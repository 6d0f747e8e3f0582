#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/fit/fitted.hpp>

namespace kbcc {

/// The best network that was found of one size.
template <real Real = float>
struct path_point {
  kbcc::model<Real> model;
  /// Its squared error over that of always answering the mean: on held-out rows or, where every
  /// row is learned, on those.
  double error = 0;
  bool keeps_goal = false;

  [[nodiscard]] std::size_t hidden_units() const { return model.network().hidden_units(); }
  [[nodiscard]] std::size_t weights() const { return model.weight_count(); }
};

template <real Real = float>
struct shrinkage {
  std::vector<path_point<Real>> path{};  // from the original down to no hidden units
  std::size_t chosen = 0;                // the point that was returned
  std::optional<double> error_limit{};   // the goal; none where it is to solve every row
  std::vector<std::string> unused_inputs{};

  /// Whether the original came back as it was.
  [[nodiscard]] bool unchanged() const { return chosen == 0; }

  /// The largest point of at most so many hidden units.
  [[nodiscard]] const path_point<Real>& at_most(std::size_t units) const {
    for (const path_point<Real>& point : path)
      if (point.hidden_units() <= units) return point;
    detail::fail("the path has no network of ", units, " hidden units or fewer");
  }
};

/// The smallest model that keeps the goal, and the way down to it.
template <real Real = float>
class minimized : public fitted<Real> {
 public:
  minimized(kbcc::shrinkage<Real> found, fit_summary summary)
      : fitted<Real>(found.path.at(found.chosen).model, std::move(summary)),
        shrinkage_(std::move(found)) {}

  [[nodiscard]] const kbcc::shrinkage<Real>& shrinkage() const { return shrinkage_; }
  [[nodiscard]] const std::vector<path_point<Real>>& path() const { return shrinkage_.path; }
  [[nodiscard]] const path_point<Real>& at_most(std::size_t units) const {
    return shrinkage_.at_most(units);
  }

 private:
  kbcc::shrinkage<Real> shrinkage_;
};

}  // namespace kbcc
