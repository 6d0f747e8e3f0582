#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <kbcc/minimal/minimized.hpp>
#include <kbcc/plot/curves.hpp>

namespace kbcc::plot {

/// The error of each size that `minimize` passed, with the goal and the size that it returned.
template <real Real>
std::string size_path(const shrinkage<Real>& found,
                      const std::string& title = "Size against error") {
  constexpr double least = 1e-9;  // a logarithmic axis has no place for 0
  series all{.name = "each size", .dots = true};
  series kept{.name = "keeps the goal", .line = false, .dots = true};
  for (const path_point<Real>& point : found.path) {
    for (series* each : {&all, &kept}) {
      if (each == &kept && !point.keeps_goal) continue;
      each->x.push_back(static_cast<double>(point.hidden_units()));
      each->y.push_back(std::max(point.error, least));
    }
  }
  const std::size_t chosen = found.path.at(found.chosen).hidden_units();
  std::vector<series> lines{all, kept};
  if (found.error_limit) {
    const double limit = std::max(*found.error_limit, least);
    lines.push_back({"limit", {all.x.back(), all.x.front()}, {limit, limit}});
  }
  return curves(lines,
                {.title = title,
                 .x = {"hidden units"},
                 .y = detail::error_axis(found.error_limit ? "held-out error (the mean's is 1)"
                                                           : "error (the mean's is 1)",
                                         lines),
                 .marks = {{static_cast<double>(chosen), detail::concat("chosen: ", chosen)}}});
}

}  // namespace kbcc::plot
