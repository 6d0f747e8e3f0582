// Bundle: core

#include <memory>
#include <optional>
#include <utility>

#include "support/errors.hpp"
#include "support/samples.hpp"

TEST_CASE("a cascade solves parity-5, as its predictions show") {
  const auto data = kbcc::parity<float>(5);
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    kbcc::cascade_trainer<> trainer(data, {.seed = seed});
    const kbcc::training_result result = trainer.train();
    CHECK(result.reason == kbcc::stop_reason::solved);
    CHECK(result.recruits.size() == trainer.network().hidden_units());
    CHECK(result.phases.size() == 2 * result.recruits.size() + 1);
    for (std::size_t r = 0; r < data.rows(); ++r)
      CHECK(std::abs(reference::columns(trainer.network(), data, r).back() - data.targets(r, 0)) <
            0.4);
  }
}

TEST_CASE("a recruited source stays bit for bit the same, and outlives its makers") {
  std::optional<support::cascade> trainer(std::in_place, kbcc::parity<double>(3));
  trainer->train();
  const kbcc::network<double> original = trainer->network();
  auto shared = std::make_shared<const kbcc::network<double>>(original);
  trainer.emplace(
      kbcc::parity<double>(5),
      support::cascade::options{.pool = {.candidates = {{kbcc::source("parity3", shared)}}},
                                .max_recruits = 2});
  const kbcc::training_result result = trainer->train();
  REQUIRE(!result.recruits.empty());
  CHECK(result.recruits[0].is_source);

  support::backprop tuner(trainer->network(), kbcc::parity<double>(5));
  tuner.epoch();
  const kbcc::network<double>* const address = shared.get();
  shared.reset();
  trainer.reset();
  const auto& inside = kbcc::as_network(tuner.network().blocks()[0].function())->network();
  CHECK(inside.get() == address);
  CHECK((*inside == original));
}

TEST_CASE("phases driven one at a time, across moves, give what train gives") {
  const auto data = kbcc::parity<double>(4);
  support::cascade whole(data), stepped(data), by_epoch(data);
  const kbcc::training_result result = whole.train();
  while (stepped.output_phase().reason != kbcc::stop_reason::solved) {
    stepped.input_phase();
    stepped.recruit_best();
  }
  for (const kbcc::phase_result& phase : result.phases) {
    for (std::size_t epoch = 0; epoch < phase.epochs; ++epoch) {
      support::cascade moved = std::move(by_epoch);
      if (phase.kind == kbcc::phase_kind::output)
        moved.output_epoch();
      else
        moved.input_epoch();
      by_epoch = std::move(moved);
    }
    if (phase.kind == kbcc::phase_kind::input) by_epoch.recruit_best();
  }
  CHECK((stepped.network() == whole.network()));
  CHECK((by_epoch.network() == whole.network()));
  CHECK(stepped.result().epochs() == result.epochs());
}

TEST_CASE("an observer sees each epoch, phase and recruit") {
  std::size_t epochs = 0, phases = 0, recruits = 0;
  const kbcc::training_result result =
      support::cascade(kbcc::parity<double>(4))
          .train({.on_epoch = [&](const auto& now) { CHECK(now.epochs == ++epochs); },
                  .on_phase = [&](const auto&, const auto&) { ++phases; },
                  .on_recruit =
                      [&](const auto& now, const auto&) {
                        CHECK(now.network.hidden_units() == ++recruits);
                      }});
  CHECK(epochs == result.epochs());
  CHECK(phases == result.phases.size());
  CHECK(recruits == result.recruits.size());
}

TEST_CASE("a cascade that is cut short anywhere reports the network that it leaves") {
  const auto data = kbcc::parity<double>(6);
  const auto run = [&](const support::cascade::options& options,
                       const kbcc::observer<double>& watcher, kbcc::stop_reason reason) {
    support::cascade trainer(data, options);
    kbcc::training_result result = trainer.train(watcher);
    CHECK(result.reason == reason);
    support::check_close(result.error.squared_error,
                         2 * reference::loss(trainer.network(), data, 0, 64), 1e-12);
    return result;
  };
  using enum kbcc::stop_reason;
  for (std::size_t limit = 1; limit < 120; limit += 7) {
    CHECK(run({.max_epochs = limit}, {}, epoch_limit).epochs() == limit);
    const auto stop = [limit](const kbcc::progress<double>& now) {
      if (now.epochs == limit) now.stop();
    };
    CHECK(run({}, {.on_epoch = stop}, cancelled).epochs() == limit);
  }
  CHECK(run({.max_recruits = 1}, {}, recruit_limit).recruits.size() == 1);
  CHECK(run({}, {.on_recruit = [](const auto& now, const auto&) { now.stop(); }}, cancelled)
            .recruits.size() == 1);
  run({.max_seconds = 1e-12}, {}, time_limit);
}

TEST_CASE("new rows go through the recruits, and the history tells of them") {
  support::cascade trainer(kbcc::parity<double>(3));
  REQUIRE(trainer.train().solved());
  const auto data = support::random_rows(300, 3, 1);
  trainer.set_data(data);
  const double squared_error = 2 * reference::loss(trainer.network(), data, 0, 300);
  support::check_close(trainer.measure().squared_error, squared_error, 1e-12);
  CHECK_FALSE(trainer.result().solved());
}

TEST_CASE("bad options of a cascade are named") {
  const auto data = kbcc::parity<double>(2);
  const auto refused = [&](const support::cascade::options& options, std::string_view word) {
    support::check_error([&] { return support::cascade(data, options).train(); }, {word});
  };
  const auto source = kbcc::source<double>(reference::swirl{});
  refused({.pool = {.candidates = {}}}, "no candidates");
  refused({.pool = {.candidates = {{source, 0}}}}, "copies");
  refused({.pool = {.candidates = {{source, 1, 2}}}}, "units");
  refused({.pool = {.candidates = {{.function = kbcc::unit::sine{}, .direct = true}}}},
          "only a source");
  refused(
      {.pool = {.candidates = {{.function = source, .direct = true, .input_map = data.inputs}}}},
      "2 by 3");
  refused({.pool = {.score = kbcc::score::fahlman{-1}}}, "weight_multiplier");
  refused({.pool = {.phase = {.max_epochs = 0}}}, "max_epochs");
  refused({.pool = {.batch = 2}}, "batches of 2");
  refused({.solver = {.mu = 0}}, "mu");
  refused({.phase = {.change = -1}}, "change");
  refused({.slope_offset = -1}, "slope_offset");
  refused({.weight_range = -1}, "weight_range");
  support::check_error([&] { return support::cascade(data).recruit_best(); },
                       {"nothing to recruit"});
}

TEST_CASE("an observer stops a cascade at an error of its choice") {
  kbcc::cascade_trainer<> trainer(kbcc::parity(6));
  const auto good_enough = [](const kbcc::progress<>& now) {
    if (now.error < 0.05) now.stop();
  };
  const kbcc::training_result result = trainer.train({.on_epoch = good_enough});
  CHECK(result.reason == kbcc::stop_reason::cancelled);
  CHECK_FALSE(result.recruits.empty());
}
