// Bundle: fit
#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <limits>
#include <vector>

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

namespace {

/// Its outputs are its inputs.
template <kbcc::real Real>
kbcc::model<Real> transparent(kbcc::encoding how, bool never_negative = false) {
  const std::size_t width = how.network_inputs();
  kbcc::network<Real> net(width);
  net.add({kbcc::unit::linear{}, {0, width}, width});
  for (std::size_t i = 0; i < width; ++i) {
    net.weight(0, i, i) = 1;
    how.targets.push_back({.name = "y" + std::to_string(i), .never_negative = never_negative});
  }
  return {net, how};
}

}  // namespace

TEST_CASE("values beyond the bounds are clipped alike in a table, a matrix and a row") {
  const std::vector<double> raw{9, 14, 16, -9992, 1e308};
  const std::vector<double> wanted{-0.5, 2, 2 + std::log(1 + std::log(2.0)),
                                   -1 - std::log(1 + std::log(5001.0)),
                                   2 + std::log(1 + std::log(1e30))};
  constexpr std::size_t size = 21;  // more than a vector, and no multiple of one
  kbcc::encoding how;
  auto x = xt::xtensor<double, 2>::from_shape({size, size});
  for (std::size_t c = 0; c < size; ++c) {
    how.inputs.push_back({.name = std::to_string(c + 1), .scale = {10, 2}, .bounds = {{8, 14}}});
    for (std::size_t r = 0; r < size; ++r) x(r, c) = raw[r == c ? r % raw.size() : 0];
  }
  const auto check_all = [&]<class Real>(const kbcc::model<Real>& model) {
    const auto of_matrix = model.predict(x), of_table = model.predict(kbcc::make_table(x));
    auto memory = model.make_workspace();
    for (std::size_t r = 0; r < size; ++r) {
      const double of_row = model.predict(std::span(&x(r, 0), size), memory)[r];
      for (const double answer : {of_row, of_matrix(r, r), of_table(r, r)})
        CHECK(answer == doctest::Approx(wanted[r % raw.size()]));
    }
    const std::vector<double> endless(size, std::numeric_limits<double>::infinity());
    support::check_error([&] { return model.predict(endless); }, {"finite"});
  };
  check_all(transparent<float>(how));
  check_all(transparent<double>(how));
}

TEST_CASE("a raw row has NaN for a blank, a code's own value, and -1 for an unseen category") {
  const auto model = transparent<float>(
      {.inputs = {
           {.name = "x", .blank_flag = true, .format = {.missing_numbers = {-999.9}}},
           {.name = "store", .categories = {"7", "20"}, .codes = {7, 20}},
           {.name = "sku", .categories = {"a", ""}, .vector_width = 1, .vectors = {3, 4, 5}}}});
  const float blank = std::numeric_limits<float>::quiet_NaN();
  const xt::xtensor<float, 2> x{{2, 20, 0}, {blank, 8, blank}, {-999.9F, 7, -1}};
  CHECK(model.predict(x) ==
        xt::xtensor<double, 2>{{2, 0, 20, 0, 1, 3}, {0, 1, 8, 0, 0, 4}, {0, 1, 7, 1, 0, 5}});
  support::check_error([&] { return model.predict(std::array{1.0F, blank, 0.0F}); },
                       {"row 1", "store", "NaN"});
}

TEST_CASE("a target that was never negative has a floor, and a blank one is not scored") {
  const kbcc::encoding two{.inputs = {{"a"}, {"b"}}, .has_header = true};
  kbcc::table rows;
  rows.add_column("a", std::vector<double>{-3, 2}).add_column("b", std::vector<double>{5, 1});
  CHECK(transparent<float>(two, true).predict(rows) == xt::xtensor<double, 2>{{0, 5}, {2, 1}});
  rows.add_column("y0", std::vector<std::string>{"-3", "6"});
  rows.add_column("y1", std::vector<std::string>{"", "4"});
  const kbcc::evaluation scores = kbcc::evaluate(transparent<float>(two), rows);
  CHECK(scores.rows == 2);
  CHECK(scores.targets[0].rmse == doctest::Approx(std::sqrt(8.0)));
  CHECK(scores.targets[1].rmse == doctest::Approx(3));
}
