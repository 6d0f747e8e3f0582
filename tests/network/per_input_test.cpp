// Bundle: core

#include <kbcc/backprop/trainer.hpp>
#include <kbcc/network/removal.hpp>
#include <kbcc/network/surgery.hpp>

#include "support/errors.hpp"
#include "support/samples.hpp"

namespace {

/// Three inputs, units of their own, gates on both, and two dense blocks.
kbcc::network<double> gated_network(std::uint64_t seed) {
  using block = kbcc::block<double>;
  kbcc::random_generator random(seed);
  kbcc::network<double> net(3);
  for (block each :
       {block::per_input(kbcc::unit::tanh{}, {2, 0, 2, 1}),
        block::per_input(kbcc::unit::linear{}, {1, 3, 6, 4, 5, 2}),
        block(kbcc::unit::sine{}, {7, 6}, 2), block(kbcc::unit::linear{}, {7, 8}, 2)}) {
    each.randomize(random, 1);
    net.add(std::move(each));
  }
  return net;
}

kbcc::network<double> all_dense(const kbcc::network<double>& net) {
  kbcc::network<double> same(net.inputs());
  for (const kbcc::block<double>& each : net.blocks()) same.add(each.dense());
  return same;
}

kbcc::dataset<double> gated_rows(std::size_t count) {
  kbcc::random_generator random(count);
  kbcc::dataset<double> rows{xt::xtensor<double, 2>::from_shape({count, 3}),
                             xt::xtensor<double, 2>::from_shape({count, 2})};
  for (double& x : rows.inputs.storage()) x = random.within(2);
  for (double& t : rows.targets.storage()) t = random.within(1);
  return rows;
}

void check_same_answers(const kbcc::network<double>& one, const kbcc::network<double>& other) {
  const kbcc::dataset<double> rows = gated_rows(37);
  const auto answers = one.predict(rows.inputs), wanted = other.predict(rows.inputs);
  auto memory = one.make_workspace();
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    const auto alone = one.predict(std::span(&rows.inputs(r, 0), 3), memory);
    for (std::size_t o = 0; o < 2; ++o) {
      CHECK(answers(r, o) == doctest::Approx(wanted(r, o)).epsilon(1e-10));
      CHECK(alone[o] == doctest::Approx(wanted(r, o)).epsilon(1e-10));
    }
  }
}

}  // namespace

TEST_CASE("a per-input block answers, and loses parts, as the equal dense block does") {
  const kbcc::network<double> net = gated_network(1), dense = all_dense(net);
  CHECK(net.weight_count() == 8 + 12 + 14 + 18);
  check_same_answers(net, dense);
  const std::vector<double> held(net.hidden_units(), 0.3);
  for (const std::vector<std::size_t>& gone : {std::vector<std::size_t>{0}, {1, 5}, {0, 1, 2, 3}})
    check_same_answers(kbcc::remove_parts(net, gone, held), kbcc::remove_parts(dense, gone, held));
  check_same_answers(kbcc::lesion(net, {2, 1}), kbcc::lesion(dense, {2, 1}));
  support::check_error([&] { return gated_network(1).weight(0, 0, 0); }, {"per-input"});
}

TEST_CASE("the weights of a per-input block get the gradient that a dense block's get") {
  for (const std::size_t rows : {1U, 21U, 300U}) {
    const auto stepped = [&](const kbcc::network<double>& start) {
      kbcc::backprop_trainer<double> trainer(start, gated_rows(rows), {.batch = rows});
      trainer.epoch();
      return trainer.network();
    };
    const kbcc::network<double> start = gated_network(2);
    const kbcc::network<double> ours = stepped(start), dense = stepped(all_dense(start));
    for (std::size_t b = 0; b < 2; ++b) {
      const kbcc::block<double>& each = ours.blocks()[b];
      for (std::size_t k = 0; k < each.width(); ++k) {
        const std::size_t i = each.inputs_of(k).first;
        CHECK(each.weight(k, i) != start.blocks()[b].weight(k, i));
        CHECK(each.weight(k, i) == doctest::Approx(dense.blocks()[b].weight(k, i)).epsilon(1e-10));
        CHECK(each.offset(k) == doctest::Approx(dense.blocks()[b].offset(k)).epsilon(1e-10));
      }
    }
  }
}
