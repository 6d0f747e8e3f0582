// Bundle: core
// Each analysis gives for per-input blocks what it gives for the equal dense ones.

#include <cmath>
#include <cstddef>
#include <vector>

#include <kbcc/analysis/contributions.hpp>
#include <kbcc/analysis/gradient_check.hpp>
#include <kbcc/analysis/input_gradients.hpp>
#include <kbcc/analysis/lesion.hpp>
#include <kbcc/analysis/part_effects.hpp>
#include <kbcc/analysis/probe.hpp>

#include "support/models.hpp"
#include "support/samples.hpp"

namespace {

kbcc::network<double> with_dense_blocks(const kbcc::network<double>& net) {
  kbcc::network<double> same(net.inputs());
  for (const kbcc::block<double>& each : net.blocks()) same.add(each.dense());
  return same;
}

template <kbcc::expression E>
void check_all_close(const E& one, const E& other) {
  REQUIRE(one.size() == other.size());
  for (std::size_t i = 0; i < one.size(); ++i)
    support::check_close(one.data()[i], other.data()[i], 1e-10);
}

}  // namespace

TEST_CASE("contributions, effects and input gradients of per-input blocks") {
  kbcc::network<double> net = support::side_by_side<double>(3, 2, 2);
  const kbcc::dataset<double> data = support::random_rows(20, 3, 2);
  for (const bool ends_per_input : {false, true}) {
    if (ends_per_input)
      net.add(kbcc::block<double>::per_input(kbcc::unit::tanh{}, {net.columns() - 1, 4}));
    const kbcc::network<double> dense = with_dense_blocks(net);
    check_all_close(kbcc::signed_contributions(net, data), kbcc::signed_contributions(dense, data));
    check_all_close(kbcc::input_gradients(net, data.inputs),
                    kbcc::input_gradients(dense, data.inputs));
    const std::vector<kbcc::column_range> parts = kbcc::hidden_parts(net);
    const auto effects = kbcc::part_effects(net, data.inputs, parts);
    const auto wanted = kbcc::part_effects(dense, data.inputs, parts);
    for (std::size_t p = 0; p < parts.size(); ++p)
      support::check_close(effects[p].direct, wanted[p].direct, 1e-10);
    CHECK(kbcc::check_gradient(net, data).passed());
  }
}

TEST_CASE("the lesion test finds the same parts behind a wide first block") {
  kbcc::random_generator random(1);
  kbcc::network<double> net(40);
  for (kbcc::block<double> each : {kbcc::block<double>(kbcc::unit::tanh{}, {0, 40}, 4),
                                   kbcc::block<double>::per_input(kbcc::unit::sine{}, {42, 40, 42}),
                                   kbcc::block<double>(kbcc::unit::linear{}, {44, 3}, 1)}) {
    each.randomize(random, 1);
    net.add(each);
  }
  kbcc::dataset<double> data = support::random_rows(30, 40, 1);
  data.targets = net.predict(data.inputs);
  const auto found = kbcc::lesion_test(net, data);
  CHECK(found.functional == kbcc::lesion_test(with_dense_blocks(net), data).functional);
  for (const std::size_t unread : {1U, 3U})
    CHECK(std::ranges::count(found.functional, unread) == 0);
}

TEST_CASE("a target that a row lacks counts for nothing") {
  const kbcc::network<double> net = support::side_by_side<double>(3, 2, 2);
  kbcc::dataset<double> data = support::random_rows(10, 3, 2);
  data.targets = net.predict(data.inputs);
  for (double& target : data.targets.storage()) target += 0.25;
  data.targets(0, 0) = kbcc::no_target<double>;
  support::check_close(kbcc::measure(net, data).rmse, 0.25, 1e-12);
  CHECK(kbcc::signed_contributions(net, data)(0, 0) == 0);
}
