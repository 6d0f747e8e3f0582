// Bundle: core

// The code of docs/modelling.md.

#include <filesystem>
#include <random>

#include <kbcc/analysis/contributions.hpp>
#include <kbcc/analysis/input_gradients.hpp>
#include <kbcc/analysis/principal_components.hpp>
#include <kbcc/io/checkpoint.hpp>
#include <kbcc/io/history.hpp>
#include <kbcc/network/surgery.hpp>

#include "support/samples.hpp"

TEST_CASE("the page on modelling shows code that works") {
  const std::filesystem::path folder = std::filesystem::temp_directory_path() /
                                       kbcc::detail::concat("kbcc-", std::random_device()());
  std::filesystem::create_directory(folder);
  const kbcc::dataset<> data = kbcc::parity(4);
  const kbcc::dataset<> easy = kbcc::take_rows(data, {0, 1, 2, 3});
  const kbcc::cascade_trainer<>::options options{.seed = 2};
  kbcc::cascade_trainer<> trainer(easy, options);

  kbcc::history<> history({.probes = {{"easy", easy}, {"all", data}}, .snapshots = true});
  trainer.train(history.observer());
  kbcc::save_history(history, folder / "history.csv");
  CHECK(history.snapshots().back().network == trainer.network());

  const auto move_on = [&](const kbcc::progress<>&, const kbcc::phase_result& phase) {
    if (phase.reason == kbcc::stop_reason::solved) trainer.set_data(data);
  };
  trainer.train({.on_phase = move_on});
  CHECK(kbcc::measure(trainer.network(), data).correct == 1);

  const kbcc::network<> net = trainer.network();
  const auto table = kbcc::contributions(net, data.inputs);
  const kbcc::components found = kbcc::principal_components(table, {.count = 3});
  const auto slopes = kbcc::input_gradients(net, data.inputs);
  const double left = kbcc::measure(kbcc::lesion(net, net.columns_of(0)), data).correct;
  CHECK(found.scores.shape(1) == 3);
  CHECK(slopes.shape(2) == 4);
  CHECK(left < 1);

  trainer.set_weight({.block = 0, .unit = 0, .input = 2}, 1.5F);
  trainer.fix_weight({.unit = 0, .input = kbcc::connection::offset}, 0);  // of the output block
  trainer.mask(0, {{true, true, true, false}});
  CHECK(trainer.weight({.block = 0, .input = 3}) == 0);

  const auto save = [&](const kbcc::progress<>& now) {
    if (now.epochs % 10 == 0) kbcc::save_checkpoint(trainer, folder / "run.checkpoint");
  };
  trainer.train({.on_epoch = save});

  auto resumed = kbcc::load_checkpoint<kbcc::cascade_trainer<>>(folder / "run.checkpoint", options);
  resumed.train();
  CHECK(resumed.network() == trainer.network());
  std::filesystem::remove_all(folder);
}
