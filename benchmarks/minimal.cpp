// How small kbcc::minimize gets: kbcc-minimal [DATA_FOLDER] [FIRST_SEED]. No setting but the
// starting size and the goal differs between problems.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include <kbcc/data/shapes.hpp>
#include <kbcc/io/read_table.hpp>
#include <kbcc/kbcc.hpp>

namespace {

/// What several runs ended at.
struct tally {
  std::map<std::size_t, int> sizes;
  int runs = 0, successes = 0;
  double units = 0, seconds = 0;

  void add(const kbcc::minimized<>& model, bool success) {
    ++sizes[model.network().hidden_units()];
    ++runs;
    successes += success ? 1 : 0;
    units += static_cast<double>(model.network().hidden_units());
    seconds += model.summary().seconds;
  }

  void print(const std::string& name, const char* success) const {
    std::printf("%-18s %d of %d %s; mean %.2f units; %.0f ms a run; units x runs:", name.c_str(),
                successes, runs, success, units / runs, 1000 * seconds / runs);
    for (const auto& [size, count] : sizes) std::printf(" %zu x %d", size, count);
    std::printf("\n");
  }
};

void exact_problem(const char* name, std::size_t hidden, std::uint64_t first,
                   const std::function<kbcc::dataset<>(std::uint64_t)>& make) {
  tally all;
  for (std::uint64_t seed = first; seed < first + 100; ++seed) {
    const kbcc::dataset<> data = make(seed);
    const auto small = kbcc::minimize(data.inputs, data.targets,
                                      {.exact = true, .hidden = {hidden}, .seed = seed});
    all.add(small, kbcc::evaluate(small, data.inputs, data.targets).accuracy == 1);
  }
  all.print(name, "solved");
}

/// Standard normal inputs, and the teacher's answers with noise of 0.1.
kbcc::dataset<> taught(const kbcc::network<>& teacher, std::size_t rows,
                       kbcc::random_generator& random) {
  kbcc::dataset<> data{xt::xtensor<float, 2>::from_shape({rows, teacher.inputs()})};
  for (float& x : data.inputs.storage()) x = static_cast<float>(random.normal());
  data.targets = teacher.predict(data.inputs);
  for (float& y : data.targets.storage()) y += static_cast<float>(0.1 * random.normal());
  return data;
}

void teacher_problem(const kbcc::function<>& unit, std::uint64_t first) {
  tally all;
  for (std::uint64_t seed = first; seed < first + 20; ++seed) {
    const auto teacher = kbcc::layered<float>(8, {{unit, 5}, {kbcc::unit::linear{}, 1}}, ~seed, 1);
    kbcc::random_generator random(seed);
    const kbcc::dataset<> rows = taught(teacher, 1000, random);
    const kbcc::dataset<> fresh = taught(teacher, 10'000, random);
    const auto small = kbcc::minimize(rows.inputs, rows.targets, {.hidden = {40}, .seed = seed});
    const auto error = [&](const kbcc::model<>& model) {
      return std::pow(kbcc::evaluate(model, fresh.inputs, fresh.targets).rmse, 2);
    };
    all.add(small, small.network().hidden_units() <= 6 &&
                       error(small) <= 1.1 * error(kbcc::model<>(teacher)));
  }
  all.print(std::string(unit->name()) + " teacher", "at 6 or fewer and within 10%");
}

/// Keeps the units with the largest product of incoming and outgoing norms.
kbcc::model<> by_magnitude(const kbcc::model<>& large, std::size_t units) {
  const kbcc::network<>& net = large.network();
  std::vector<std::size_t> order(net.hidden_units());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, [&](std::size_t unit) {
    double in = 0;
    double out = 0;
    for (std::size_t i = 0; i < net.inputs(); ++i)
      in += std::pow(net.blocks()[0].weight(unit, i), 2);
    for (std::size_t o = 0; o < net.outputs(); ++o)
      out += std::pow(net.blocks()[1].weight(o, unit), 2);
    return in * out;
  });
  order.resize(order.size() - units);
  return {kbcc::remove_parts(net, order), large.encoding()};
}

void digits(const std::filesystem::path& folder, const std::string& name, std::uint64_t first) {
  const kbcc::table rows = kbcc::read_table(folder / name / (name + ".tra"));
  const kbcc::table test = kbcc::read_table(folder / name / (name + ".tes"));
  constexpr auto backprop = kbcc::method::backprop;
  constexpr int seeds = 10;
  tally all;
  std::map<std::string, double> accuracy;
  for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
    const auto score = [&](const char* label, const kbcc::model<>& model) {
      accuracy[label] += 100 * kbcc::evaluate(model, test).accuracy / seeds;
    };
    const auto small = kbcc::minimize(rows, {.hidden = {256}, .seed = seed});
    const kbcc::model<>& large = small.path().front().model;
    all.add(small, !small.shrinkage().unchanged());
    score("256 units, head of the path", large);
    score("256 units, by fit",
          kbcc::fit(rows, {.method = backprop, .hidden = {256}, .seed = seed}));
    score("32 units, on the path", small.at_most(32).model);
    score("32 units, by magnitude and retrained",
          kbcc::fit(rows, {.method = backprop, .from = by_magnitude(large, 32), .seed = seed}));
    score("32 units, from scratch",
          kbcc::fit(rows, {.method = backprop, .hidden = {32}, .seed = seed}));
    score("the size chosen", small);
  }
  all.print(name, "shrank");
  for (const auto& [label, mean] : accuracy)
    std::printf("  %-38s %.2f%%  %+.2f\n", label.c_str(), mean,
                mean - accuracy.at("256 units, head of the path"));
}

}  // namespace

int main(int argc, char** argv) try {
  const std::uint64_t first = argc > 2 ? std::stoull(argv[2]) : 1;
  exact_problem("XOR", 10, first, [](std::uint64_t) { return kbcc::parity(2); });
  exact_problem("parity-4", 10, first, [](std::uint64_t) { return kbcc::parity(4); });
  exact_problem("mesh", 16, first,
                [](std::uint64_t seed) { return kbcc::triangular_mesh(192, seed); });
  teacher_problem(kbcc::unit::tanh{}, first);
  teacher_problem(kbcc::unit::sigmoid{}, first);
  teacher_problem(kbcc::unit::relu{}, first);
  if (argc > 1)
    for (const char* name : {"pendigits", "optdigits"}) digits(argv[1], name, first);
} catch (const std::exception& fault) {
  std::fprintf(stderr, "%s\n", fault.what());
  return 1;
}
