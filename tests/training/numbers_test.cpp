// Bundle: core fast-math

// Degenerate numbers end in a finite network or a clear error, and never in a false success.

#include <cfenv>
#include <functional>
#include <string>

#include "support/errors.hpp"
#include "support/samples.hpp"

namespace {

struct awkward_data {
  std::string name;
  kbcc::dataset<float> data;
  bool fits_sigmoid = true;
};

std::vector<awkward_data> awkward_cases() {
  std::vector<awkward_data> cases{
      {"one row", support::random_rows<float>(1, 3, 1)},
      {"more columns than rows", support::random_rows<float>(3, 50, 1)}};
  const auto add = [&](const char* name, float (*input)(float), float (*target)(float)) {
    awkward_data& added = cases.emplace_back(name, support::random_rows<float>(21, 3, 1));
    for (float& x : added.data.inputs.storage()) x = input(x);
    for (float& t : added.data.targets.storage()) t = target(t);
    added.fits_sigmoid = std::abs(target(0.4F)) <= 0.5F;
  };
  const auto same = [](float x) { return x; };
  const auto constant = [](float /*x*/) { return 0.5F; };
  const auto huge = [](float x) { return x * 1e30F; };
  const auto tiny = [](float x) { return x * 1e-30F; };
  const auto timestamp = [](float x) { return 1.7e9F + 1000 * x; };
  add("one class", same, constant);
  add("constant inputs, so candidates with no variance", constant, same);
  add("all constant", constant, constant);
  add("huge inputs", huge, same);
  add("huge targets", same, huge);
  add("tiny inputs", tiny, same);
  add("tiny targets", same, tiny);
  add("all tiny", tiny, tiny);
  add("timestamps as inputs", timestamp, same);
  add("timestamps as targets", same, timestamp);
  add("duplicate and collinear columns", same, same);
  xt::xtensor<float, 2>& x = cases.back().data.inputs;
  for (std::size_t r = 0; r < x.shape(0); ++r) x(r, 2) = -2 * (x(r, 1) = x(r, 0));
  return cases;
}

/// The default goal, judged in double on the network's own predictions.
bool meets_goal(const kbcc::network<float>& net, const kbcc::dataset<float>& data) {
  const xt::xtensor<float, 2> y = net.predict(data.inputs);
  const auto rows = static_cast<double>(data.rows());
  double mean = 0, scatter = 0, squared = 0, worst = 0;
  for (const double t : data.targets.storage()) mean += t;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    const double t = data.targets(r, 0);
    scatter += std::pow(t - mean / rows, 2);
    squared += std::pow(y(r, 0) - t, 2);
    worst = std::max(worst, std::abs(y(r, 0) - t));
  }
  if (net.output_block().function()->name() == "sigmoid") return worst < 0.4;
  return squared / rows < 0.04 * (scatter < 1e-100 ? 1 : scatter / (rows - 1));
}

void check_outcome(const kbcc::training_result& result, const kbcc::network<float>& net,
                   const kbcc::dataset<float>& data) {
  CHECK(support::has_finite_weights(net));
  CHECK(result.solved() == (result.reason == kbcc::stop_reason::solved));
  if (result.solved()) CHECK(meets_goal(net, data));
  if (!kbcc::detail::is_finite(result.error.loss))
    CHECK(result.reason == kbcc::stop_reason::diverged);
}

void check_diverged(const kbcc::training_result& result, const kbcc::network<float>& net) {
  CHECK(result.reason == kbcc::stop_reason::diverged);
  CHECK(kbcc::detail::is_finite(result.error.loss));
  CHECK(support::has_finite_weights(net));
}

}  // namespace

