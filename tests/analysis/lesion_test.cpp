// Bundle: core

#include <kbcc/analysis/lesion.hpp>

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
