// A way of learning that the library does not have: random Fourier features (Rahimi and Recht,
// 2007), of which each stage adds more. `fit` runs it on every fold, lets held-out rows choose the
// stage, and averages the folds' networks.

#include <cmath>
#include <iostream>
#include <numbers>

#include <kbcc/kbcc.hpp>

struct random_waves {
  std::size_t waves = 16;  // in each stage
  std::size_t stages = 6;
  double frequency = 1.5;
  kbcc::stage_rule stopping{.patience = 2};

  kbcc::learner<> start(kbcc::fold<>& fold) const {
    return [this, &fold](kbcc::member<>& member) {
      kbcc::network<>& net = member.network;
      const kbcc::block<> outputs = net.remove_output();
      kbcc::block<> added(kbcc::unit::sine{}, {0, net.inputs()}, waves);
      kbcc::random_generator random(fold.next_seed());
      added.randomize(random, frequency);
      net.add(added);
      net.add(outputs.reading({0, net.columns()}));

      auto settings = fold.cascade_settings();
      settings.solver = kbcc::solver::newton{};
      settings.bias = fold.bias_or(0.01);
      settings.stop_when_solved = false;
      kbcc::any_cascade_trainer<> trainer(net, fold.rows, settings);
      trainer.output_phase(fold.watcher());
      net = trainer.network();
      return net.hidden_units() < waves * stages;
    };
  }
};

namespace {

kbcc::table hills(std::size_t rows, std::uint64_t seed) {
  kbcc::random_generator random(seed);
  std::vector<double> east(rows), north(rows), height(rows);
  for (std::size_t r = 0; r < rows; ++r) {
    east[r] = random.within(std::numbers::pi);
    north[r] = random.within(std::numbers::pi);
    height[r] = std::sin(east[r]) * std::cos(north[r]) + 0.05 * random.normal();
  }
  kbcc::table made;
  made.add_column("east", east).add_column("north", north).add_column("height", height);
  return made;
}

}  // namespace

int main() {
  const kbcc::table rows = hills(500, 1);
  const auto model = kbcc::fit(rows, random_waves{.frequency = 2});
  const double r2 = kbcc::evaluate(model, hills(2000, 2)).r2;
  std::cout << "R^2 " << r2 << " on new rows, from " << model.network().hidden_units()
            << " hidden values\n";
  return r2 > 0.97 ? 0 : 1;
}