TEST_CASE("degenerate data gives a finite network and an honest result") {
  for (const awkward_data& each : awkward_cases()) {
    for (const kbcc::function<float>& output : {kbcc::function<float>(kbcc::unit::sigmoid{}),
                                                kbcc::function<float>(kbcc::unit::linear{})}) {
      INFO(each.name, ", ", std::string(output->name()));
      const auto grow = [&] {
        kbcc::cascade_trainer<> trainer(each.data, {.output = output, .max_recruits = 8});
        check_outcome(trainer.train(), trainer.network(), each.data);
      };
      const auto descend = [&](std::size_t batch) {
        kbcc::backprop_trainer<> trainer(each.data,
                                         {.output = output, .batch = batch, .max_epochs = 600});
        check_outcome(trainer.train(), trainer.network(), each.data);
      };
      if (output->form() && !each.fits_sigmoid) {
        support::check_error(grow, {"targets", "row 1", "outside the range"});
        support::check_error([&] { descend(1); }, {"targets", "row 1", "outside the range"});
        continue;
      }
      grow();
      descend(1);
      descend(kbcc::all_rows);
    }
  }
}

TEST_CASE("an error too small to square is not taken for success") {
  kbcc::dataset<float> data = support::random_rows<float>(21, 3, 1);
  for (float& t : data.targets.storage()) t *= 1e-30F;
  const auto silent = kbcc::layered<float>(3, {{kbcc::unit::linear{}, 1}}, 1, 0);
  CHECK_FALSE(kbcc::backprop_trainer<>(silent, data).measure().solved);
}

TEST_CASE("a huge rate diverges, says so and leaves the last good network") {
  const kbcc::dataset<float> data = support::random_rows<float>(40, 3, 2);
  for (const double rate : {50.0, 1e20, 1e300}) {
    CAPTURE(rate);
    for (const std::size_t batch : {std::size_t{1}, std::size_t{16}, kbcc::all_rows}) {
      kbcc::backprop_trainer<> trainer(
          data, {.output = kbcc::unit::linear{}, .optimizer = {.rate = rate}, .batch = batch});
      check_diverged(trainer.train(), trainer.network());
    }
    if (rate < 1e20) continue;  // Quickprop's parabola recovers from so small an excess
    kbcc::cascade_trainer<> trainer(data,
                                    {.output = kbcc::unit::linear{}, .solver = {.epsilon = rate}});
    check_diverged(trainer.train(), trainer.network());
  }
}

TEST_CASE("a slow explosion falls back to before it began") {
  kbcc::backprop_trainer<> trainer(
      support::random_rows<float>(40, 3, 2),
      {.output = kbcc::unit::linear{}, .optimizer = {.rate = 5}, .batch = kbcc::all_rows});
  const double first = trainer.measure().loss;
  const kbcc::training_result result = trainer.train();
  check_diverged(result, trainer.network());
  CHECK(result.epochs() > 5);
  CHECK(result.error.loss <= 2 * first);
}

TEST_CASE("an infinite weight behind a saturated unit is seen") {
  kbcc::backprop_trainer<> trainer(kbcc::parity(2), {.optimizer = {.rate = 1e300}});
  check_diverged(trainer.train(), trainer.network());
  kbcc::cascade_trainer<> grower(kbcc::parity(2), {.pool = {.optimizer = {.epsilon = 1e300}}});
  check_diverged(grower.train(), grower.network());
}

TEST_CASE("an unbounded recruit leaves a network whose error is finite") {
  kbcc::cascade_trainer<> trainer(support::random_rows<float>(40, 3, 1),
                                  {.output = kbcc::unit::linear{},
                                   .pool = {.candidates = {{kbcc::unit::relu{}, 4}}},
                                   .max_recruits = 5});
  CHECK(kbcc::detail::is_finite(trainer.train().error.loss));
  CHECK(kbcc::detail::is_finite(trainer.measure().loss));
}

TEST_CASE("single patterns that diverge give way to weights that had learned") {
  const kbcc::network<float> start = kbcc::layered<float>(1, {{kbcc::unit::linear{}, 1}});
  kbcc::backprop_trainer<> trainer(start);
  const auto teach = [&](float size, int steps) {
    for (int step = 0; step < steps; ++step) {
      const float x = step % 2 == 0 ? size : -size;
      trainer.learn(std::array{x}, std::array{3 * x});
    }
  };
  teach(1, 1000);
  const kbcc::network<float> taught = trainer.network();
  support::check_error([&] { trainer.learn(std::array{1e30F}, std::array{0.F}); }, {"too large"});
  CHECK((trainer.network() == taught));

  trainer.learn(std::array{1.F}, std::array{4.F});
  support::check_error([&] { teach(100, 100); }, {"diverged"});
  support::check_close(trainer.network().output_block().weight(0, 0), 3, 1e-3);
}

