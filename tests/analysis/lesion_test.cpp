// Bundle: core

#include <kbcc/analysis/lesion.hpp>
#include <kbcc/analysis/part_effects.hpp>
#include <kbcc/analysis/probe.hpp>

#include "support/samples.hpp"

namespace {

/// XOR as "either, and not both". Unit 0 is "both", 1 and 2 are "either" twice over, 3 is
/// constant and stands in for the output's offset, and 4 is idle.
kbcc::network<double> wasteful_xor() {
  auto net = kbcc::layered<double>(
      2, {{kbcc::unit::asymmetric_sigmoid{}, 5}, {kbcc::unit::sigmoid{}, 1}}, 1, 0);
  const std::array offsets{-20.0, 20.0, 20.0, 20.0, 0.0};
  const std::array outgoing{-60.0, 20.0, 20.0, -10.0, 0.0};
  for (std::size_t k = 0; k < 5; ++k) {
    net.weight(0, k, 0) = net.weight(0, k, 1) = k == 3 ? 0 : 40;
    net.offset(0, k) = offsets[k];
    net.weight(1, 0, k) = outgoing[k];
  }
  return net;
}

}  // namespace

TEST_CASE("the lesion test keeps one of two units that back each other up") {
  const auto data = kbcc::parity<double>(2);
  const auto result = kbcc::lesion_test(wasteful_xor(), data);
  CHECK((result.needed_alone == std::vector<std::size_t>{0, 3}));
  CHECK(result.functional.size() == 3);
  CHECK(result.network.hidden_units() == 3);
  CHECK(reference::loss(result.network, data, 0, 4) < 1e-6);
}

TEST_CASE("a unit held at its mean may go if it is constant") {
  const auto data = kbcc::parity<double>(2);
  auto net = wasteful_xor();
  net.weight(1, 0, 2) = 0;
  const auto result = kbcc::lesion_test(net, data, {.hold_mean = true});
  CHECK((result.functional == std::vector<std::size_t>{0, 1}));
  CHECK(reference::loss(result.network, data, 0, 4) < 1e-6);
}

TEST_CASE("lesions do not worsen a network that never met the goal") {
  auto data = kbcc::parity<double>(2);
  data.targets(1, 0) = 0;
  const auto result = kbcc::lesion_test(wasteful_xor(), data);
  CHECK(result.network.hidden_units() == 3);
  CHECK(reference::loss(result.network, data, 0, 4) <
        1.01 * reference::loss(wasteful_xor(), data, 0, 4));
}

TEST_CASE("with many inputs, whose first block is computed once, it finds what removals find") {
  for (const bool cascade : {false, true}) {
    auto net = kbcc::layered<double>(
        40, {{kbcc::unit::tanh{}, 12}, {kbcc::unit::tanh{}, 4}, {kbcc::unit::sigmoid{}, 1}});
    if (cascade) net.add(net.remove_output().reading({5, 51}));
    for (std::size_t k = 0; k < 4; ++k) net.weight(1, k, 3) = net.weight(1, k, 7) = 0;
    auto data = support::random_rows(70, 40, 1);
    data.targets = net.predict(data.inputs);
    const kbcc::goal goal{.score_threshold = 0.08};
    const auto solves = [&](const kbcc::network<double>& smaller) {
      return kbcc::measure(smaller, data, goal).correct == 1;
    };
    std::vector<std::size_t> needed;
    for (std::size_t part = 0; part < 16; ++part)
      if (!solves(kbcc::remove_parts(net, std::vector{part}))) needed.push_back(part);
    const auto result = kbcc::lesion_test(net, data, {goal});
    CHECK((needed.size() > 2 && result.functional.size() < 15));
    CHECK(result.needed_alone == needed);
    CHECK(solves(result.network));
    CHECK(solves(kbcc::lesion_test(net, data, {goal, true}).network));
  }
}

TEST_CASE("a part's effect is the spread of what it adds to the outputs' net inputs") {
  const auto net = support::random_network(3, 2, 1, 3);
  const auto inputs = support::random_rows(70, 3, 2).inputs;
  const xt::xtensor<double, 2> hidden = net.hidden_values(inputs);
  auto parts = kbcc::hidden_parts(net);
  parts.push_back({3, net.hidden_units()});
  const auto effects = kbcc::part_effects(net, inputs, parts);
  for (std::size_t p = 0; p < parts.size(); ++p) {
    double variance = 0;
    for (std::size_t o = 0; o < 2; ++o) {
      double mean = 0, square = 0, at_means = 0;
      for (std::size_t r = 0; r < 70; ++r) {
        double added = 0;
        for (std::size_t c = parts[p].first; c < parts[p].end(); ++c)
          added += net.output_block().weight(o, c) * hidden(r, c - 3);
        mean += added / 70;
        square += added * added / 70;
      }
      for (std::size_t k = 0; k < parts[p].count; ++k)
        at_means += net.output_block().weight(o, parts[p].first + k) * effects[p].means[k];
      support::check_close(at_means, mean, 1e-9);
      variance += (square - mean * mean) / 2;
    }
    support::check_close(effects[p].direct * effects[p].direct, variance, 1e-9);
  }
}
