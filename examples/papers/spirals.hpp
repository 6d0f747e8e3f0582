#pragma once

// Fahlman and Lebiere: two spirals, by plain cascade-correlation.

#include "compositions.hpp"

namespace papers {

inline void fahlman_and_lebiere(study& s) {
  const task spirals{"spirals", kbcc::two_spirals()};
  const auto learn_spirals = [&](std::uint64_t seed) {
    return grow(spirals.data, {.pool = {.score = kbcc::score::fahlman{},
                                        .optimizer = {.epsilon = 100, .decay = 0}},
                               .solver = {.epsilon = 1},
                               .phase = {.patience = 12},
                               .max_recruits = 25,
                               .seed = seed});
  };
  const runs raw{"spirals", s.replicate("spirals", 100, [&](kbcc::replication each) {
                   const trained grown = learn_spirals(each.seed);
                   return run{"all",
                              each.seed,
                              {{"solved", solves(grown.network, spirals.data)},
                               {"units", number(grown.network.hidden_units())},
                               {"epochs", number(grown.result.epochs())}}};
                 })};
  s.page.keep(raw);

  const variable units{raw, "units", "solved"};
  const kbcc::summary size = s.stats.summary(units, "all");
  const std::string solved = text(raw.total("solved")) + " of " + text(number(raw.rows.size()));
  s.page.heading(2, "Fahlman and Lebiere: two spirals");
  s.page.table({{"Solved", "Mean units", "Median", "Range", "Epochs"},
                {solved, s.stats.mean(units, "all", 1), text(size.median),
                 text(size.min) + " to " + text(size.max),
                 s.stats.mean({raw, "epochs", "solved"}, "all", 0)}});
  s.claim("spirals: 99% are solved, with a mean of 12 to 19 units",
          solved + ", " + text(size.mean, 1) + " units",
          100 * size.count >= 99 * raw.rows.size() && size.mean >= 12 && size.mean <= 19);
  s.page.figure(
      "spirals",
      kbcc::plot::panels(
          {map_of("The first network", learn_spirals(raw.rows[0].seed), spirals),
           kbcc::plot::histogram(
               {{.values = units.of("all")}},
               {.title = "All solved runs", .x = {"hidden units"}, .y = {"runs"}, .width = 420})},
          2, "Two spirals"),
      "Two spirals: one network's output, and the sizes of all.");
}

}  // namespace papers