TEST_CASE("an output epoch says when it diverges") {
  kbcc::cascade_trainer<> trainer(kbcc::parity(2),
                                  {.output = kbcc::unit::linear{}, .solver = {.epsilon = 1e30}});
  int epochs = 0;
  while (epochs < 10 && trainer.output_epoch()) ++epochs;
  CHECK(epochs < 10);
  CHECK(trainer.measure().loss < 10);
}

TEST_CASE("divergence does not undo what single patterns taught") {
  kbcc::dataset<float> data = support::random_rows<float>(40, 3, 1);
  kbcc::backprop_trainer<> trainer(kbcc::layered<float>(3, {{kbcc::unit::linear{}, 1}}));
  for (std::size_t r = 0; r < data.rows(); ++r)
    trainer.learn({&data.inputs(r, 0), 3}, {&data.targets(r, 0), 1});
  const kbcc::network<float> taught = trainer.network();
  for (float& x : data.inputs.storage()) x *= 1000;
  trainer.set_data(data);
  check_diverged(trainer.train(), trainer.network());
  CHECK((trainer.network() == taught));
}

TEST_CASE("NaN and infinity are refused by place") {
  const kbcc::network<float> net = kbcc::layered<float>(3, {{kbcc::unit::sigmoid{}, 1}});
  for (const float bad : {support::not_a_number<float>, support::infinity<float>}) {
    kbcc::dataset<float> data = support::random_rows<float>(300, 3, 1);
    data.inputs(289, 1) = bad;
    support::check_error([&] { return net.predict(data.inputs); }, {"inputs", "row 290, column 2"});
    support::check_error([&] { return kbcc::cascade_trainer<>(data); },
                         {"inputs", "row 290, column 2"});
    kbcc::workspace<float> memory;
    support::check_error([&] { return net.predict({&data.inputs(289, 0), 3}, memory); },
                         {"column 2"});

    data.inputs(289, 1) = 0;
    data.targets(4, 0) = bad;
    support::check_error([&] { return kbcc::backprop_trainer<>(data); },
                         {"targets", "row 5, column 1"});
    support::check_error(
        [&] { return kbcc::backprop_trainer<>(net, {.optimizer = {.rate = bad}}); }, {"rate"});

    kbcc::network<float> broken = net;
    broken.weight(0, 0, 2) = bad;
    data.targets(4, 0) = 0;
    support::check_error([&] { return kbcc::backprop_trainer<>(broken); },
                         {"block 0", "not finite"});
    support::check_error([&] { return kbcc::cascade_trainer<>(broken, data); },
                         {"block 0", "not finite"});
  }
}

TEST_CASE("the floating-point state is left as found, for observers too") {
  const auto keeps_denormals = [] {
    const volatile float smallest = std::numeric_limits<float>::min();
    const volatile float half = smallest / 2;
    return half * 2 > 0;
  };
  const bool before = keeps_denormals();
  const kbcc::observer<> watcher{
      .on_epoch = [&](const auto&) { CHECK(keeps_denormals() == before); }};
  const kbcc::dataset<float> data = kbcc::parity(2);
  kbcc::backprop_trainer<> trainer(data, {.max_epochs = 2});
  std::fesetround(FE_UPWARD);
  trainer.train(watcher);
  kbcc::cascade_trainer<>(data, {.max_recruits = 1}).train(watcher);
  static_cast<void>(trainer.network().predict(data.inputs));
  CHECK_THROWS(trainer.learn(std::array{0.F, 0.F}, std::array{9.F}));
  CHECK(std::fegetround() == FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  CHECK(keeps_denormals() == before);
}
