#pragma once

// Back-propagation runs under a bias, and the choice of its strength.

#include <cmath>
#include <limits>
#include <string>
#include <variant>

#include "study.hpp"
#include "trainers.hpp"

namespace papers {

inline std::string name_of(const kbcc::bias::any& shape) {
  return std::visit([](const auto& chosen) { return std::string(chosen.name); }, shape);
}

/// A problem, and how its networks are trained apart from their bias.
struct bias_problem {
  std::string name;
  kbcc::dataset<> data;
  backprop::options options;
  std::size_t pilots;  // the runs that try each strength
};

using bias = kbcc::bias_options<kbcc::bias::any>;

inline trained train_biased(const bias_problem& problem, const bias& chosen, std::uint64_t seed) {
  backprop::options options = problem.options;
  options.bias = chosen;
  options.stop_when_solved = false;
  options.seed = seed;
  return descend(problem.data, options);
}

inline run measure(const bias_problem& problem, const bias& chosen, const trained& done,
                   std::uint64_t seed) {
  const auto parts = lesion(done.network, problem.data);
  return {name_of(chosen.shape),
          seed,
          {{"strength", chosen.strength},
           {"converged", done.result.solved()},
           {"needed_alone", number(parts.needed_alone.size())},
           {"functional", number(parts.functional.size())}}};
}

/// Runs with one `purpose` start from the same weights.
inline runs run_biased(const study& s, const bias_problem& problem, const bias& chosen,
                       const std::string& purpose, std::size_t count) {
  return {problem.name, s.replicate(problem.name + purpose, count, [&](kbcc::replication each) {
            return measure(problem, chosen, train_biased(problem, chosen, each.seed), each.seed);
          })};
}

/// To two digits, so that the strength on the page is the one that was used.
inline double round_strength(double strength) {
  return std::stod(text(strength, 1 - static_cast<int>(std::floor(std::log10(strength)))));
}

/// Bisects, on a log scale, for the strength at which pilot runs stop converging. Of those tried
/// under which 96% converge, it takes the one that leaves the fewest units. Pilots have their own
/// seeds, and are added to `log`.
inline bias tune(const study& s, const bias_problem& problem, const kbcc::bias::any& shape,
                 runs& log) {
  if (std::holds_alternative<kbcc::bias::none>(shape)) return {shape, 0};
  double weak = 1e-6, strong = 0.1, fewest = std::numeric_limits<double>::max();
  bias best{shape, weak};
  for (std::size_t step = 0; step < s.size(7); ++step) {
    const bias tried{shape, round_strength(std::sqrt(weak * strong))};
    const runs pilots = run_biased(s, problem, tried, " pilot", problem.pilots);
    log.add(pilots.rows);
    const kbcc::summary units =
        kbcc::summarize(pilots.of(name_of(shape), "functional", "converged"));
    const bool converges = 100 * units.count >= 96 * pilots.rows.size();
    (converges ? weak : strong) = tried.strength;
    if (converges && units.mean < fewest) {
      fewest = units.mean;
      best = tried;
    }
  }
  return best;
}

/// Tunes each bias, makes `count` fresh runs under it, and keeps the raw numbers of both.
inline runs compare_biases(study& s, const bias_problem& problem,
                           const std::vector<kbcc::bias::any>& shapes, std::size_t count) {
  runs raw{problem.name}, pilots{problem.name + "-pilots"};
  for (const kbcc::bias::any& shape : shapes)
    raw.add(run_biased(s, problem, tune(s, problem, shape, pilots), name_of(shape), count).rows);
  s.page.keep(raw);
  s.page.keep(pilots);
  return raw;
}

}  // namespace papers
