// Bundle: core

#include <utility>

#include "support/errors.hpp"
#include "support/samples.hpp"

TEST_CASE("back-propagation solves XOR at any batch size, as its predictions show") {
  const auto data = kbcc::parity<double>(2, 1);
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    support::backprop trainer(data, {.batch = seed, .max_epochs = 20000, .seed = seed});
    const kbcc::training_result result = trainer.train();
    CHECK(result.reason == kbcc::stop_reason::solved);
    CHECK(result.epochs() == trainer.epochs());
    for (std::size_t r = 0; r < 4; ++r)
      CHECK(std::abs(reference::columns(trainer.network(), data, r).back() - data.targets(r, 0)) <
            0.4);
  }
}

TEST_CASE("train, single epochs and single patterns give one network, across moves too") {
  const auto data = support::random_rows(9, 3, 2);
  const support::backprop::options options{.bias = {kbcc::bias::exponential{}, 0.01},
                                           .shuffle = false,
                                           .stop_when_solved = false,
                                           .max_epochs = 4};
  support::backprop whole(data, options), by_epoch(data, options), by_pattern(data, options);
  CHECK(whole.train().reason == kbcc::stop_reason::epoch_limit);
  for (int epoch = 0; epoch < 4; ++epoch) {
    support::backprop moved = std::move(by_epoch);
    moved.epoch();
    by_epoch = std::move(moved);
    for (std::size_t r = 0; r < data.rows(); ++r) {
      const double loss = reference::loss(by_pattern.network(), data, r, r + 1);
      support::check_close(by_pattern.learn({&data.inputs(r, 0), 3}, {&data.targets(r, 0), 2}),
                           loss, 1e-12);
    }
  }
  CHECK((by_epoch.network() == whole.network()));
  CHECK((by_pattern.network() == whole.network()));
}

TEST_CASE("an observer sees each epoch of back-propagation, and can stop it") {
  support::backprop trainer(kbcc::parity<double>(4));
  std::size_t seen = 0;
  std::size_t phases = 0;
  const kbcc::training_result result =
      trainer.train({.on_epoch =
                         [&](const kbcc::progress<double>& now) {
                           CHECK(now.epochs == ++seen);
                           if (seen == 3) now.stop();
                         },
                     .on_phase = [&](const auto&, const auto&) { ++phases; }});
  CHECK(result.reason == kbcc::stop_reason::cancelled);
  CHECK(result.epochs() == 3);
  CHECK(phases == 1);
  support::check_close(16 * result.error.loss,
                       reference::loss(trainer.network(), kbcc::parity<double>(4), 0, 16), 1e-12);
}

TEST_CASE("a new strength takes effect") {
  const auto data = kbcc::parity<double>(2);
  support::backprop changed(data, {.bias = {kbcc::bias::quadratic{}, 0}});
  support::backprop strong(data, {.bias = {kbcc::bias::quadratic{}, 0.1}});
  changed.set_strength(0.1);
  support::check_error([&] { changed.set_strength(-1); }, {"strength", "-1"});
  changed.epoch();
  strong.epoch();
  CHECK((changed.network() == strong.network()));
}

TEST_CASE("bad options of back-propagation are named") {
  namespace optimizer = kbcc::optimizer;
  const auto refused = [](const support::backprop::options& options, std::string_view word) {
    support::check_error([&] { return support::backprop(kbcc::parity<double>(2), options); },
                         {word});
  };
  refused({.hidden = {3, 0}}, "hidden");
  refused({.weight_range = -1}, "weight_range");
  refused({.optimizer = optimizer::gradient_descent{.rate = 0}}, "rate");
  refused({.optimizer = optimizer::gradient_descent{.momentum = 1}}, "momentum");
  refused({.optimizer = optimizer::adam{.beta2 = 1}}, "beta2");
  refused({.optimizer = optimizer::irprop{.growth = 1}}, "growth");
  refused({.bias = {kbcc::bias::decay{}, 1}}, "strength");
  refused({.bias = {kbcc::bias::hyperbolic{0}}}, "lambda");
  refused({.output = kbcc::unit::linear{}, .loss = kbcc::loss::cross_entropy{}}, "cross-entropy");
  refused({.output = kbcc::unit::softmax{}}, "outside the range");
  refused({.batch = 0}, "batch");
  refused({.goal = {.score_threshold = 0}}, "score_threshold");
  refused({.max_seconds = 0}, "max_seconds");
  refused({.execution = {.threads = 0}}, "threads");
}

TEST_CASE("a bad pattern is named and teaches nothing") {
  const auto net = support::random_network(2, 1, 1, 3);
  support::backprop trainer(net), untroubled(net);
  const std::array x{0.1, 0.2};
  const std::array t{0.5};
  support::check_error([&] { return trainer.learn(t, t); }, {"2 inputs", "has 1"});
  support::check_error(
      [&] { return trainer.learn(std::array{0.0, support::not_a_number<double>}, t); },
      {"inputs", "column 2"});
  support::check_error([&] { return trainer.learn(x, std::array{support::not_a_number<double>}); },
                       {"targets"});
  support::check_error([&] { return trainer.learn(x, std::array{1.0}); }, {"outside the range"});
  support::check_error([&] { return trainer.train(); }, {"no data"});
  trainer.learn(x, t);
  untroubled.learn(x, t);
  CHECK((trainer.network() == untroubled.network()));
}

TEST_CASE("optimizers that need exact slopes get whole batches unless told otherwise") {
  using options = support::backprop::options;
  CHECK(options{.optimizer = kbcc::optimizer::quickprop{}}.batch == kbcc::all_rows);
  CHECK(options{.optimizer = kbcc::optimizer::irprop{}}.batch == kbcc::all_rows);
  CHECK(options{}.batch == 1);
}
