#pragma once

// Hanson and Pratt's open problem: minimal networks that always converge.

#include <algorithm>
#include <string>
#include <vector>

#include <kbcc/minimal/minimize.hpp>
#include <kbcc/plot/all.hpp>

#include "tuning.hpp"

namespace papers {

inline runs minimal_runs(const study& s, const bias_problem& problem) {
  const kbcc::table rows = kbcc::make_table(problem.data.inputs, problem.data.targets);
  const std::string name = problem.name + "-minimal";
  return {name, s.replicate(name, 100, [&](kbcc::replication each) {
            const kbcc::minimized<> small = kbcc::minimize(
                rows, {.exact = true, .hidden = problem.options.hidden, .seed = each.seed});
            return run{"minimize",
                       each.seed,
                       {{"converged", small.summary().solved()},
                        {"functional", number(small.network().hidden_units())}}};
          })};
}

/// Sets `kbcc::minimize` beside the paper's own three conditions, whose runs are in `biased`.
/// It is claimed to end at `least` units in the given share of its runs.
inline void beside_minimize(study& s, const bias_problem& problem, const runs& biased,
                            std::size_t least, double share) {
  const runs minimal = minimal_runs(s, problem);
  s.page.keep(minimal);

  const double count = number(minimal.rows.size());
  cells figures;
  std::vector<cells> table{{"Method", "Converged", "Mean units", "At " + text(number(least))}};
  double reached = 0;
  for (const std::string group : {"none", "hyperbolic", "exponential", "minimize"}) {
    const runs& raw = group == "minimize" ? minimal : biased;
    const double all = number(raw.of(group, "converged").size());
    const std::vector<double> units = raw.of(group, "functional", "converged");
    reached = static_cast<double>(std::ranges::count(units, number(least)));
    table.push_back({group, text(number(units.size())) + " of " + text(all),
                     text(kbcc::summarize(units).mean, 2), text(reached)});
    figures.push_back(kbcc::plot::histogram(
        {{"", units}},
        {.title = problem.name + ": " + group,
         .x = {.label = "functional units", .include = {0, number(problem.options.hidden[0])}},
         .y = {.label = "runs", .include = {all}},
         .width = 240,
         .height = 200}));
  }
  s.page.table(table);
  s.page.figure(
      minimal.name, kbcc::plot::panels(figures, 4, "The biases beside kbcc::minimize"),
      "The paper's open problem. On the right, kbcc::minimize starts from as many sigmoid "
      "units, steers the strength by feedback, removes units and restarts; nothing is "
      "tuned. Its count is of all the units that are left.");
  s.require(problem.name + ": minimize always converges", minimal.total("converged"), count);
  s.claim(problem.name + ": minimize ends at " + text(number(least)) + " units in " +
              text(100 * share, 0) + "%",
          text(reached) + " of " + text(count), reached >= share * count);
}

}  // namespace papers
