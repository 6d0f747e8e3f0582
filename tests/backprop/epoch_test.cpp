// Bundle: core

#include "support/samples.hpp"

namespace {

constexpr kbcc::optimizer::gradient_descent descent{.rate = 0.1, .momentum = 0.6};

/// Two epochs of w = beta w + step, on the slope of each batch's loss and bias.
kbcc::network<double> plain_descent(kbcc::network<double> net, const kbcc::dataset<double>& data,
                                    std::size_t batch,
                                    const kbcc::bias_options<kbcc::bias::any>& bias) {
  const std::vector<reference::link> links = reference::links(net, 0, net.blocks().size());
  reference::numbers steps(links.size());
  batch = std::min(batch, data.rows());
  for (int epoch = 0; epoch < 2; ++epoch) {
    for (std::size_t first = 0; first < data.rows(); first += batch) {
      const std::size_t end = std::min(first + batch, data.rows());
      const reference::numbers slopes = reference::gradient(links, [&] {
        return reference::loss(net, data, first, end) +
               static_cast<double>(end - first) * reference::penalty(net, links, bias);
      });
      for (std::size_t i = 0; i < links.size(); ++i) {
        steps[i] =
            descent.momentum * steps[i] - descent.rate * slopes[i] / static_cast<double>(batch);
        *links[i].value = reference::retained(links[i], bias) * *links[i].value + steps[i];
      }
    }
  }
  return net;
}

void check_epochs(const kbcc::network<double>& start, const kbcc::dataset<double>& data,
                  std::size_t batch, const kbcc::bias_options<kbcc::bias::any>& bias) {
  const kbcc::network<double> expected = plain_descent(start, data, batch, bias);
  for (const kbcc::instruction_set set : support::instruction_sets()) {
    support::backprop trainer(start, data,
                              {.optimizer = descent,
                               .bias = bias,
                               .batch = batch,
                               .shuffle = false,
                               .execution = {.set = set}});
    trainer.epoch();
    trainer.epoch();
    support::check_same_weights(trainer.network(), expected, start.blocks().size(), 1e-7);
  }
}

kbcc::network<double> small_layers() {
  return kbcc::layered<double>(3, {{kbcc::unit::tanh{}, 3},
                                   {kbcc::source<double>(reference::swirl{}), 2},
                                   {kbcc::unit::gaussian{}, 2},
                                   {kbcc::unit::sigmoid{}, 2}});
}

}  // namespace

TEST_CASE("back-propagation by pattern, minibatch and full batch agrees with plain loops") {
  for (const std::size_t batch : std::array<std::size_t, 4>{1, 5, 16, kbcc::all_rows}) {
    CAPTURE(batch);
    check_epochs(support::random_network(3, 2, 2, 3), support::random_rows(37, 3, 2, true), batch,
                 {});
  }
  for (const std::size_t batch : std::array<std::size_t, 3>{272, 300, kbcc::all_rows})
    check_epochs(small_layers(), support::random_rows(530, 3, 2), batch, {});
  check_epochs(small_layers(), support::random_rows(1, 3, 2), 1, {});
}

TEST_CASE("each bias moves the weights as its equation says") {
  for (const auto& bias : support::biases(0.02))
    for (const std::size_t batch : {1U, 4U})
      check_epochs(small_layers(), support::random_rows(6, 3, 2), batch, bias);
}

TEST_CASE("a shuffled epoch takes each row once, in an order that the seed sets") {
  const auto data = support::random_rows(301, 3, 2, true);
  const auto start = small_layers();
  const kbcc::optimizer::gradient_descent crawl{.rate = 1e-15};
  for (const std::size_t batch : {1U, 7U, 32U}) {
    support::backprop trainer(start, data, {.optimizer = crawl, .batch = batch});
    support::check_close(trainer.epoch()->loss * 301, reference::loss(start, data, 0, 301), 1e-10);
    const auto trained = [&](std::uint64_t seed) {
      support::backprop run(start, data, {.batch = batch, .seed = seed});
      run.epoch();
      return run.network();
    };
    CHECK((trained(1) == trained(1)));
    CHECK((trained(1) != trained(2)));
  }
}

TEST_CASE("the measured error is the formulas'") {
  const auto data = support::random_rows(300, 3, 2, true);
  const auto net = small_layers();
  double entropy = 0;
  std::size_t misses = 0;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    for (std::size_t o = 0; o < 2; ++o) {
      const double p = reference::columns(net, data, r)[net.columns() - 2 + o] + 0.5;
      const double t = data.targets(r, o) + 0.5;
      entropy -= reference::row_weight(data, r) * (t * std::log(p) + (1 - t) * std::log(1 - p));
      misses += data.weights[r] > 0 && std::abs(p - t) >= 0.4 ? 1U : 0U;
    }
  }
  const kbcc::training_error error =
      support::backprop(net, data, {.loss = kbcc::loss::cross_entropy{}}).measure();
  support::check_close(error.loss, entropy / 300, 1e-12);
  support::check_close(error.squared_error, 2 * reference::loss(net, data, 0, 300), 1e-12);
  CHECK(error.misses == misses);
}

TEST_CASE("the error index is the root mean squared error over the targets' deviation") {
  const kbcc::dataset<double> data{{{0.0}, {0.0}, {0.0}}, {{1.0}, {3.0}, {5.0}}};
  const auto silent = kbcc::layered<double>(1, {{kbcc::unit::linear{}, 1}}, 1, 0);
  const double index = std::sqrt(35.0 / 3) / 2;
  CHECK(support::backprop(silent, data, {.goal = {.error_index = 1.001 * index}}).measure().solved);
  CHECK_FALSE(
      support::backprop(silent, data, {.goal = {.error_index = 0.999 * index}}).measure().solved);
}
