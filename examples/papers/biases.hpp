#pragma once

// Hanson and Pratt: Figures 1 to 4.

#include <algorithm>
#include <string>
#include <vector>

#include <kbcc/data/shapes.hpp>
#include <kbcc/plot/all.hpp>

#include "minimal.hpp"
#include "tuning.hpp"

namespace papers {

inline cells groups_of(const runs& raw) {
  cells groups;
  for (const run& row : raw.rows)
    if (groups.empty() || groups.back() != row.group) groups.push_back(row.group);
  return groups;
}

/// A row for each group, the first of which has no bias. Returns each later one's test against
/// it, and last that of exponential against hyperbolic.
inline std::vector<finding> bias_table(study& s, const runs& raw) {
  const cells groups = groups_of(raw);
  std::vector<std::pair<std::string, std::string>> pairs;
  for (std::size_t g = 1; g < groups.size(); ++g) pairs.emplace_back(groups[g], groups[0]);
  pairs.emplace_back("exponential", "hyperbolic");
  const variable alone{raw, "needed_alone", "converged"}, together{raw, "functional", "converged"};
  const std::vector<finding> singly = s.stats.compare(alone, pairs);
  std::vector<finding> cumulative = s.stats.compare(together, pairs);

  std::vector<cells> table{{"Bias", "Strength", "Converged", "Units, cumulative", "Against none",
                            "Units, each alone", "Against none"}};
  for (std::size_t g = 0; g < groups.size(); ++g)
    table.push_back({groups[g], text(raw.of(groups[g], "strength")[0]),
                     text(100 * s.stats.summary({raw, "converged"}, groups[g]).mean, 0) + "%",
                     s.stats.mean(together, groups[g], 2), g > 0 ? cumulative[g - 1].str() : "",
                     s.stats.mean(alone, groups[g], 2), g > 0 ? singly[g - 1].str() : ""});
  s.page.table(table);

  const cells three{"none", "hyperbolic", "exponential"};
  std::vector<cells> tests{
      {"Test", "Cumulative", "Each alone"},
      {"ANOVA of none, hyperbolic and exponential", s.stats.anova(together, three).str(),
       s.stats.anova(alone, three).str()},
      {"Exponential against hyperbolic", cumulative.back().str(), singly.back().str()}};
  if (groups.size() > three.size())
    tests.push_back({"ANOVA of all", s.stats.anova(together, groups).str(),
                     s.stats.anova(alone, groups).str()});
  s.page.table(tests);
  return cumulative;
}

/// A panel for each group, with both counts of its converged runs.
inline std::string unit_histograms(const runs& raw) {
  const cells groups = groups_of(raw);
  std::vector<double> most{0};
  for (const std::string& group : groups)
    for (const char* measure : {"functional", "needed_alone"})
      for (const auto values = raw.of(group, measure, "converged"); const double value : values)
        most[0] = std::max(most[0], static_cast<double>(std::ranges::count(values, value)));
  cells figures;
  for (const std::string& group : groups)
    figures.push_back(
        kbcc::plot::histogram({{"cumulative", raw.of(group, "functional", "converged")},
                               {"each alone", raw.of(group, "needed_alone", "converged")}},
                              {.title = raw.name + ", bias: " + group,
                               .x = {.label = "functional units", .include = {0, 10}},
                               .y = {.label = "runs", .include = most},
                               .width = 320,
                               .height = 200}));
  return kbcc::plot::panels(figures, 3, "Histograms of functional units");
}

inline void parity_experiment(study& s, const std::string& figure, const std::string& name,
                              std::size_t bits) {
  using namespace kbcc::bias;
  s.page.heading(3, figure + ": " + name);
  const bias_problem problem{name, kbcc::parity(bits, 1), {.max_epochs = 5000}, 50};
  const runs raw = compare_biases(
      s, problem, {none{}, hyperbolic{}, exponential{}, decay{}, quadratic{}, rumelhart{}}, 100);
  const std::vector<finding> found = bias_table(s, raw);
  s.page.figure(name + "-units", unit_histograms(raw),
                figure + ". Functional units of the converged runs, out of 10.");
  beside_minimize(s, problem, raw, bits / 2 + 1, bits == 2 ? 0.98 : 0.6);

  const auto mean = [&](const std::string& group, const char* measure, const char* only) {
    return kbcc::summarize(raw.of(group, measure, only)).mean;
  };
  for (std::size_t g = 0; g < 2; ++g) {
    const std::string group = groups_of(raw)[g + 1];
    const double converged = mean(group, "converged", "");
    s.claim(join({name + ":", group, "leaves fewer units than none, and 80% converge"}, " "),
            text(mean(group, "functional", "converged"), 2) + " against " +
                text(mean("none", "functional", "converged"), 2) + ", " + found[g].str() + ", " +
                text(100 * converged, 0) + "%",
            found[g].lower() && converged >= 0.8);
  }
  s.claim(name + ": exponential leaves fewer units than hyperbolic", found.back().str(),
          found.back().lower());
}

/// The cuts of a group's first converged network; those of units that can go are dashed.
inline std::string cut_map(const bias_problem& mesh, const runs& raw, const kbcc::bias::any& shape,
                           const std::string& title) {
  const auto in_group = [&](const run& row) { return row.group == name_of(shape); };
  auto shown = std::ranges::find_if(
      raw.rows, [&](const run& row) { return in_group(row) && row.measures.at("converged") != 0; });
  if (shown == raw.rows.end()) shown = std::ranges::find_if(raw.rows, in_group);
  const kbcc::network<> net =
      train_biased(mesh, {shape, shown->measures.at("strength")}, shown->seed).network;
  const std::vector<std::size_t> functional = lesion(net, mesh.data).functional;
  std::vector<kbcc::plot::cut> cuts = kbcc::plot::cuts_of(net);
  for (std::size_t u = 0; u < cuts.size(); ++u)
    cuts[u].dashed = !std::ranges::binary_search(functional, u);
  return kbcc::plot::activation_map(
      net, mesh.data,
      {.title = title,
       .caption = text(number(functional.size())) + " of 16 units are functional",
       .cuts = cuts});
}

inline void mesh_experiment(study& s) {
  using namespace kbcc::bias;
  const bias_problem mesh{"mesh",
                          kbcc::triangular_mesh(192, seed_for(s.seed, "mesh points")),
                          {.hidden = {16}, .max_epochs = 1000},
                          13};
  s.page.heading(3, "Figure 1: the mesh");
  const runs raw = compare_biases(s, mesh, {none{}, hyperbolic{}, exponential{}}, 30);
  bias_table(s, raw);
  s.page.figure("mesh",
                kbcc::plot::panels({cut_map(mesh, raw, none{}, "No bias"),
                                    cut_map(mesh, raw, hyperbolic{}, "Hyperbolic bias"),
                                    cut_map(mesh, raw, exponential{}, "Exponential bias")},
                                   3, "The cuts of three networks on the mesh"),
                "Figure 1. Three cuts suffice. Those of the functional units are solid, the others "
                "dashed. Each network is the first that converged.");
  beside_minimize(s, mesh, raw, 3, 0.95);
}

inline void derivative_figure(study& s) {
  const auto curve = [](const auto& shape) {
    kbcc::plot::series line{std::string(shape.name)};
    for (int step = -200; step <= 200; ++step) {
      const double w = step / 40.0;
      line.x.push_back(w);
      line.y.push_back(
          step == 0 && shape.slope(0.0) != 0 ? NAN : (w < 0 ? 1 : -1) * shape.slope(std::abs(w)));
    }
    return line;
  };
  using namespace kbcc::bias;
  s.page.figure(
      "bias-derivatives",
      kbcc::plot::curves(
          {curve(rumelhart{}), curve(hyperbolic{1}), curve(exponential{1})},
          {.title = "The pull of each bias on a weight", .x = {"weight"}, .y = {"-dB/dw"}}),
      "Figure 2. At lambda = 1, where the printed derivatives are the true ones.");
}

}  // namespace papers
