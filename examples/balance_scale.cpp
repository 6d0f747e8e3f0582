// A study of development: in what order do 20 networks master the problems of the balance scale?
// See docs/balance-scale.md. Usage: example-balance_scale [FOLDER for the figure and the history]

#include <algorithm>
#include <array>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include <kbcc/analysis/replicate.hpp>
#include <kbcc/cascade/trainer.hpp>
#include <kbcc/io/file.hpp>
#include <kbcc/io/history.hpp>
#include <kbcc/plot/curves.hpp>
#include <kbcc/plot/panels.hpp>

namespace {

constexpr std::size_t networks = 20;
constexpr std::size_t first_problems = 100;
constexpr std::size_t lessons = 2000;  // output epochs, each of which brings one more problem
constexpr double biased = 0.9, unbiased = 0.2;  // shares of problems with equal distances
constexpr double mastery = 0.8;

struct problem {
  int left_weight, left_distance, right_weight, right_distance;

  /// 1 if the left side goes down, -1 if the right does, 0 if they balance.
  [[nodiscard]] int tilt() const {
    return std::clamp(left_weight * left_distance - right_weight * right_distance, -1, 1);
  }
  /// Siegler's types. There is none where both cues agree, or both are equal.
  [[nodiscard]] std::string type() const {
    const int by_weight = std::clamp(left_weight - right_weight, -1, 1);
    const int by_distance = std::clamp(left_distance - right_distance, -1, 1);
    if (by_weight == by_distance) return "";
    if (by_distance == 0) return "weight";
    if (by_weight == 0) return "distance";
    return tilt() == 0           ? "conflict-balance"
           : tilt() == by_weight ? "conflict-weight"
                                 : "conflict-distance";
  }
};

kbcc::dataset<> as_rows(const std::vector<problem>& problems) {
  kbcc::dataset<> rows{xt::xtensor<float, 2>::from_shape({problems.size(), 4}),
                       xt::xtensor<float, 2>::from_shape({problems.size(), 2})};
  for (std::size_t r = 0; r < problems.size(); ++r) {
    const problem& p = problems[r];
    const std::array inputs{p.left_weight, p.left_distance, p.right_weight, p.right_distance};
    for (std::size_t i = 0; i < 4; ++i) rows.inputs(r, i) = static_cast<float>(inputs[i]);
    rows.targets(r, 0) = 0.5F * static_cast<float>(p.tilt());
    rows.targets(r, 1) = -rows.targets(r, 0);
  }
  return rows;
}

problem encounter(kbcc::random_generator& random, double equal_distance_share) {
  const auto draw = [&] { return 1 + static_cast<int>(random.below(5)); };
  const bool equal = random.uniform() < equal_distance_share;
  for (;;) {
    const problem drawn{draw(), draw(), draw(), draw()};
    if ((drawn.left_distance == drawn.right_distance) == equal) return drawn;
  }
}

/// Every problem, of the 625, whose type starts with `type`.
kbcc::probe<> probe_for(const std::string& type) {
  std::vector<problem> problems;
  for (int i = 0; i < 625; ++i) {
    const problem each{1 + i % 5, 1 + i / 5 % 5, 1 + i / 25 % 5, 1 + i / 125};
    if (each.type().starts_with(type)) problems.push_back(each);
  }
  return {type, as_rows(problems)};
}

kbcc::history<> raise_one(const std::vector<kbcc::probe<>>& probes, double bias,
                          std::uint64_t seed) {
  kbcc::random_generator world(seed + 1);
  std::vector<problem> met(first_problems);
  for (problem& each : met) each = encounter(world, bias);

  // Within 0.25 of its target, an output is nearer to the right answer than to any other.
  kbcc::history<> history({.probes = probes, .goal = {.score_threshold = 0.25}});
  kbcc::cascade_trainer<> trainer(as_rows(met), {.stop_when_solved = false, .seed = seed});
  const auto meet_another = [&](const kbcc::progress<>& now) {
    if (now.phase != kbcc::phase_kind::output) return;
    met.push_back(encounter(world, bias));
    trainer.set_data(as_rows(met));
    if (met.size() == first_problems + lessons) now.stop();
  };
  trainer.train(history.observer({.on_epoch = meet_another}));
  return history;
}

/// A probe's share correct after each output epoch.
std::vector<double> course_of(const kbcc::history<>& history, const std::string& type) {
  std::vector<double> shares;
  for (const kbcc::observation& seen : history.observations())
    if (seen.when.event == kbcc::event_kind::epoch && seen.subject == type &&
        seen.measure == "correct")
      shares.push_back(seen.value);
  return shares;
}

/// The first output epoch with mastery, or one past the last.
std::size_t mastered_at(const kbcc::history<>& history, const std::string& type) {
  const std::vector<double> shares = course_of(history, type);
  const auto first = std::ranges::find_if(shares, [](double share) { return share >= mastery; });
  return 1 + static_cast<std::size_t>(first - shares.begin());
}

/// Returns the number of networks that follow the children's order.
std::size_t print_order(const std::vector<kbcc::history<>>& runs,
                        const std::vector<std::string>& types) {
  std::cout << "Problems   Mastered by   Output epoch: median (range)\n";
  for (const std::string& type : types) {
    std::vector<std::size_t> epochs;
    for (const kbcc::history<>& run : runs)
      if (const std::size_t epoch = mastered_at(run, type); epoch <= lessons)
        epochs.push_back(epoch);
    std::ranges::sort(epochs);
    std::cout << std::left << std::setw(11) << type << std::setw(14) << epochs.size();
    if (!epochs.empty())
      std::cout << static_cast<double>(epochs[(epochs.size() - 1) / 2] +
                                       epochs[epochs.size() / 2]) /
                       2
                << " (" << epochs.front() << " to " << epochs.back() << ')';
    std::cout << '\n';
  }
  std::size_t in_order = 0;
  for (const kbcc::history<>& run : runs)
    if (mastered_at(run, "weight") < mastered_at(run, "distance") &&
        mastered_at(run, "distance") < mastered_at(run, "conflict"))
      ++in_order;
  std::cout << "Weight, then distance, then conflict: " << in_order << " of " << networks
            << " networks\n";
  return in_order;
}

std::string chart(const std::vector<kbcc::history<>>& runs, const std::string& title,
                  const std::vector<std::string>& types) {
  std::vector<kbcc::plot::series> means;
  for (const std::string& type : types) {
    means.push_back({.name = type, .y = std::vector<double>(lessons)});
    for (const kbcc::history<>& run : runs) {
      const std::vector<double> shares = course_of(run, type);
      for (std::size_t e = 0; e < shares.size(); ++e)
        means.back().y[e] += 100 * shares[e] / networks;
    }
  }
  return kbcc::plot::curves(means, {.title = title,
                                    .x = {.label = "output epoch", .log = true},
                                    .y = {.label = "mean % correct", .include = {0, 100}},
                                    .width = 440});
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> types{"weight", "distance", "conflict"};
  const std::vector<std::string> conflicts{"conflict-weight", "conflict-distance",
                                           "conflict-balance"};
  std::vector<kbcc::probe<>> probes;
  for (const auto& list : {types, conflicts})
    for (const std::string& type : list) probes.push_back(probe_for(type));
  const auto study = [&](double bias) {
    return kbcc::replicate({.runs = networks}, [&](kbcc::replication run) {
      return raise_one(probes, bias, run.seed);
    });
  };
  const std::vector<kbcc::history<>> runs = study(biased);
  std::cout << "Biased toward equal distances\n";
  const std::size_t in_order = print_order(runs, types);
  std::cout << "\nUnbiased\n";
  print_order(study(unbiased), types);

  if (argc > 1) {
    const std::filesystem::path folder = argv[1];
    kbcc::save_history(runs, folder / "balance-scale.csv");
    kbcc::write_file(
        folder / "balance-scale.svg",
        kbcc::plot::panels(
            {chart(runs, "Problem types", types), chart(runs, "Conflict problems", conflicts)}, 2,
            "Mean accuracy of 20 networks on each type of balance-scale problem"));
  }
  return 2 * in_order > networks ? 0 : 1;
} catch (const kbcc::error& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
