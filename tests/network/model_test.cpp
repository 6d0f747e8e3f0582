// Bundle: fit
#include <doctest/doctest.h>

#include <array>
#include <cmath>

#include <kbcc/analysis/evaluate.hpp>
#include <kbcc/predict.hpp>

#include "support/errors.hpp"

namespace {

/// Its net input is (size - 10) / 2, plus 3 for a red row.
kbcc::model<> by_hand(const kbcc::function<>& output, std::vector<std::string> classes) {
  kbcc::network<> net(3);
  net.add({output, {0, 3}, 1});
  net.weight(0, 0, 0) = 1;
  net.weight(0, 0, 2) = 3;
  return {net,
          {.inputs = {{.name = "size", .scale = {10, 2}, .fill = {0}},
                      {.name = "colour", .categories = {"blue", "red"}, .fill = {0.5, 0.5}}},
           .targets = {{"y", {100, 5}}},
           .classes = std::move(classes),
           .has_header = true}};
}

}  // namespace

TEST_CASE("a model takes and gives the user's own values, by every way in") {
  const kbcc::model<> model = by_hand(kbcc::unit::linear{}, {});
  kbcc::table rows;
  rows.add_column("colour", std::vector<std::string>{"red", "blue", "NA"});
  rows.add_column("size", std::vector<double>{14, 6, 10});
  CHECK(model.predict(rows) == xt::xtensor<double, 2>{{125}, {90}, {107.5}});
  CHECK(model.predict(xt::xtensor<int, 2>{{14, 1}, {6, 0}}) == xt::xtensor<double, 2>{{125}, {90}});
  kbcc::workspace<> memory = model.make_workspace();
  CHECK(model.predict(std::array{14.0, 1.0}, memory)[0] == 125);

  support::check_error([&] { return model.predict(xt::xtensor<int, 2>{{14, 1}, {6, 2}}); },
                       {"row 2", "colour"});
  support::check_error([&] { return model.predict(xt::xtensor<int, 2>{{1, 1, 1}}); },
                       {"2 input columns", "got 3"});
  support::check_error([&] { return model.labels(rows); }, {"no classes"});
  support::check_error([&] { return by_hand(kbcc::unit::sigmoid{}, {"a", "b", "c"}); },
                       {"3 outputs"});

  // The errors are 3, -4 and 0.
  rows.add_column("y", std::vector<double>{122, 94, 107.5});
  const kbcc::evaluation scores = kbcc::evaluate(model, rows);
  const double mean = (122 + 94 + 107.5) / 3;
  CHECK(scores.rmse == doctest::Approx(std::sqrt(25.0 / 3)));
  CHECK(scores.r2 == doctest::Approx(1 - 25 / (std::pow(122 - mean, 2) + std::pow(94 - mean, 2) +
                                               std::pow(107.5 - mean, 2))));
}

TEST_CASE("any sigmoid's range is read as a probability") {
  const xt::xtensor<double, 2> x{{14, 0}, {8, 0}, {8, 1}};
  const auto logistic = [](double net) { return 1 / (1 + std::exp(-net)); };
  for (const kbcc::function<>& output : {kbcc::function<>(kbcc::unit::sigmoid{}),
                                         kbcc::function<>(kbcc::unit::asymmetric_sigmoid{})}) {
    const kbcc::model<> model = by_hand(output, {"-1", "7"});
    CHECK(model.predict(x) == xt::xtensor<double, 2>{{7}, {-1}, {7}});
    CHECK(model.probabilities(x)(1, 1) == doctest::Approx(logistic(-1)));
    const kbcc::evaluation scores = kbcc::evaluate(model, x, xt::xtensor<int, 1>{7, 7, 7});
    CHECK(scores.accuracy == doctest::Approx(2.0 / 3));
    CHECK(scores.confusion[1] == std::vector<std::size_t>{1, 2});
    CHECK(scores.log_loss ==
          doctest::Approx(-std::log(logistic(2) * logistic(-1) * logistic(2)) / 3));
  }
  CHECK(by_hand(kbcc::unit::tanh{}, {"no", "yes"}).predict(x) ==
        xt::xtensor<double, 2>{{1}, {0}, {1}});
}
