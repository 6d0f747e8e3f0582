#pragma once

// Rivest and Shultz: Tables 1 and 2.

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <kbcc/data/problems.hpp>
#include <kbcc/network/network_source.hpp>

#include "study.hpp"
#include "trainers.hpp"

namespace papers {

struct task {
  std::string name;
  kbcc::dataset<> data;
};

/// A target and two simpler problems, whose networks may be recruited.
struct curriculum {
  task target;
  std::array<task, 2> sources;
  bool direct = false;  // whether one copy of each source starts directly connected
  bool fast = false;    // whether every network learns by the newer policies
};

/// The copies in the pool: of the sigmoid, and of each source.
struct condition {
  std::string name;
  std::array<std::size_t, 3> copies;
};

inline const std::array<condition, 4> conditions{
    {{"a", {12, 0, 0}}, {"b", {6, 6, 0}}, {"c", {6, 0, 6}}, {"d", {4, 4, 4}}}};

inline curriculum parities() {
  return {{"parity-8", kbcc::parity(8)},
          {{{"parity-2", kbcc::parity(2)}, {"parity-4", kbcc::parity(4)}}}};
}

inline curriculum chessboards() {
  return {{"8x8", kbcc::chessboard(8)},
          {{{"2x2", kbcc::chessboard(2)}, {"4x4", kbcc::chessboard(4)}}}};
}

inline trained learn_source(const task& source, std::uint64_t seed, bool fast = false) {
  if (fast)
    return grow_fast(source.data, {{kbcc::unit::sigmoid{}, 8}}, seed_for(seed, source.name));
  return grow(source.data, {.seed = seed_for(seed, source.name)});
}

/// One network, with sources trained afresh for it. The trainer's defaults are the paper's.
inline trained learn(const curriculum& course, const condition& pool, std::uint64_t seed,
                     const kbcc::observer<>& watcher = {}) {
  std::vector<kbcc::candidate<>> candidates{{kbcc::unit::sigmoid{}, pool.copies[0]}};
  for (std::size_t s = 0; s < 2; ++s) {
    const task& source = course.sources[s];
    if (pool.copies[s + 1] > 0)
      candidates.push_back(
          {.function = kbcc::source(source.name, learn_source(source, seed, course.fast).network),
           .copies = pool.copies[s + 1],
           .direct = course.direct});
  }
  if (course.fast) return grow_fast(course.target.data, candidates, seed);
  return grow(course.target.data, {.pool = {.candidates = candidates}, .seed = seed}, watcher);
}

/// Whether every output is within 0.4 of its target, by prediction alone.
inline bool solves(const kbcc::network<>& net, const kbcc::dataset<>& data) {
  return std::ranges::equal(net.predict(data.inputs).storage(), data.targets.storage(),
                            [](float y, float t) { return std::abs(y - t) < 0.4F; });
}

/// Besides the counts, it takes each source out of the finished network. An intact one has the
/// weights of a twin that was never in a pool, and solves its own problem alone.
inline run measure(const curriculum& course, const condition& pool, kbcc::replication each) {
  const trained grown = learn(course, pool, each.seed);
  run row{pool.name,
          each.seed,
          {{"first_30", each.index < 30},
           {"solved", solves(grown.network, course.target.data)},
           {"epochs", number(grown.result.epochs())},
           {"recruits", number(grown.result.recruits.size())},
           {"weights", number(grown.network.weight_count())},
           {"sigmoid", 0},
           {course.sources[0].name, 0},
           {course.sources[1].name, 0},
           {"intact_sources", 0}}};
  for (const kbcc::block<>& recruit : grown.network.hidden_blocks()) {
    const std::string name(recruit.function()->name());
    ++row.measures.at(name);
    if (const auto* part = kbcc::as_network(recruit.function())) {
      const task& own = course.sources[name == course.sources[0].name ? 0 : 1];
      if (*part->network() == learn_source(own, each.seed, course.fast).network &&
          solves(*part->network(), own.data))
        ++row.measures["intact_sources"];
    }
  }
  return row;
}

inline runs run_conditions(study& s, const std::string& name, const curriculum& course,
                           std::span<const condition> pools, std::size_t count) {
  runs raw{name};
  for (const condition& pool : pools)
    raw.add(s.replicate(name + pool.name, count,
                        [&](kbcc::replication each) { return measure(course, pool, each); }));
  s.page.keep(raw);
  s.require(name + ": every network learns it", raw.total("solved"), number(raw.rows.size()));
  s.require(name + ": recruited sources are unchanged, and run alone", raw.total("intact_sources"),
            raw.total("recruits") - raw.total("sigmoid"));
  return raw;
}

struct published_table {
  /// For each condition: sigmoids, each source, all recruits, epochs.
  std::array<std::array<double, 5>, 4> means;
  std::array<std::string, 2> anovas;  // of recruits and of epochs
  bool b_below_a;
};

/// The same pools under the newer policies, as one more column.
inline void add_new_policies(study& s, const std::string& name, curriculum course,
                             const published_table& paper, std::vector<cells>& table) {
  course.fast = true;
  const runs raw = run_conditions(s, name + "-new-policies", course, conditions, 100);
  table[0].emplace_back("New policies: recruits; epochs");
  double epochs = 0;
  for (std::size_t c = 0; c < conditions.size(); ++c) {
    const std::string& pool = conditions[c].name;
    table[c + 1].push_back(s.stats.mean({raw, "recruits"}, pool, 1) + "; " +
                           s.stats.mean({raw, "epochs"}, pool, 0));
    s.new_policy_recruits.push_back(kbcc::summarize(raw.of(pool, "recruits")).mean /
                                    paper.means[c][3]);
    epochs = std::max(epochs, kbcc::summarize(raw.of(pool, "epochs")).mean / paper.means[c][4]);
  }
  s.claim(raw.name + ": at most half the paper's epochs in each condition",
          "at most " + text(epochs, 2), epochs <= 0.5);
  if (s.new_policy_recruits.size() < 2 * conditions.size()) return;
  const double recruits = kbcc::summarize(s.new_policy_recruits).mean;
  s.claim("new policies: at most two thirds of the paper's recruits, over both tables",
          text(recruits, 2), recruits <= 2.0 / 3);
}

inline void report_means(study& s, const curriculum& course, const runs& raw,
                         const published_table& paper) {
  const cells measures{"sigmoid", course.sources[0].name, course.sources[1].name, "recruits",
                       "epochs"};
  std::vector<cells> table{{"Pool", "Sigmoid", measures[1], measures[2], "All recruits", "Epochs"}};
  std::array<std::vector<double>, 2> ratios;
  for (std::size_t c = 0; c < conditions.size(); ++c) {
    const auto& [name, copies] = conditions[c];
    cells row{
        name + ": " +
        join({text(number(copies[0])), text(number(copies[1])), text(number(copies[2]))}, " + ")};
    for (std::size_t m = 0; m < measures.size(); ++m) {
      const variable v{raw, measures[m], "first_30"};
      const int decimals = measures[m] == "epochs" ? 0 : 1;
      row.push_back(m < 3 && copies[m] == 0 ? "n/a"
                                            : s.stats.mean(v, name, decimals) + " (" +
                                                  text(paper.means[c][m], decimals) + ")");
      if (m >= 3) ratios[m - 3].push_back(kbcc::summarize(v.of(name)).mean / paper.means[c][m]);
    }
    table.push_back(row);
  }
  add_new_policies(s, raw.name, course, paper, table);
  s.page.say(
      "Means of 30 networks ± standard errors, with the paper's in brackets. The last column is "
      "100 networks of `fast_cascade_trainer` with the same pools: Newton steps on cross-entropy, "
      "and iRPROP- on the projected score.");
  s.page.table(table);

  const auto span = [](const kbcc::summary& r) {
    return text(100 * r.min - 100, 1) + "% to " + text(100 * r.max - 100, 1) + "%";
  };
  const kbcc::summary recruits = kbcc::summarize(ratios[0]), epochs = kbcc::summarize(ratios[1]);
  s.claim(raw.name + ": mean recruits are within 25% of the paper's", span(recruits),
          recruits.min >= 0.75 && recruits.max <= 1.25);
  s.claim(raw.name + ": mean epochs are at most 10% above the paper's", span(epochs),
          epochs.max <= 1.1);
}

inline void report_tests(study& s, const runs& raw, const published_table& paper) {
  const std::vector<std::pair<std::string, std::string>> pairs{{"c", "a"}, {"c", "b"}, {"d", "a"},
                                                               {"d", "b"}, {"b", "a"}, {"d", "c"}};
  const std::size_t claimed = paper.b_below_a ? 5 : 4;
  std::vector<cells> table{{"Test", "Paper"},
                           {"ANOVA", join({paper.anovas[0], paper.anovas[1]}, "; ")}};
  for (std::size_t i = 0; i < pairs.size(); ++i)
    table.push_back({pairs[i].first + " against " + pairs[i].second, i < claimed ? "lower" : ""});

  for (const std::string count : {"30", "200"}) {
    double held = 0;
    for (const std::string name : {"recruits", "epochs"}) {
      const variable v{raw, name, count == "30" ? "first_30" : ""};
      table[0].push_back(join({name, count + " networks"}, ", "));
      table[1].push_back(s.stats.anova(v, {"a", "b", "c", "d"}).str());
      const std::vector<finding> found = s.stats.compare(v, pairs);
      for (std::size_t i = 0; i < pairs.size(); ++i) {
        table[i + 2].push_back(found[i].str());
        if (i < claimed && found[i].lower()) ++held;
      }
    }
    s.claim(raw.name + ": the paper's orderings hold with " + count + " networks",
            text(held) + " of " + text(number(2 * claimed)), held == number(2 * claimed));
  }
  s.page.table(table);
}

inline runs knowledge_table(study& s, const std::string& title, const std::string& name,
                            const curriculum& course, const published_table& paper) {
  s.page.heading(3, title);
  runs raw = run_conditions(s, name, course, conditions, 200);
  report_means(s, course, raw, paper);
  report_tests(s, raw, paper);
  return raw;
}

inline runs parity_table(study& s) {
  return knowledge_table(s, "Table 1: parity-8", "parity-8", parities(),
                         {{{{6.5, 0, 0, 6.5, 971},
                            {5.7, 0.9, 0, 6.6, 992},
                            {2.6, 0, 2.1, 4.7, 702},
                            {2.6, 0.3, 2.3, 5.2, 737}}},
                          {"F(3, 116) = 6.6", "11"},
                          false});
}

inline runs chessboard_table(study& s) {
  return knowledge_table(s, "Table 2: the 8x8 chessboard", "chessboard", chessboards(),
                         {{{{10.9, 0, 0, 10.9, 1523},
                            {6.0, 2.9, 0, 8.9, 1222},
                            {1.4, 0, 5.5, 6.8, 927},
                            {2.1, 0.6, 4.3, 7.0, 942}}},
                          {"F(3, 116) = 41", "51"},
                          true});
}

}  // namespace papers
