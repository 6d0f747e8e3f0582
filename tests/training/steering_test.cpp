// Bundle: fit

// Changing a trainer's rows and weights as it runs, and deciding when it ends.

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/errors.hpp"
#include "support/recipes.hpp"
#include "support/samples.hpp"

namespace {

double plain_squared_error(const kbcc::network<>& net, const kbcc::dataset<>& data) {
  double sum = 0, total = 0;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    const double weight = data.weights.empty() ? 1 : data.weights[r];
    sum += weight * std::pow(reference::columns(net, data, r).back() - data.targets(r, 0), 2);
    total += weight;
  }
  return sum * static_cast<double>(data.rows()) / total;
}

}  // namespace

TEST_CASE("a set that grows after every epoch is learned, by every solver and score") {
  const auto data = kbcc::parity<float>(5);
  for (const auto& options : support::cascade_recipes()) {
    support::any_cascade trainer(support::first_rows(data, 8), options);
    const auto grow = [&](const kbcc::progress<>& now) {
      const auto rows = support::first_rows(data, 8 + now.epochs / 4);
      trainer.set_data(rows);
      support::check_close(trainer.measure().squared_error, plain_squared_error(now.network, rows),
                           1e-3);
    };
    const auto finish = [&](const kbcc::progress<>& /*now*/, const kbcc::phase_result& phase) {
      if (phase.reason == kbcc::stop_reason::solved) trainer.set_data(data);
    };
    CHECK(trainer.train({grow, finish}).reason == kbcc::stop_reason::solved);
    CHECK(trainer.rows() == data.rows());
  }
}

TEST_CASE("being given the same rows again costs a phase neither its memory nor its pool") {
  const auto data = kbcc::parity<float>(4);
  for (std::size_t recipe = 0; recipe < 2; ++recipe) {
    support::any_cascade calm(data, support::cascade_recipes()[recipe]);
    support::any_cascade fed(data, support::cascade_recipes()[recipe]);
    calm.train();
    fed.train({[&](const kbcc::progress<>& /*now*/) { fed.set_data(data); }});
    CHECK(fed.network() == calm.network());
  }
}

TEST_CASE("row weights go to the rows that they were given for, though those are stored mixed") {
  auto data = support::random_rows<float>(300, 3, 1, true);
  const std::vector<float> weights = std::exchange(data.weights, {});
  auto options = support::cascade_recipes()[2];
  options.max_recruits = 1;
  support::any_cascade cascade(data, options);
  support::any_backprop layered(data, {.batch = 16});
  cascade.train();
  data.weights = weights;
  const auto check = [&](auto& trainer) {
    trainer.set_row_weights(weights);
    support::check_close(trainer.measure().squared_error,
                         plain_squared_error(trainer.network(), data), 1e-4);
    support::check_error([&] { trainer.set_row_weights(std::vector{1.F}); }, {"300 rows"});
  };
  check(cascade);
  check(layered);
}

TEST_CASE("an encoder passes everything through its recruits") {
  kbcc::dataset<> data = kbcc::parity<float>(3);
  data.targets = data.inputs;
  for (auto options : support::cascade_recipes()) {
    options.encoder = true;
    support::any_cascade trainer(data, options);
    const auto unconnected = [](const kbcc::progress<>& now) {
      for (std::size_t i = 0; i < 9; ++i)
        REQUIRE(now.network.output_block().weight(i / 3, i % 3) == 0);
    };
    const kbcc::training_result result = trainer.train({unconnected});
    CHECK(result.solved());
    CHECK(result.recruits.size() >= 2);
    CHECK(result.recruits.size() <= 6);
  }
}

