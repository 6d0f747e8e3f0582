// Bundle: core

#include <thread>
#include <vector>

#include "support/errors.hpp"
#include "support/samples.hpp"

TEST_CASE_TEMPLATE("batch, one-row and plain-loop prediction agree", Real, float, double) {
  for (std::size_t seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    const auto net = support::random_network<Real>(1 + seed, 1 + seed % 3, seed % 4, seed);
    const auto data = support::random_rows<Real>(1 + 7 * seed, net.inputs(), 1);
    for (const kbcc::instruction_set set : support::instruction_sets()) {
      const xt::xtensor<Real, 2> outputs = net.predict(data.inputs, set);
      const xt::xtensor<Real, 2> hidden = net.hidden_values(data.inputs, set);
      kbcc::workspace<Real> memory(set);
      for (std::size_t r = 0; r < data.rows(); ++r) {
        const reference::numbers all = reference::columns(net, data, r);
        const auto row = net.predict({&data.inputs(r, 0), net.inputs()}, memory);
        for (std::size_t h = 0; h < net.hidden_units(); ++h)
          support::check_close(hidden(r, h), all[net.inputs() + h], support::rounding<Real>);
        for (std::size_t o = 0; o < net.outputs(); ++o) {
          const double expected = all[all.size() - net.outputs() + o];
          support::check_close(outputs(r, o), expected, support::rounding<Real>);
          support::check_close(row[o], expected, support::rounding<Real>);
        }
      }
    }
  }
}

TEST_CASE("many threads predict from one network") {
  const auto net = support::random_network<float>(5, 1, 3, 3);
  const auto data = support::random_rows<float>(300, 5, 1);
  const auto predict = [&] {
    const xt::xtensor<float, 2> batch = net.predict(data.inputs);
    std::vector<float> all(batch.data(), batch.data() + batch.size());
    kbcc::workspace<float> memory;
    for (std::size_t r = 0; r < data.rows(); ++r)
      all.push_back(net.predict({&data.inputs(r, 0), 5}, memory)[0]);
    return all;
  };
  std::vector<std::vector<float>> results(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::vector<float>& result : results) threads.emplace_back([&] { result = predict(); });
  }
  for (const std::vector<float>& result : results) CHECK((result == predict()));
}

TEST_CASE("softmax survives huge net inputs") {
  auto net = kbcc::layered<float>(1, {{kbcc::unit::softmax{}, 3}}, 1, 0);
  net.offset(0, 1) = net.offset(0, 2) = 1e6F;
  kbcc::workspace<float> memory;
  support::check_close(net.predict(std::array{0.F}, memory)[2], 0.5, 1e-6);
  support::check_close(net.predict(xt::xtensor<float, 2>{{0.F}})(0, 0), 0, 1e-6);
}

TEST_CASE("a network counts its parts") {
  const auto net = kbcc::layered<double>(
      3, {{kbcc::unit::tanh{}, 4}, {kbcc::unit::relu{}, 5}, {kbcc::unit::linear{}, 2}});
  CHECK(net.hidden_units() == 9);
  CHECK(net.depth() == 2);
  CHECK(net.weight_count() == 4 * 4 + 5 * 5 + 2 * 6);
  CHECK(support::random_network(3, 1, 3, 1).nesting() == 3);
}

TEST_CASE("wrong shapes are named, and leave the network as it was") {
  using block = kbcc::block<double>;
  auto net = support::random_network(3, 1, 1, 1);
  const auto before = net;
  kbcc::workspace<double> memory;
  support::check_error([&] { return net.predict(support::random_rows(2, 4, 1).inputs); },
                       {"3", "got 4"});
  support::check_error([&] { return net.predict(std::array{1.0}, memory); }, {"3 inputs", "has 1"});
  support::check_error([&] { net.add(block(kbcc::unit::sine{}, {1, 999}, 1)); }, {"reads 999"});
  support::check_error([&] { return block(kbcc::source("s", net), {0, 1}, 2); },
                       {"'s' has 3 inputs"});
  support::check_error([&] { return net.weight(0, 0, 3); }, {"no input 3"});
  support::check_error([] { return kbcc::source("s", kbcc::network<double>(2)); }, {"no blocks"});
  CHECK((net == before));
}

TEST_CASE("shared sources that would expand exponentially are refused") {
  const auto double_up = [] {
    auto net = kbcc::layered<double>(1, {{kbcc::unit::linear{}, 1}});
    for (int level = 0; level < 40; ++level) {
      const kbcc::function<double> shared = kbcc::source("half", net);
      net = kbcc::layered<double>(1, {{shared, 1}, {shared, 1}});
    }
  };
  support::check_error(double_up, {"values a row"});
}
