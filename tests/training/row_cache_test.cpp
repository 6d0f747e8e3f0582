// Bundle: core

#include "support/errors.hpp"
#include "support/samples.hpp"

TEST_CASE_TEMPLATE("bad data is named, and leaves a trainer as it was", Trainer, support::backprop,
                   support::cascade) {
  const auto good = support::random_rows(9, 3, 2);
  Trainer trainer(good, {.max_epochs = 30}), untroubled(good, {.max_epochs = 30});
  const auto refused = [&](const kbcc::dataset<double>& data, std::string_view word) {
    support::check_error([&] { trainer.set_data(data); }, {word});
  };
  const auto weighted = [&](const std::vector<double>& weights) {
    return kbcc::dataset<double>{good.inputs, good.targets, weights};
  };
  support::check_error([] { return Trainer(kbcc::dataset<double>{}); }, {"no rows"});
  refused({}, "no rows");
  refused(support::random_rows(9, 0, 2), "no input columns");
  refused(support::random_rows(9, 3, 0), "no target columns");
  refused(support::random_rows(9, 4, 2), "3 inputs, but the data has 4");
  refused(support::random_rows(9, 3, 1), "2 outputs, but the data has 1");
  refused({good.inputs, support::random_rows(8, 3, 2).targets}, "9 rows of inputs but 8");
  refused({good.inputs, support::random_rows(9, 2, 1).inputs}, "outside the range");
  refused(weighted({1, 1}), "2 row weights");
  refused(weighted({1, 1, -1, 1, 1, 1, 1, 1, 1}), "row 3");
  refused(weighted(std::vector<double>(9)), "weight of 0");
  trainer.train();
  untroubled.train();
  CHECK((trainer.network() == untroubled.network()));
}

TEST_CASE("a row of weight 0 cannot make the goal easier") {
  const kbcc::dataset<double> data{{{0.0}, {0.0}, {0.0}}, {{1.0}, {3.0}, {1000.0}}, {1, 1, 0}};
  const auto silent = kbcc::layered<double>(1, {{kbcc::unit::linear{}, 1}}, 1, 0);
  CHECK_FALSE(support::backprop(silent, data).measure().solved);
}

TEST_CASE("a trainer sees only the selected rows") {
  const kbcc::dataset<float> data = kbcc::parity(4);
  kbcc::backprop_trainer<> trainer(kbcc::borrow(data).select({0, 1, 2, 5, 8, 13}), {.batch = 2});
  CHECK(trainer.rows() == 6);
  CHECK(trainer.train().solved());
  trainer.set_data(data);
  CHECK_FALSE(trainer.measure().solved);
}
