#pragma once

// Rivest and Shultz: Figures 1 to 3.

#include <algorithm>
#include <map>
#include <string>

#include <kbcc/data/shapes.hpp>
#include <kbcc/plot/all.hpp>

#include "knowledge.hpp"

namespace papers {

/// The seed of a group's first run that recruited some of each of `kinds`, or else of its first.
inline std::uint64_t first_with(const runs& raw, const std::string& group, const cells& kinds) {
  const auto found = std::ranges::find_if(raw.rows, [&](const run& row) {
    return row.group == group &&
           std::ranges::all_of(kinds, [&](const auto& kind) { return row.measures.at(kind) > 0; });
  });
  return found != raw.rows.end() ? found->seed : first_with(raw, group, {});
}

inline std::string map_of(const std::string& title, const trained& grown, const task& learned) {
  std::map<std::string, std::size_t> counts;
  for (const kbcc::recruit& recruit : grown.result.recruits) ++counts[recruit.name];
  cells parts;
  for (const auto& [name, count] : counts) parts.push_back(name + " × " + text(number(count)));
  return kbcc::plot::activation_map(grown.network, learned.data,
                                    {.title = title, .caption = join(parts, ", ")});
}

inline void network_figure(study& s, const runs& boards) {
  kbcc::plot::series error;
  std::vector<kbcc::plot::mark> marks;
  const trained grown =
      learn(chessboards(), conditions[3], first_with(boards, "d", {"sigmoid", "2x2", "4x4"}),
            {.on_epoch = [&](const auto& now) { error.y.push_back(now.error); },
             .on_recruit =
                 [&](const auto& now, const kbcc::recruit& recruit) {
                   marks.push_back({number(now.epochs), recruit.name});
                 }});
  s.page.figure(
      "network",
      kbcc::plot::panels(
          {kbcc::plot::diagram(grown.network, {.title = "A network for the 8x8 chessboard",
                                               .inputs = {"file", "rank"},
                                               .outputs = {"colour"}}),
           kbcc::plot::curves({error}, {.title = "Its error and its recruitments",
                                        .x = {"epoch"},
                                        .y = {.label = "loss", .include = {0}},
                                        .marks = marks,
                                        .width = 420})},
          2, "A network that recruited sources and units, and its error"),
      "Figure 1. The first network of condition d that recruited all three kinds.");
}

inline void chessboard_figure(study& s, const runs& boards) {
  const curriculum course = chessboards();
  const std::uint64_t c = first_with(boards, "c", {"4x4"});
  const std::uint64_t d = first_with(boards, "d", {"2x2", "4x4"});
  s.page.figure(
      "chessboards",
      kbcc::plot::panels(
          {map_of("(a) 4x4, no sources", learn_source(course.sources[1], c), course.sources[1]),
           map_of("(b) 8x8, with (a) as a source", learn(course, conditions[2], c), course.target),
           map_of("(c) 8x8, with 2x2 and 4x4", learn(course, conditions[3], d), course.target)},
          3, "Output maps of three chessboard networks"),
      "Figure 3. White is on, black off and grey between; training points are + (on) and x (off).");
}

inline void cross_experiment(study& s) {
  const curriculum course{
      {"cross", kbcc::cross(9, 3)},
      {{{"vertical", kbcc::rectangle(3, 9)}, {"horizontal", kbcc::rectangle(9, 3)}}},
      true};
  const std::array<condition, 2> pools{{{"rectangles", {4, 4, 4}}, {"none", {12, 0, 0}}}};
  s.page.heading(3, "Figure 2: a cross from two rectangles");
  const runs raw = run_conditions(s, "cross", course, pools, 30);

  std::vector<cells> table{{"Mean of 30", "With the rectangles", "No sources", "Welch's test"}};
  double held = 0;
  for (const std::string name : {"recruits", "epochs", "weights"}) {
    const variable v{raw, name};
    const finding found = s.stats.compare(v, {{"rectangles", "none"}})[0];
    table.push_back(
        {name, s.stats.mean(v, "rectangles", 1), s.stats.mean(v, "none", 1), found.str()});
    if (found.lower()) ++held;
  }
  s.page.table(table);
  s.claim("cross: the rectangles save recruits, epochs and weights", text(held) + " of 3",
          held == 3);

  const std::uint64_t seed = first_with(raw, "rectangles", {"vertical", "horizontal"});
  const auto& [vertical, horizontal] = course.sources;
  s.page.figure(
      "cross",
      kbcc::plot::panels(
          {map_of("(a) A vertical rectangle", learn_source(vertical, seed), vertical),
           map_of("(b) A horizontal rectangle", learn_source(horizontal, seed), horizontal),
           map_of("(c) The cross, from (a) and (b)", learn(course, pools[0], seed), course.target),
           map_of("(d) The cross, no sources", learn(course, pools[1], first_with(raw, "none", {})),
                  course.target)},
          2, "Output maps of two rectangles and of a cross"),
      "Figure 2. The first network that recruited both rectangles, and the first with no sources.");
}

inline void rivest_and_shultz(study& s) {
  s.page.heading(2, "Rivest and Shultz: compositionality in a knowledge-based learner");
  parity_table(s);
  const runs boards = chessboard_table(s);
  network_figure(s, boards);
  chessboard_figure(s, boards);
  cross_experiment(s);
}

}  // namespace papers
