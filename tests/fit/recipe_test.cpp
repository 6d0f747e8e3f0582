// Bundle: fit
// Each recipe on its own, and the parts that the default is made of.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include <kbcc/kbcc.hpp>

#include "support/errors.hpp"
#include "support/tables.hpp"

namespace {

kbcc::table drawn(std::size_t rows, std::size_t inputs, std::uint64_t seed,
                  const support::teacher& truth) {
  const support::sample made = support::draw(rows, inputs, seed, truth);
  return kbcc::make_table(made.x, made.y);
}

const support::teacher stairs = [](auto x, auto& random) {
  return (x[0] > 0.5 ? 2 : 0) + x[1] * x[2] + 0.2 * random.normal();
};

/// The hidden units that read one input.
std::size_t readers_of(const kbcc::network<>& net, std::size_t input) {
  std::size_t count = 0;
  for (const kbcc::block<>& each : net.blocks())
    count += static_cast<std::size_t>(std::ranges::count(each.columns(), input));
  return count;
}

}  // namespace

TEST_CASE("the linear recipe finds a plane, and holds back on noise") {
  const kbcc::fit_options<> options;
  const kbcc::table plane =
      drawn(200, 4, 1, [](auto x, auto& /*random*/) { return 2 * x[0] - x[3]; });
  kbcc::search<> run(plane, options);
  const kbcc::trial<> best = run.run(kbcc::recipe::linear{}, run.hold_out(5, 5));
  CHECK(best.error < 1e-6 * run.baseline().error);
  CHECK(best.members.size() == 5);
  CHECK(best.row_errors.size() == 200);

  const kbcc::table noise =
      drawn(60, 30, 2, [](auto /*x*/, auto& random) { return random.normal(); });
  kbcc::search<> other(noise, options);
  const kbcc::trial<> start = other.hold_out(5, 5);
  const double loose =
      other.run(kbcc::recipe::linear{.first_ridge = 1e-3, .stages = 1}, start).error;
  CHECK(other.run(kbcc::recipe::linear{}, start).error < 0.8 * loose);
}

TEST_CASE("gates close on useless inputs, and the model then hardly reads them") {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const auto model = kbcc::fit(drawn(1500, 30, seed, stairs), {.seed = seed});
    CHECK(kbcc::evaluate(model, drawn(3000, 30, 10 + seed, stairs)).rmse < 0.36);
    std::size_t useful = 0, useless = 0;
    for (std::size_t input = 0; input < 30; ++input)
      (input < 3 ? useful : useless) += readers_of(model.network(), input);
    CHECK(useless / 27 < useful / 3 * 2 / 3);
    support::sample rows = support::draw(500, 30, 20, stairs);
    const auto before = model.predict(rows.x);
    for (std::size_t r = 0; r < 500; ++r) std::fill_n(&rows.x(r, 3), 27, 0);
    CHECK(kbcc::mean_square_gap(model.predict(rows.x), before) < 0.01);
  }
}

TEST_CASE("taking the gates into the weights changes no answer") {
  const kbcc::fit_options<> options;
  const kbcc::table rows = drawn(100, 3, 1, stairs);
  kbcc::search<> run(rows, options);
  kbcc::fold<> all = run.whole();
  kbcc::member<> start{run.task.start};
  kbcc::gated_network<> made(all, start, {});
  kbcc::random_generator random(1);
  kbcc::network<> gated(3);
  for (kbcc::block<> each : made.net.blocks()) {
    each.randomize(random, 0.5);
    gated.add(each);
  }
  const kbcc::network<> plain = kbcc::without_gates(gated, made.gate_block);
  CHECK(plain.hidden_units() == gated.hidden_units() - 12);
  const auto& x = run.task.data.inputs;
  CHECK(kbcc::mean_square_gap(plain.predict(x), gated.predict(x)) < 1e-10);
}

