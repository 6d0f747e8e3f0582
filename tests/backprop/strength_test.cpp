// Bundle: core

#include <algorithm>
#include <vector>

#include <kbcc/strength/all.hpp>

#include "support/errors.hpp"
#include "support/samples.hpp"

namespace {

using steered_trainer = kbcc::backprop_trainer<double, kbcc::bias::any, kbcc::optimizer::any,
                                               kbcc::loss::any, kbcc::strength::any>;

}  // namespace

TEST_CASE("an annealed strength trains as the same strengths set by hand") {
  const auto data = support::random_rows(9, 3, 2);
  steered_trainer scheduled(data, {.bias = {kbcc::bias::hyperbolic{}, 0.08},
                                   .schedule = kbcc::strength::annealed{.until = 0.5},
                                   .max_epochs = 8});
  support::backprop by_hand(data, {.bias = {kbcc::bias::hyperbolic{}}, .max_epochs = 8});
  for (const double share : {1.0, 0.75, 0.5, 0.25, 0.0, 0.0, 0.0, 0.0}) {
    CHECK(scheduled.strength() == 0.08 * share);
    by_hand.set_strength(0.08 * share);
    by_hand.epoch();
    scheduled.epoch();
  }
  CHECK((scheduled.network() == by_hand.network()));
}

TEST_CASE("feedback follows the goal, and converges from a strength at which no constant does") {
  const auto data = kbcc::parity<double>(2, 1);
  for (const kbcc::bias::any& shape : std::vector<kbcc::bias::any>{
           kbcc::bias::decay{}, kbcc::bias::quadratic{}, kbcc::bias::rumelhart{},
           kbcc::bias::hyperbolic{}, kbcc::bias::exponential{}}) {
    steered_trainer::options options{.optimizer = kbcc::optimizer::adam{.rate = 0.1},
                                     .bias = {shape, 0.4},
                                     .loss = kbcc::loss::cross_entropy{},
                                     .batch = kbcc::all_rows,
                                     .stop_when_solved = false};
    CHECK(!steered_trainer(data, options).train().solved());

    options.schedule = kbcc::strength::feedback{.rise = 1.02, .fall = 0.5};
    steered_trainer trainer(data, options);
    std::size_t rises = 0;
    for (int epoch = 0; epoch < 1500; ++epoch) {
      const double before = trainer.strength();
      const bool solved = trainer.epoch().value().solved;
      rises += solved ? 1 : 0;
      REQUIRE(trainer.strength() == std::clamp(before * (solved ? 1.02 : 0.5), 1e-6, 0.5));
    }
    CHECK(rises > 100);
    CHECK(trainer.train().solved());
    CHECK(trainer.strength() == 0);
  }
}

TEST_CASE("schedules refuse settings that make no sense") {
  const auto data = kbcc::parity<double>(2);
  for (const kbcc::strength::any& wrong : std::vector<kbcc::strength::any>{
           kbcc::strength::annealed{.until = 0}, kbcc::strength::feedback{.rise = 0.9},
           kbcc::strength::feedback{.fall = 1.1}, kbcc::strength::feedback{.most = 1e-9}})
    CHECK_THROWS_AS(steered_trainer(data, {.schedule = wrong}), kbcc::error);
}
