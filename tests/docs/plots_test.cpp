// Bundle: core

// The code of docs/plots.md.

#include <doctest/doctest.h>

#include <kbcc/analysis/replicate.hpp>
#include <kbcc/analysis/statistics.hpp>
#include <kbcc/cascade/trainer.hpp>
#include <kbcc/data/problems.hpp>
#include <kbcc/plot/all.hpp>

TEST_CASE("the page on plots shows code that works") {
  const kbcc::dataset<> board = kbcc::chessboard(4);
  const std::vector<double> units =
      kbcc::replicate({.runs = 30, .execution = {.threads = 2}}, [&](kbcc::replication run) {
        kbcc::cascade_trainer<> trainer(board, {.seed = run.seed});
        return static_cast<double>(trainer.train().recruits.size());
      });
  const kbcc::summary size = kbcc::summarize(units);  // size.mean, size.standard_error

  kbcc::cascade_trainer<> trainer(board);
  trainer.train();
  const std::string figure =
      kbcc::plot::panels({kbcc::plot::histogram({{"4x4", units}}, {.x = {"hidden units"}}),
                          kbcc::plot::activation_map(trainer.network(), board),
                          kbcc::plot::diagram(trainer.network(), {.inputs = {"file", "rank"}})},
                         3);
  CHECK((size.count == 30 && size.min >= 1 && size.min < size.max));
  CHECK(figure.find(">rank<") != std::string::npos);
}