TEST_CASE("around a fixed weight, Newton's first step is still the least-squares answer") {
  auto data = support::random_rows<float>(50, 2, 1);
  for (std::size_t r = 0; r < data.rows(); ++r) {
    data.inputs(r, 1) = data.inputs(r, 0);
    data.targets(r, 0) = 3 * data.inputs(r, 0) + 1;
  }
  support::any_cascade trainer(data,
                               {.output = kbcc::unit::linear{}, .solver = kbcc::solver::newton{}});
  trainer.fix_weight({.input = 1}, -2);
  trainer.output_epoch();
  CHECK(trainer.weight({.input = 1}) == -2);
  support::check_close(trainer.weight({.input = 0}), 5, 1e-3);
  support::check_close(trainer.weight({.input = kbcc::connection::offset}), 1, 1e-3);
}

TEST_CASE("candidates take nothing from masked inputs, and a frozen weight can be set") {
  const auto data = support::random_rows<float>(40, 3, 1);
  for (auto options : support::cascade_recipes()) {
    options.pool.candidates[0].masked_inputs = {0, 2};
    options.max_recruits = 3;
    support::any_cascade trainer(data, options);
    trainer.train();
    for (const kbcc::block<>& unit : trainer.network().hidden_blocks())
      CHECK((unit.weight(0, 0) == 0 && unit.weight(0, 1) != 0 && unit.weight(0, 2) == 0));
    const double before = trainer.measure().squared_error;
    trainer.set_weight({.block = 0, .input = 2}, 4);
    CHECK(trainer.measure().squared_error != before);
    support::check_close(trainer.measure().squared_error,
                         plain_squared_error(trainer.network(), data), 1e-3);
  }
}

TEST_CASE("masked and fixed weights stay put under every optimizer, until they are released") {
  namespace optimizer = kbcc::optimizer;
  for (const optimizer::any& chosen :
       std::vector<optimizer::any>{optimizer::gradient_descent{}, optimizer::adam{},
                                   optimizer::irprop{}, optimizer::quickprop{}}) {
    support::any_backprop trainer(support::random_rows<float>(20, 2, 1),
                                  {.hidden = {2},
                                   .optimizer = chosen,
                                   .bias = {kbcc::bias::decay{}, 1e-3},
                                   .max_epochs = 1000});
    const kbcc::network<> start = trainer.network();
    trainer.mask(0, {{true, false}, {false, true}});
    const kbcc::connection threshold{.block = 0, .unit = 1, .input = kbcc::connection::offset};
    trainer.fix_weight(threshold, -1.5F);
    for (int epoch = 0; epoch < 300; ++epoch) REQUIRE(trainer.epoch());
    const kbcc::block<>& hidden = trainer.network().blocks()[0];
    CHECK((hidden.weight(0, 1) == 0 && hidden.weight(1, 0) == 0 && hidden.offset(1) == -1.5F));
    CHECK(hidden.weight(0, 0) != start.blocks()[0].weight(0, 0));
    trainer.release_weight(threshold);
    trainer.epoch();
    CHECK(hidden.offset(1) != -1.5F);
    CHECK(std::abs(hidden.offset(1) + 1.5F) < 1);
    support::check_error([&] { trainer.mask(0, {{true, false}}); }, {"2 by 2"});
    support::check_error([&] { trainer.set_weight({.block = 2}, 0); }, {"no block 2"});
    support::check_error([&] { trainer.set_weight({.input = 2}, 0); }, {"no input 2"});
    support::check_error([&] { trainer.set_weight({}, support::not_a_number<float>); }, {"finite"});
  }
}

TEST_CASE("cessation ends growth on random targets, and not on learnable ones") {
  auto options = support::cascade_recipes()[0];
  options.cessation.emplace();
  const auto result =
      support::any_cascade(support::random_rows<float>(2000, 2, 1), options).train();
  CHECK(result.reason == kbcc::stop_reason::stagnated);
  REQUIRE(result.recruits.size() >= 3);
  CHECK(result.recruits.size() <= 6);
  for (std::size_t back = 0; back < 3; ++back) {
    const std::size_t last = result.phases.size() - 1 - 2 * back;
    CHECK(result.phases[last].error > 0.99 * result.phases[last - 2].error);
  }
  CHECK(support::any_cascade(kbcc::parity(6), options).train().solved());
}
