// Bundle: core

#include "support/samples.hpp"

namespace {

/// Quickprop on the output weights, with e = (y - t) (f' + 0.1) and Fahlman's constants.
kbcc::network<double> plain_output_epochs(kbcc::network<double> net,
                                          const kbcc::dataset<double>& data,
                                          kbcc::bias_options<kbcc::bias::any> bias, int epochs) {
  bias.group = kbcc::unit_group::outgoing;
  const auto links = reference::links(net, net.blocks().size() - 1, net.blocks().size());
  const auto rows = static_cast<double>(data.rows());
  const bool linear = net.output_block().function()->name() == "linear";
  std::vector<reference::quickprop> rules(links.size());
  for (int epoch = 0; epoch < epochs; ++epoch) {
    reference::numbers slopes =
        reference::gradient(links, [&] { return rows * reference::penalty(net, links, bias); });
    for (std::size_t r = 0; r < data.rows(); ++r) {
      const reference::numbers x = reference::columns(net, data, r);
      for (std::size_t i = 0; i < links.size(); ++i) {
        const double y = x[x.size() - net.outputs() + links[i].unit];
        const double e = (y - data.targets(r, links[i].unit)) * (linear ? 1 : 0.25 - y * y + 0.1);
        slopes[i] +=
            reference::row_weight(data, r) * e * (links[i].is_offset ? 1 : x[links[i].column]);
      }
    }
    for (std::size_t i = 0; i < links.size(); ++i) {
      double& w = *links[i].value;
      w *= reference::retained(links[i], bias);
      w += rules[i].step(slopes[i] + 0.0001 * w, 0.35 / rows, 2);
    }
  }
  return net;
}

void check_output_epochs(const kbcc::network<double>& start, const kbcc::dataset<double>& data,
                         const kbcc::bias_options<kbcc::bias::any>& bias) {
  support::cascade trainer(start, data, {.bias = bias, .stop_when_solved = false});
  for (int epoch = 0; epoch < 4; ++epoch) {
    const double loss = reference::loss(trainer.network(), data, 0, data.rows());
    support::check_close(trainer.output_epoch().value().squared_error, 2 * loss, 1e-10);
  }
  support::check_same_weights(trainer.network(), plain_output_epochs(start, data, bias, 4),
                              start.blocks().size(), 1e-6);
}

}  // namespace

TEST_CASE("output epochs agree with plain loops") {
  check_output_epochs(support::random_network(3, 1, 0, 1), support::random_rows(21, 3, 1), {});
  check_output_epochs(support::random_network(3, 3, 2, 3), support::random_rows(530, 3, 3, true),
                      {});
  check_output_epochs(kbcc::layered<double>(3, {{kbcc::unit::linear{}, 2}}),
                      support::random_rows(21, 3, 2), {});
}

TEST_CASE("a bias on the output weights groups a recruit's outgoing ones") {
  for (const auto& bias : support::biases(0.01))
    check_output_epochs(support::random_network(3, 2, 1, 3), support::random_rows(9, 3, 2), bias);
}

TEST_CASE("the stagnation test") {
  // The epoch, from 0, at which the values stagnate; their number if they do not.
  const auto end = [](std::size_t patience, std::size_t first_deadline,
                      const reference::numbers& values) {
    kbcc::detail::stagnation test({.patience = patience, .change = 0.1}, first_deadline);
    std::size_t epoch = 0;
    while (epoch < values.size() && !test.reached(values[epoch])) ++epoch;
    return epoch;
  };
  CHECK(end(2, 2, {50, 50, 50, 50, 50}) == 2);
  CHECK(end(2, 2, {50, 40, 40, 40, 40}) == 3);
  CHECK(end(2, 2, {50, 60, 60, 60, 60}) == 3);      // a change for the worse counts
  CHECK(end(2, 2, {50, 47, 44, 44, 44, 44}) == 4);  // small changes add up
  CHECK(end(2, 9, {50, 50, 50, 50, 60, 60, 60, 60}) == 6);
  CHECK(end(0, 0, {50, 50, 50, 50}) == 4);
}

TEST_CASE("on a plateau outputs stagnate, and candidates run to their limit") {
  support::cascade trainer(kbcc::parity<double>(3),
                           {.pool = {.optimizer = {.epsilon = 1e-30}, .phase = {.max_epochs = 20}},
                            .solver = {.epsilon = 1e-30}});
  const kbcc::phase_result outputs = trainer.output_phase();
  CHECK(outputs.reason == kbcc::stop_reason::stagnated);
  CHECK(outputs.epochs == 9);
  const kbcc::phase_result candidates = trainer.input_phase();
  CHECK(candidates.reason == kbcc::stop_reason::epoch_limit);
  CHECK(candidates.epochs == 20);
}

TEST_CASE("the winning epoch changes no weight and is not counted") {
  support::cascade trainer(kbcc::parity<double>(2));
  REQUIRE(trainer.train().solved());
  support::cascade again(trainer.network(), kbcc::parity<double>(2));
  CHECK(again.train().epochs() == 0);
  CHECK((again.network() == trainer.network()));
}
