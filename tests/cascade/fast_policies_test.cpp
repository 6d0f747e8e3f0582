// Bundle: core
#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include <kbcc/analysis/gradient_check.hpp>
#include <kbcc/kbcc.hpp>

#include "support/errors.hpp"

namespace fast_policies {

using rows_type = kbcc::dataset<double>;
using pool_type = kbcc::candidate_pool<
    double, std::variant<kbcc::score::projected_covariance, kbcc::score::loss_reduction>,
    kbcc::optimizer::any>;
using trainer_type =
    kbcc::cascade_trainer<pool_type, std::variant<kbcc::solver::newton, kbcc::solver::lbfgs>,
                          kbcc::loss::any, kbcc::bias::quadratic>;

/// More than one tile of weighted rows, with one-of-n targets that no plane separates.
rows_type rows_of(std::size_t outputs) {
  kbcc::random_generator random(3);
  rows_type rows{xt::xtensor<double, 2>::from_shape({300, 3}),
                 xt::xtensor<double, 2>::from_shape({300, outputs})};
  for (double& x : rows.inputs.storage()) x = random.normal();
  for (std::size_t r = 0; r < 300; ++r) {
    const auto kind =
        static_cast<std::size_t>(std::abs(2 * rows.inputs(r, 0) + rows.inputs(r, 1) + 1)) %
        std::max<std::size_t>(outputs, 2);
    for (std::size_t o = 0; o < outputs; ++o) rows.targets(r, o) = kind == o ? 1 : 0;
    rows.weights.push_back(r % 2 == 0 ? 0.5 : 1.5);
  }
  return rows;
}

/// The largest slope of the mean loss and the ridge by any output weight, by plain loops. For all
/// the pairings here, the loss's slope by a net input is y - t.
double steepest_slope(const kbcc::network<double>& net, const rows_type& rows, double ridge) {
  const auto y = net.predict(rows.inputs);
  double steepest = 0;
  for (std::size_t o = 0; o < net.outputs(); ++o) {
    for (std::size_t i = 0; i <= 3; ++i) {
      double slope = i < 3 ? 2 * ridge * net.output_block().weight(o, i) : 0;
      for (std::size_t r = 0; r < 300; ++r)
        slope += rows.weights[r] * (y(r, o) - rows.targets(r, o)) *
                 (i < 3 ? rows.inputs(r, i) : 1) / 300;
      steepest = std::max(steepest, std::abs(slope));
    }
  }
  return steepest;
}

trainer_type::options settings(const kbcc::function<double>& output) {
  const bool linear = output->name() == "linear";
  return {.output = output,
          .solver = kbcc::solver::newton{1e-14},
          .bias = {.strength = 0},
          .loss = linear ? kbcc::loss::any{} : kbcc::loss::cross_entropy{},
          .phase = {.patience = 0},
          .slope_offset = 0};
}

TEST_CASE("second-order solvers reach the optimum in few epochs") {
  const rows_type rows = rows_of(3);
  const auto solves = [&](const kbcc::function<double>& output, const auto& solver,
                          std::size_t epochs) {
    for (const double ridge : {0.0, 0.05}) {
      auto options = settings(output);
      options.solver = solver;
      options.bias.strength = ridge;
      options.phase.max_epochs = epochs;
      trainer_type trainer(rows, options);
      trainer.output_phase();
      CAPTURE(output->name());
      CHECK(steepest_slope(trainer.network(), rows, ridge) < 1e-6);
    }
  };
  solves(kbcc::unit::linear{}, kbcc::solver::least_squares{1e-14}, 2);
  solves(kbcc::unit::asymmetric_sigmoid{}, kbcc::solver::newton{1e-14}, 8);
  solves(kbcc::unit::softmax{}, kbcc::solver::lbfgs{.tolerance = 1e-14}, 30);
  support::check_error(
      [&] { return trainer_type(rows, settings(kbcc::unit::softmax{})).output_phase(); },
      {"lbfgs"});
}

TEST_CASE("the newer scores' gradients agree with differences") {
  const auto source = kbcc::source(
      "inner", kbcc::layered<double>(2, {{kbcc::unit::tanh{}, 3}, {kbcc::unit::sigmoid{}, 2}}));
  const std::vector<kbcc::candidate<double>> pool{{kbcc::unit::sine{}, 2},
                                                  {kbcc::unit::smooth_relu{}, 1, 3},
                                                  {source, 1},
                                                  {kbcc::unit::tanh{}, 1, 1, 1.0, true}};
  for (const std::size_t outputs : {1U, 3U}) {
    const auto net = kbcc::layered<double>(
        3, {{kbcc::unit::tanh{}, 2}, {kbcc::unit::asymmetric_sigmoid{}, outputs}});
    const auto passes = [&](const auto& score) {
      return kbcc::check_score(score, pool, net, rows_of(outputs), kbcc::loss::cross_entropy{})
          .passed();
    };
    CHECK(passes(kbcc::score::projected_covariance{}));
    CHECK(passes(kbcc::score::loss_reduction{}));
    CHECK(passes(kbcc::score::loss_reduction{.retrain_outputs = false}));
  }
}

TEST_CASE("the projected score is the share of squared error that least squares then removes") {
  auto options = settings(kbcc::unit::linear{});
  options.pool = {
      .candidates = {{kbcc::unit::tanh{}, 2, 2}},
      .score = kbcc::score::projected_covariance{.ridge = 1e-12, .curvature_floor = 1e-12},
      .optimizer = kbcc::optimizer::irprop{},
      .phase = {.max_epochs = 5}};
  trainer_type trainer(rows_of(3), options);
  const double before = trainer.output_phase().error;
  trainer.input_phase();
  const double score = trainer.recruit_best().score;
  CHECK(score > 0.01);
  CHECK(1 - trainer.output_phase().error / before == doctest::Approx(score));
}

TEST_CASE("a Cascade2 recruit removes the loss that it scored, and can train on minibatches") {
  for (const bool retrain : {true, false}) {
    for (const std::size_t batch : {kbcc::all_rows, std::size_t{32}, std::size_t{50}}) {
      auto options = settings(kbcc::unit::asymmetric_sigmoid{});
      options.pool = {.candidates = {{kbcc::unit::smooth_relu{}, 2, 4}},
                      .score = kbcc::score::loss_reduction{retrain},
                      .optimizer = kbcc::optimizer::adam{.rate = 0.05},
                      .phase = {.max_epochs = 60, .patience = 0},
                      .batch = batch};
      trainer_type trainer(rows_of(3), options);
      const double before = trainer.output_phase().error;
      const double old_weight = trainer.network().output_block().weight(1, 1);
      trainer.input_phase();
      const double score = trainer.recruit_best().score;
      CHECK(score > 0.01);
      CHECK(std::abs(before - trainer.measure().loss - score) <
            (batch == kbcc::all_rows ? 1e-12 : 2e-3));
      CHECK((trainer.network().output_block().weight(1, 1) != old_weight) == retrain);
    }
  }
}

TEST_CASE("an anchor, input noise and frozen blocks have their known effects on a line") {
  // y = 2 x with x = +-1, from w = 5. The anchor's optimum is (2 + 2 s 5) / (1 + 2 s); noise of
  // variance v gives 2 / (1 + v).
  rows_type rows{xt::xtensor<double, 2>::from_shape({512, 1}), {}};
  for (std::size_t r = 0; r < 512; ++r) rows.inputs(r, 0) = r % 2 == 0 ? 1 : -1;
  rows.targets = 2 * rows.inputs;
  kbcc::network<double> line = kbcc::layered<double>(1, {{kbcc::unit::linear{}, 1}}, 1, 0.0);
  kbcc::network<double> holds = line;
  line.weight(0, 0, 0) = 5;
  holds.weight(0, 0, 0) = 0.25;
  using descent = kbcc::backprop_trainer<double>;
  const auto trained = [&](const kbcc::network<double>& start, descent::options options) {
    options.optimizer.rate = 0.002;
    options.max_epochs = 200;
    options.stop_when_solved = false;
    descent trainer(start, rows, options);
    trainer.train();
    return trainer.network();
  };
  CHECK(trained(line, {.batch = 32, .anchor = holds}).weight(0, 0, 0) ==
        doctest::Approx(3).epsilon(1e-3));
  CHECK(trained(line, {.batch = 32, .input_noise = 0.5}).weight(0, 0, 0) ==
        doctest::Approx(1.6).epsilon(0.02));

  const auto deep = kbcc::layered<double>(1, {{kbcc::unit::tanh{}, 2}, {kbcc::unit::linear{}, 1}});
  const auto after = trained(deep, {.batch = 32, .frozen_blocks = 1});
  CHECK(after.blocks()[0] == deep.blocks()[0]);
  CHECK(after.predict(rows.inputs)(0, 0) == doctest::Approx(2).epsilon(0.01));
}

}  // namespace fast_policies
