// Two options that shape a cascade: siblings keep it shallow, and cessation ends its growth when
// there is nothing more to learn. See docs/modelling.md.

#include <cstdint>
#include <iostream>

#include <kbcc/cascade/trainer.hpp>
#include <kbcc/data/problems.hpp>

namespace {

using trainer = kbcc::cascade_trainer<>;
constexpr std::uint64_t runs = 100;

struct means {
  double units = 0, depth = 0, since_gain = 0;
  std::size_t solved = 0;
};

/// The recruits after the last one that took 1% off the error.
double since_last_gain(const kbcc::training_result& result) {
  double count = 0;
  for (std::size_t p = 2; p < result.phases.size(); p += 2)
    count = result.phases[p].error < 0.99 * result.phases[p - 2].error ? 0 : count + 1;
  return count;
}

means study(const char* name, const kbcc::dataset<>& data, trainer::options options) {
  means all;
  for (options.seed = 1; options.seed <= runs; ++options.seed) {
    trainer one(data, options);
    const kbcc::training_result result = one.train();
    all.units += static_cast<double>(one.network().hidden_units()) / runs;
    all.depth += static_cast<double>(one.network().depth()) / runs;
    all.since_gain += since_last_gain(result) / runs;
    all.solved += result.solved() ? 1U : 0U;
  }
  std::cout << name << ": " << all.solved << " of " << runs << " solved, " << all.units
            << " units in " << all.depth << " layers, " << all.since_gain
            << " since the last gain\n";
  return all;
}

kbcc::dataset<> random_targets(std::size_t rows) {
  kbcc::random_generator random(rows);
  kbcc::dataset<> data{xt::xtensor<float, 2>::from_shape({rows, 2}),
                       xt::xtensor<float, 2>::from_shape({rows, 1})};
  for (float& x : data.inputs.storage()) x = static_cast<float>(random.within(1));
  for (float& t : data.targets.storage()) t = random.below(2) == 0 ? -0.5F : 0.5F;
  return data;
}

}  // namespace

int main() {
  // Fahlman's constants for two spirals.
  const trainer::options spirals{.pool = {.optimizer = {.epsilon = 100, .decay = 0}},
                                 .solver = {.epsilon = 1},
                                 .phase = {.patience = 12}};
  trainer::options options = spirals;
  options.pool.candidates = {{.function = kbcc::unit::sigmoid{}, .copies = 4},
                             {.function = kbcc::unit::sigmoid{}, .copies = 4, .sibling = true}};
  const means plain = study("Spirals", kbcc::two_spirals(), spirals);
  const means shallow = study("Spirals, with siblings", kbcc::two_spirals(), options);
  std::cout << "Siblings give " << shallow.depth / plain.depth << " times the depth, and "
            << shallow.units / plain.units << " times the units\n";

  options = spirals;
  options.cessation = kbcc::cessation_options{.change = 0.01, .patience = 2};
  const means learnable = study("Spirals, with cessation", kbcc::two_spirals(), options);
  study("Parity-8", kbcc::parity(8), {});
  study("Parity-8, with cessation", kbcc::parity(8), {.cessation = options.cessation});
  study("Parity-8, with a patience of 4", kbcc::parity(8), {.cessation = {{.patience = 4}}});
  study("200 random targets, with cessation", random_targets(200),
        {.cessation = options.cessation});
  const means noise = study("1000 random targets, with cessation", random_targets(1000),
                            {.cessation = options.cessation});
  const bool siblings_pay =
      shallow.depth <= 0.6 * plain.depth && shallow.units <= 1.15 * plain.units;
  return siblings_pay && noise.since_gain <= 4 && 10 * learnable.solved > 9 * runs ? 0 : 1;
}
