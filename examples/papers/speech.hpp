#pragma once

// Hanson and Pratt: Table 1 and Figure 5, on the Free Spoken Digit Dataset.

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include <kbcc/plot/all.hpp>

#include "digits.hpp"
#include "tuning.hpp"

namespace papers {

// A speaker's tokens 0 to 4 are the test set, and 5 to 20 train the eight replications. The
// strength is chosen on tokens that neither uses.
struct token_split {
  std::size_t first_test;
  std::size_t first_training;
};
constexpr token_split reported{0, 5}, pilot{45, 21};

/// Trains on the speaker's `pair`-th two tokens of each digit, and tests on five others.
inline run hear(const speaker& voice, const bias& chosen, token_split split, std::size_t pair,
                std::uint64_t seed) {
  bias_problem problem{voice.name,
                       voice.tokens(split.first_training + 2 * pair, 2),
                       {.hidden = {20}, .optimizer = {0.05, 0.2}, .max_epochs = 299},
                       0};
  kbcc::dataset<> test = voice.tokens(split.first_test, 5);
  standardize(problem.data, test);
  const trained done = train_biased(problem, chosen, seed);
  const std::size_t units = done.network.hidden_units();
  double needed_alone = 0;
  std::vector<std::size_t> gone;
  for (std::size_t u = 0; u < units; ++u) {
    if (!can_spare(done.network, problem.data, {u})) ++needed_alone;
    gone.push_back(u);
    if (!can_spare(done.network, problem.data, gone)) gone.pop_back();
  }
  return {voice.name + ' ' + name_of(chosen.shape),
          seed,
          {{"strength", chosen.strength},
           {"needed_alone", needed_alone},
           {"functional", number(units - gone.size())},
           {"training", percent_right(done.network, problem.data)},
           {"transfer", percent_right(done.network, test)}}};
}

inline bias exponential_at(double strength) { return {kbcc::bias::exponential{0.01}, strength}; }

/// The strongest bias whose pilots transfer within one standard error of the best strength's.
inline bias tune_speech(study& s, const std::vector<speaker>& voices) {
  runs pilots{"speech-pilots"};
  std::vector<std::pair<double, kbcc::summary>> tried;
  for (const double strength : {0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0}) {
    std::vector<double> transfer;
    for (const speaker& voice : voices) {
      for (const run& row : s.replicate(voice.name + " pilot", 8, [&](kbcc::replication each) {
             return hear(voice, exponential_at(strength), pilot, each.index, each.seed);
           })) {
        transfer.push_back(row.measures.at("transfer"));
        pilots.rows.push_back(row);
      }
    }
    tried.emplace_back(strength, kbcc::summarize(transfer));
  }
  s.page.keep(pilots);
  const kbcc::summary best =
      std::ranges::max(tried, {}, [](const auto& each) { return each.second.mean; }).second;
  std::erase_if(
      tried, [&](const auto& each) { return each.second.mean < best.mean - best.standard_error; });
  return exponential_at(tried.back().first);
}

inline void speech_tables(study& s, const std::vector<speaker>& voices, const runs& raw) {
  std::vector<cells> means{
      {"Speaker", "Transfer %, standard", "Exponential", "Paired test", "Units, standard",
       "Exponential", "Paired test", "Each alone, standard", "Exponential"},
      {"the paper", "59 ± 1.9", "65 ± 2.8", "", "", "", "", "17 ± 0.56", "12 ± 0.71"}};
  std::vector<cells> each{
      {"Sample", "the paper"},     {"r1", "50 (18) → 64 (10)"}, {"r2", "60 (17) → 76 (13)"},
      {"r3", "62 (18) → 64 (14)"}, {"r4", "66 (14) → 74 (14)"}, {"r5", "62 (16) → 56 (11)"},
      {"r6", "66 (19) → 68 (14)"}, {"r7", "58 (18) → 54 (11)"}, {"r8", "58 (18) → 64 (9)"}};
  each.resize(1 + s.size(8));
  const variable transfer{raw, "transfer"}, units{raw, "functional"}, alone{raw, "needed_alone"};
  double better = 0, smaller = 0;
  for (const speaker& voice : voices) {
    const std::string plain = voice.name + " none", biased = voice.name + " exponential";
    const finding loss = s.stats.paired(transfer, plain, biased);
    const finding growth = s.stats.paired(units, biased, plain);
    if (loss.lower()) ++better;
    if (growth.lower()) ++smaller;
    means.push_back({voice.name, s.stats.mean(transfer, plain, 1),
                     s.stats.mean(transfer, biased, 1), loss.str(), s.stats.mean(units, plain, 1),
                     s.stats.mean(units, biased, 1), growth.str(), s.stats.mean(alone, plain, 1),
                     s.stats.mean(alone, biased, 1)});
    each[0].push_back(voice.name);
    for (std::size_t r = 0; r + 1 < each.size(); ++r) {
      const auto cell = [&](const std::string& group) {
        return text(transfer.of(group)[r], 0) + " (" + text(units.of(group)[r]) + ")";
      };
      each[r + 1].push_back(cell(plain) + " → " + cell(biased));
    }
  }
  s.page.table(means);
  s.page.say("Each replication: transfer in percent (functional units), standard → exponential.");
  s.page.table(each);
  const double all = number(voices.size());
  s.claim("speech: the bias leaves fewer units", text(smaller) + " of " + text(all) + " speakers",
          2 * smaller > all);
  s.claim("speech: the bias improves transfer", text(better) + " of " + text(all) + " speakers",
          2 * better > all);
}

/// Each speaker's first replication again, from 20 starts with and without the bias.
inline void transfer_figure(study& s, const std::vector<speaker>& voices,
                            const std::array<bias, 2>& methods) {
  runs raw{"speech-one-sample"};
  cells figures;
  double falling = 0;
  for (const speaker& voice : voices) {
    std::vector<kbcc::plot::series> dots;
    cells groups;
    for (const bias& method : methods) {
      const std::string& group = groups.emplace_back(voice.name + ' ' + name_of(method.shape));
      raw.add(s.replicate(group, 20, [&](kbcc::replication each) {
        return hear(voice, method, reported, 0, each.seed);
      }));
      dots.push_back({name_of(method.shape), raw.of(group, "functional"), raw.of(group, "transfer"),
                      false, true});
    }
    const finding r = s.stats.correlation({raw, "functional"}, "transfer", groups);
    if (r.lower()) ++falling;
    figures.push_back(
        kbcc::plot::curves(dots, {.title = voice.name + ": r = " + text(r.value, 2),
                                  .x = {.label = "functional units", .include = {2, 16}},
                                  .y = {.label = "transfer, %", .include = {40, 100}},
                                  .width = 320,
                                  .height = 220}));
  }
  s.page.keep(raw);
  s.page.figure("speech-transfer", kbcc::plot::panels(figures, 3, "Transfer against hidden units"),
                "Figure 5. Each dot is a network trained on the speaker's first sample.");
  s.claim("speech: fewer units go with better transfer",
          text(falling) + " of " + text(number(voices.size())) + " speakers",
          2 * falling > number(voices.size()));
}

inline void speech_experiment(study& s, const std::filesystem::path& cepstra) {
  s.page.heading(3, "Table 1 and Figure 5: spoken digits");
  if (!std::filesystem::exists(cepstra)) {
    s.page.say(
        "Skipped: there is no " + cepstra.string() +
        ". The recordings are published at "
        "https://github.com/Jakobovski/free-spoken-digit-dataset; scripts/make-cepstra makes "
        "the table from them, and --cepstra gives its path.");
    return;
  }
  std::vector<speaker> voices = read_speakers(cepstra);
  if (s.quick) voices.resize(1);
  const std::array methods{bias{kbcc::bias::none{}, 0}, tune_speech(s, voices)};
  runs raw{"speech"};
  for (const speaker& voice : voices)
    for (const bias& method : methods)
      raw.add(s.replicate(voice.name, 8, [&](kbcc::replication each) {
        return hear(voice, method, reported, each.index, each.seed);
      }));
  s.page.keep(raw);
  s.page.say(
      "The Free Spoken Digit Dataset (Zohar Jackson and contributors, CC BY-SA 4.0), not the "
      "paper's recordings. Strength " +
      text(methods[1].strength) +
      ". A unit can go if as many training tokens are named without it; counts are cumulative, "
      "except the paper's and those marked each alone.");
  speech_tables(s, voices, raw);
  transfer_figure(s, voices, methods);
}

}  // namespace papers
