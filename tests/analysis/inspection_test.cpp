// Bundle: core

#include <cmath>
#include <string>
#include <vector>

#include <kbcc/analysis/contributions.hpp>
#include <kbcc/analysis/input_gradients.hpp>
#include <kbcc/analysis/principal_components.hpp>
#include <kbcc/io/history.hpp>
#include <kbcc/network/removal.hpp>
#include <kbcc/network/surgery.hpp>

#include "support/errors.hpp"
#include "support/samples.hpp"

TEST_CASE("contributions are values times weights, and signed ones follow the target") {
  const auto net = support::random_network(3, 2, 1, 4);
  const auto data = support::random_rows(70, 3, 2);
  const auto table = kbcc::contributions(net, data.inputs);
  const auto helping = kbcc::signed_contributions(net, data);
  const std::size_t reads = net.output_block().reads().count;
  REQUIRE(table.shape(1) == 2 * (reads + 1));
  for (std::size_t r = 0; r < data.rows(); r += 3) {
    const auto values = reference::columns(net, data, r);
    for (std::size_t c = 0; c < table.shape(1); ++c) {
      const std::size_t o = c / (reads + 1), i = c % (reads + 1);
      const double expected =
          i == reads ? net.output_block().offset(o) : net.output_block().weight(o, i) * values[i];
      support::check_close(table(r, c), expected, 1e-12);
      support::check_close(helping(r, c), 2 * data.targets(r, o) * expected, 1e-12);
    }
  }
}

TEST_CASE("principal components are those of a table built from known ones") {
  // 10 + a (0.6, 0.8) + b (0.8, -0.6), with a = +-3 and b = +-1; the third column is constant.
  const xt::xtensor<double, 2> table{
      {12.6, 11.8, 7}, {11.0, 13.0, 7}, {9.0, 7.0, 7}, {7.4, 8.2, 7}};
  const kbcc::components found = kbcc::principal_components(table, {.count = 2});
  REQUIRE(found.variances.size() == 2);
  for (const auto& [actual, expected] :
       std::vector<std::pair<double, double>>{{found.variances[0], 12},
                                              {found.variances[1], 4.0 / 3},
                                              {found.shares[0], 0.9},
                                              {found.directions(0, 0), 0.6},
                                              {found.directions(1, 1), -0.6},
                                              {found.directions(2, 0), 0},
                                              {found.loadings(1, 0), 0.8 * std::sqrt(12)},
                                              {found.scores(1, 0), 3},
                                              {found.scores(1, 1), -1}})
    support::check_close(actual, expected, 1e-12);
  const kbcc::components scaled = kbcc::principal_components(table, {.correlation = true});
  support::check_close(scaled.variances[0] + scaled.variances[1], 2, 1e-12);
  support::check_error([] { return kbcc::principal_components(xt::xtensor<double, 2>{{1, 2}}); },
                       {"2 rows"});
}

TEST_CASE("input gradients agree with finite differences, through nested sources") {
  const auto data = support::random_rows(65, 3, 2);
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    auto net = support::random_network(3, 2, 2, seed);
    if (seed % 2 == 0)
      net = kbcc::with_function(net, net.blocks().size() - 1, kbcc::unit::softmax{});
    const auto slopes = kbcc::input_gradients(net, data.inputs);
    for (std::size_t i = 0; i < 3; ++i) {
      auto above = data.inputs, below = data.inputs;
      for (std::size_t r = 0; r < data.rows(); ++r) above(r, i) += 1e-6, below(r, i) -= 1e-6;
      const auto high = net.predict(above), low = net.predict(below);
      for (std::size_t r = 0; r < data.rows(); r += 8)
        for (std::size_t o = 0; o < 2; ++o)
          support::check_close(slopes(r, o, i), (high(r, o) - low(r, o)) / 2e-6, 1e-6);
    }
  }
}

TEST_CASE("a lesion acts as a removal does, and an edited source is a copy") {
  const auto net = support::random_network(3, 2, 1, 2);
  const auto rows = support::random_rows(5, 3, 2).inputs;
  const auto parts = kbcc::hidden_parts(net);
  const std::vector<double> held(net.hidden_units(), 0.3);
  for (std::size_t p = 0; p < parts.size(); ++p) {
    const auto cut = kbcc::lesion(net, parts[p], std::span(held).first(parts[p].count));
    support::check_close(cut.predict(rows)(4, 1),
                         kbcc::remove_parts(net, std::vector{p}, held).predict(rows)(4, 1), 1e-12);
  }
  CHECK(kbcc::lesion(net, "inner") == kbcc::lesion(net, net.columns_of(1)));
  support::check_error([&] { return kbcc::lesion(net, "outer"); }, {"'outer'"});
  support::check_error([&] { return kbcc::lesion(net, {net.columns() - 1, 1}); },
                       {"cannot lesion"});

  const auto before = net.predict(rows);
  kbcc::network inner = *kbcc::as_network(net.blocks()[1].function())->network();
  inner.weight(0, 0, 0) += 1;
  const kbcc::network edited = kbcc::with_function(net, 1, kbcc::source("edited", inner));
  CHECK((edited.predict(rows) != before));
  CHECK((net.predict(rows) == before));
}

TEST_CASE("a history holds probes and snapshots of a run that it does not change") {
  const auto data = kbcc::parity<double>(3);
  support::cascade watched(data), alone(data);
  kbcc::history<double> record({.probes = {{"all, \"8\"", data}}, .every = 5, .snapshots = true});
  std::size_t relayed = 0;
  const auto result = watched.train(record.observer({[&](const auto& /*now*/) { ++relayed; }}));
  alone.train();
  CHECK(watched.network() == alone.network());
  CHECK(relayed == result.epochs());
  REQUIRE(record.snapshots().size() == result.recruits.size() + 1);
  CHECK(record.snapshots().front().network.hidden_units() == 0);
  CHECK(record.snapshots().back().network == watched.network());

  std::size_t recruits = 0;
  for (const auto& [when, subject, measure, value] : record.observations()) {
    recruits += when.event == kbcc::event_kind::recruit;
    if (when.event == kbcc::event_kind::epoch) CHECK(when.epoch % 5 == 0);
    if (when.event != kbcc::event_kind::phase || measure != "rmse") continue;
    const auto& then = record.snapshots()[when.stage / 2].network;
    support::check_close(value, std::sqrt(2 * reference::loss(then, data, 0, 8) / 8), 1e-12);
  }
  CHECK(recruits == result.recruits.size());
  const std::string csv = kbcc::format_history<double>({&record, 1});
  CHECK(
      csv.starts_with("run,epoch,stage,phase,event,hidden_units,subject,measure,value\n"
                      "1,5,1,output,epoch,0,training,loss,0."));
  CHECK(csv.ends_with(",\"all, \"\"8\"\"\",correct,1\n"));

  kbcc::history<double> wrong({.probes = {{"wide", kbcc::parity<double>(4)}}});
  support::check_error([&] { return support::cascade(data).train(wrong.observer()); },
                       {"'wide'", "3 inputs"});
}