TEST_CASE("an average answers the mean of its members, each with its own vectors") {
  const kbcc::fit_options<> options;
  kbcc::table rows = drawn(600, 3, 1, stairs);
  std::vector<std::string> shops;
  shops.reserve(600);
  for (std::size_t r = 0; r < 600; ++r) shops.push_back("s" + std::to_string(r % 50));
  kbcc::table wide;
  wide.add_column("shop", shops).add_cells(rows.cells(0)).add_cells(rows.cells(3));
  kbcc::search<> run(wide, options);
  REQUIRE(run.task.lookups.size() == 1);
  std::vector<kbcc::member<>> members = run.run(kbcc::recipe::gated{}, run.hold_out(3, 3)).members;

  xt::xtensor<float, 2> mean({600, 1}, 0);
  for (kbcc::member<>& each : members) {
    mean += each.network.predict(kbcc::inputs_for(run.task, each, run.task.data)) / 3;
    each.network = kbcc::behind_copies(each.network);
  }
  const kbcc::member<> joined = kbcc::average<float>(members, std::vector(3, 1.0 / 3));
  CHECK(kbcc::mean_square_gap(
            joined.network.predict(kbcc::inputs_for(run.task, joined, run.task.data)), mean) <
        1e-10);
  const kbcc::scaling scale = run.task.how.targets[0].scale;
  const auto answers = kbcc::model_of(joined, run.task.how).predict(wide);
  for (std::size_t r = 0; r < 600; ++r)
    REQUIRE(answers(r, 0) ==
            doctest::Approx(scale.centre + scale.spread * mean(r, 0)).epsilon(1e-4));
}

TEST_CASE("pruning removes dead and unread units, and no others") {
  auto net = kbcc::layered<float>(3, {{kbcc::unit::relu{}, 8}, {kbcc::unit::linear{}, 1}}, 1, 1);
  for (std::size_t k = 0; k < 8; ++k) net.offset(0, k) = 0.5, net.weight(1, 0, k) = 1;
  net.offset(0, 2) = -100;
  net.weight(1, 0, 5) = 0;
  const support::sample rows = support::draw(200, 3, 1, stairs);
  const auto x = kbcc::make_dataset(rows.x, rows.y).inputs;
  const kbcc::network<> smaller = kbcc::without_weak_units(net, x, 1e-8);
  CHECK(smaller.hidden_units() == 6);
  CHECK(kbcc::mean_square_gap(smaller.predict(x), net.predict(x)) < 1e-8);
}

TEST_CASE("single units find a fast sine, and grow within the budget") {
  const support::teacher wave = [](auto x, auto& /*random*/) { return std::sin(3 * x[0]); };
  const kbcc::table rows = drawn(150, 1, 1, wave);
  const kbcc::fit_options<> options{.max_units = 4};
  kbcc::search<> run(rows, options);
  const kbcc::trial<> best = run.run(kbcc::recipe::single_units{}, run.hold_out(5, 5));
  CHECK(best.error < 0.1 * run.baseline().error);
  CHECK(run.adopt(best).network.hidden_units() <= 4);
}

TEST_CASE("neighbours agree on spirals, disagree on parity, and say nothing of coin flips") {
  const kbcc::neighbour_test<> spirals(kbcc::two_spirals());
  CHECK(spirals.correlation() > 0.3);
  CHECK(spirals.chance(1) == 0);
  CHECK(kbcc::neighbour_test<>(kbcc::parity(5)).correlation() < -0.9);
  double chance = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const support::sample rows =
        support::draw(80, 2, seed, [](auto /*x*/, auto& random) { return random.below(2); });
    chance += kbcc::neighbour_test<>(kbcc::make_dataset(rows.x, rows.y)).chance(seed, 100) / 40;
  }
  CHECK(chance == doctest::Approx(0.5).epsilon(0.15));
}

TEST_CASE("more effort gives more members") {
  const kbcc::table rows = drawn(300, 4, 1, stairs);
  std::size_t recruits = 0;
  for (const kbcc::effort level : {kbcc::effort::quick, kbcc::effort::normal, kbcc::effort::best}) {
    const auto model = kbcc::fit(rows, {.effort = level});
    CHECK(model.summary().recruits.size() >
          std::exchange(recruits, model.summary().recruits.size()));
    CHECK(kbcc::evaluate(model, drawn(1000, 4, 2, stairs)).r2 > 0.8);
  }
}

TEST_CASE("a recipe's constants can be changed") {
  const kbcc::table rows = drawn(500, 4, 1, stairs);
  kbcc::recipe::table lean;
  lean.folds.members = 2;
  lean.networks.shape.widths = {16};
  const auto model = kbcc::fit(rows, lean, {.seed = 2});
  CHECK(model.summary().recruits.size() == 2);
}
