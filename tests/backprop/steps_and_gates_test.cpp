// Bundle: fit
// Single steps, gates, lookups and classes by index, each against a plainer way to the same end.
#include <doctest/doctest.h>

#include <cmath>

#include <kbcc/fit/trainers.hpp>
#include <kbcc/loss/cross_entropy.hpp>
#include <kbcc/unit/all.hpp>

#include "support/errors.hpp"
#include "support/tables.hpp"

namespace {

using any_trainer = kbcc::any_backprop_trainer<>;

kbcc::dataset<> line_rows(std::size_t count) {
  const support::sample rows =
      support::draw(count, 3, 1, [](auto x, auto& random) { return x[0] + 0.3 * random.normal(); });
  return kbcc::make_dataset(rows.x, rows.y);
}

kbcc::network<> small_network(const kbcc::function<>& output, std::size_t outputs) {
  return kbcc::layered<float>(3, {{kbcc::unit::tanh{}, 4}, {output, outputs}});
}

}  // namespace

TEST_CASE("steps add up to epochs") {
  const any_trainer::options chosen{
      .optimizer = kbcc::optimizer::adam{.warm_up = 0.3}, .batch = 16, .max_epochs = 2};
  any_trainer whole(small_network(kbcc::unit::linear{}, 1), line_rows(100), chosen);
  any_trainer parted(whole.network(), line_rows(100), chosen);
  for (int epoch = 0; epoch < 2; ++epoch) {
    const double loss = whole.epoch()->loss;
    parted.steps(3);
    CHECK(parted.network() != whole.network());
    CHECK(parted.steps(100)->loss == loss);
    CHECK((parted.network() == whole.network()));
  }
}

TEST_CASE("classes by index train as a column for each does") {
  kbcc::dataset<> indexed = line_rows(90), spread = indexed;
  indexed.classes = 3;
  spread.targets = xt::xtensor<float, 2>({90, 3}, 0);
  for (std::size_t r = 0; r < 90; ++r) {
    indexed.targets(r, 0) = static_cast<float>(r % 3);
    spread.targets(r, r % 3) = 1;
  }
  const kbcc::network<> start = small_network(kbcc::unit::softmax{}, 3);
  for (const std::size_t batch : {1U, 32U, 90U}) {
    const any_trainer::options chosen{.loss = kbcc::loss::cross_entropy{}, .batch = batch};
    any_trainer one(start, indexed, chosen), other(start, spread, chosen);
    CHECK(one.epoch()->loss == other.epoch()->loss);
    CHECK((one.network() == other.network()));
  }
  indexed.targets(4, 0) = 3;
  support::check_error([&] { return any_trainer(start, indexed).rows(); }, {"row 5", "0 to 2"});
}

TEST_CASE("a blank target trains nothing") {
  kbcc::dataset<> rows = line_rows(40);
  xt::xtensor<float, 2> both({40, 2}, kbcc::no_target<float>);
  for (std::size_t r = 0; r < 40; ++r) both(r, 0) = rows.targets(r, 0);
  rows.targets = both;
  const kbcc::network<> start = small_network(kbcc::unit::linear{}, 2);
  any_trainer trainer(start, rows, {.batch = 8});
  CHECK(trainer.epoch()->loss < 10);
  const kbcc::block<>& outputs = trainer.network().output_block();
  CHECK(outputs.weight(0, 1) != start.output_block().weight(0, 1));
  CHECK(outputs.weight(1, 1) == start.output_block().weight(1, 1));
}

TEST_CASE("gates close on what is useless, and those that are shared move as one") {
  kbcc::network<> net(3);
  net.add(kbcc::block<>::per_input(kbcc::unit::linear{}, {0, 1, 2, 0}));
  net.add({kbcc::unit::linear{}, {3, 4}, 1});
  any_trainer::options chosen{
      .optimizer = kbcc::optimizer::adam{.rate = 0.03, .decay = 0.2},
      .batch = 64,
      .gates = kbcc::gate_options{.gate_of = {0, 1, 2, 0}, .strength = 0.05},
      .stop_when_solved = false,
      .max_epochs = 60};
  any_trainer trainer(net, line_rows(640), chosen);
  trainer.train();
  const kbcc::block<>& gates = trainer.network().blocks()[0];
  CHECK(gates.weight(0, 0) == gates.weight(3, 0));
  CHECK(gates.weight(0, 0) > 0.2);
  CHECK(std::abs(gates.weight(1, 1)) + std::abs(gates.weight(2, 2)) < 0.02);
  chosen.gates->block = 1;
  support::check_error([&] { return any_trainer(net, chosen).rows(); }, {"per-input"});
}

TEST_CASE("lookups learn each category's effect, and leave an absent one alone") {
  kbcc::dataset<> rows = line_rows(600);
  rows.categories.resize({600, 1});
  for (std::uint32_t r = 0; r < 600; ++r) {
    rows.categories(r, 0) = r % 20;
    rows.targets(r, 0) = std::sin(static_cast<float>(r % 20));
  }
  kbcc::network<> net(3);
  net.add({kbcc::unit::linear{}, {0, 3}, 1});
  net.weight(0, 0, 2) = 1;
  const any_trainer::options chosen{.optimizer = kbcc::optimizer::adam{},
                                    .batch = 32,
                                    .lookups = {{{2, xt::xtensor<float, 2>({21, 1}, 0)}}},
                                    .stop_when_solved = false,
                                    .max_epochs = 30};
  any_trainer trainer(net, rows, chosen);
  CHECK(trainer.train().error.loss < 1e-3);
  CHECK(trainer.lookups()[0].vectors(20, 0) == 0);
  rows.categories(7, 0) = 21;
  support::check_error([&] { trainer.set_data(rows); }, {"row 8", "category 21"});
}

TEST_CASE("a policy in a variant gets the defaults that it gets alone") {
  using chosen_pool =
      kbcc::candidate_pool<float, kbcc::score::scaled_covariance,
                           std::variant<kbcc::optimizer::quickprop, kbcc::optimizer::adam>>;
  CHECK(std::get<0>(chosen_pool::options{}.optimizer).epsilon ==
        kbcc::candidate_pool<>::options{}.optimizer.epsilon);
  using newton_trainer = kbcc::cascade_trainer<kbcc::candidate_pool<>, kbcc::solver::newton>;
  CHECK(kbcc::any_cascade_trainer<>::options{.solver = kbcc::solver::newton{}}.slope_offset ==
        newton_trainer::options{}.slope_offset);
  CHECK(kbcc::any_cascade_trainer<>::options{}.slope_offset ==
        kbcc::cascade_trainer<>::options{}.slope_offset);
}
