// Bundle: fit
#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <numbers>

#include <kbcc/kbcc.hpp>

#include "support/errors.hpp"
#include "support/tables.hpp"

namespace {

using kbcc::stop_reason;

const support::teacher ring = [](auto x, auto& /*random*/) {
  return x[0] * x[0] + x[1] * x[1] < 1.4;
};
const support::teacher coin = [](auto /*x*/, auto& random) { return random.below(2); };

kbcc::fitted<> fit_sample(const support::sample& rows, const kbcc::fit_options<>& options = {}) {
  return kbcc::fit(rows.x, rows.y, options);
}
kbcc::evaluation on_sample(const kbcc::model<>& model, const support::sample& rows) {
  return kbcc::evaluate(model, rows.x, rows.y);
}

support::sample curve(std::size_t points, double from, double to, double (*shape)(double)) {
  support::sample made{xt::xtensor<double, 2>::from_shape({points, 1}),
                       xt::xtensor<double, 1>::from_shape({points})};
  for (std::size_t r = 0; r < points; ++r) {
    made.x(r, 0) = from + (to - from) * static_cast<double>(r) / static_cast<double>(points - 1);
    made.y(r) = shape(made.x(r, 0));
  }
  return made;
}

}  // namespace

TEST_CASE("small noise-free tables are learned with no options") {
  const auto square = [](double x) { return x * x; };
  const auto sine = [](double x) { return std::sin(x); };
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    CAPTURE(seed);
    for (const std::size_t bits : {2U, 3U, 4U, 6U}) {
      for (const float high : {1.0F, 100.0F}) {
        const kbcc::dataset<> data = kbcc::parity(bits);
        const xt::xtensor<float, 2> x = (data.inputs + 0.5F) * high;
        const xt::xtensor<float, 2> y = (data.targets + 0.5F) * high;
        CHECK(kbcc::fit(x, y, {.seed = seed}).predict(x) == y);
      }
    }
    // Between the points too.
    for (const double from : {1.0, -5.0, 0.05}) {
      const auto model = fit_sample(curve(10, from, from + 9, square), {.seed = seed});
      CHECK(on_sample(model, curve(91, from, from + 9, square)).r2 > 0.995);
    }
    for (const double turns : {1, 4}) {
      const double end = 2 * std::numbers::pi * turns;
      CHECK(
          on_sample(fit_sample(curve(100, 0, end, sine), {.seed = seed}), curve(777, 0, end, sine))
              .r2 > 0.995);
    }
  }
}

TEST_CASE("the size follows the problem") {
  const support::teacher plane = [](auto x, auto& /*random*/) { return 1e6 + 3 * x[0] - x[1]; };
  const auto linear = fit_sample(support::draw(300, 3, 1, plane));
  CHECK(linear.network().hidden_units() == 0);
  CHECK(on_sample(linear, support::draw(300, 3, 2, plane)).rmse < 1e-3);

  const auto curved = fit_sample(support::draw(600, 5, 1, ring));
  CHECK(curved.network().hidden_units() > 0);
  CHECK(on_sample(curved, support::draw(2000, 5, 2, ring)).accuracy > 0.95);
  CHECK(curved.summary().reason == stop_reason::no_improvement);
  CHECK(*curved.summary().held_out_error < 0.2);

  for (const std::size_t constant_columns : {0U, 3U}) {
    const auto spirals = [&](std::size_t points) {
      const kbcc::dataset<> plain = kbcc::two_spirals(points);
      xt::xtensor<float, 2> x({plain.rows(), 2 + constant_columns}, 0);
      for (std::size_t r = 0; r < plain.rows(); ++r) std::copy_n(&plain.inputs(r, 0), 2, &x(r, 0));
      return kbcc::make_table(x, plain.targets);
    };
    double accuracy = 0;
    for (std::uint64_t seed = 1; seed <= 6; ++seed)
      accuracy += kbcc::evaluate(kbcc::fit(spirals(97), {.seed = seed}), spirals(385)).accuracy / 6;
    CHECK(accuracy > 0.8);
  }

  std::size_t told = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const auto noise =
        fit_sample(support::draw(30 * seed, 1 + seed % 6, seed, coin), {.seed = seed});
    told += noise.summary().no_signal && noise.network().hidden_units() == 0 ? 1U : 0U;
  }
  CHECK(told >= 9);
}

TEST_CASE("labels, probabilities and several targets come in the user's terms") {
  const support::sample rows = support::draw(300, 2, 1, ring);
  std::vector<std::string> labels;
  auto both = xt::xtensor<double, 2>::from_shape({300, 2});
  for (std::size_t r = 0; r < 300; ++r) {
    labels.emplace_back(rows.x(r, 0) < -0.5 ? "i" : rows.x(r, 0) < 0.5 ? "I" : "u");
    both(r, 0) = 1e-9 * rows.x(r, 0) * rows.x(r, 1);
    both(r, 1) = 5e7 * std::abs(rows.x(r, 1));
  }
  const auto classifier = kbcc::fit(rows.x, labels, {});
  const xt::xtensor<double, 2> probes{{-2, 0}, {0, 0}, {2, 0}};
  CHECK(classifier.labels(probes) == std::vector<std::string>{"i", "I", "u"});
  const auto shares = classifier.probabilities(probes);
  CHECK(shares(1, 0) > 0.9);  // "I" sorts first
  CHECK(shares(1, 0) + shares(1, 1) + shares(1, 2) == doctest::Approx(1));

  for (const kbcc::target_scores& target :
       kbcc::evaluate(kbcc::fit(rows.x, both, {}), rows.x, both).targets)
    CHECK(target.r2 > 0.98);
}

TEST_CASE("fit without options is fit with the default ones, a wild cell too") {
  support::sample rows = support::draw(100, 2, 1, [](auto x, auto& /*random*/) { return x[1]; });
  rows.x(5, 1) = 9999;
  const auto bare = kbcc::fit(rows.x, rows.y);
  CHECK(bare.summary().rows == 100);
  CHECK((bare.network() == fit_sample(rows).network()));
}

TEST_CASE("a code for no value does not cost a model its column, nor one that builds on it") {
  const auto coded = [](std::size_t count, std::uint64_t seed) {
    support::sample rows = support::draw(count, 2, seed, ring);
    for (std::size_t r = 0; r < count; r += 10) rows.x(r, 0) = -9999, rows.y(r) = 1;
    return rows;
  };
  const support::sample unseen = coded(2000, 2);
  const auto model = fit_sample(coded(600, 1));
  CHECK(on_sample(model, unseen).accuracy > 0.95);
  CHECK(on_sample(fit_sample(coded(20, 3), {.sources = {{"ring", model}}}), unseen).accuracy > 0.9);
  const auto clean = fit_sample(support::draw(600, 2, 4, ring));
  CHECK(on_sample(fit_sample(coded(600, 5), {.from = clean}), unseen).accuracy > 0.95);
}

TEST_CASE("a target's markers for no value neither train nor choose the size") {
  const auto coded = [](std::size_t count, std::uint64_t seed) {
    support::sample rows =
        support::draw(count, 2, seed, [](auto x, auto& /*random*/) { return x[0] * x[1]; });
    for (std::size_t r = 0; r < count; r += 20) rows.y(r) = -9999;
    return kbcc::make_table(rows.x, rows.y);
  };
  const kbcc::table rows = coded(400, 1);
  const auto model = kbcc::fit(rows, {.validation = coded(100, 2)});
  CHECK(std::abs(model.predict(std::array{1.0, 1.0})(0, 0) - 1) < 0.2);
  CHECK(kbcc::cross_validate(rows, 2, {.max_units = 0}).pooled.rows == 380);
}

TEST_CASE("bounds give way to a later table that lies beyond them") {
  const auto line = [](auto x, auto& /*random*/) { return 2 * x[0]; };
  support::sample first = support::draw(200, 1, 1, line), later = support::draw(200, 1, 2, line);
  first.x(0, 0) = -9999;
  for (std::size_t r = 0; r < 200; ++r) later.x(r, 0) *= 100, later.y(r) *= 100;
  const auto earlier = fit_sample(first);
  REQUIRE(earlier.encoding().inputs[0].bounds);
  CHECK(on_sample(fit_sample(later, {.from = earlier}), later).rmse < 1);
}

TEST_CASE("a classifier shrinks, by imitating its large self, and stays accurate") {
  const support::sample rows = support::draw(600, 2, 1, ring);
  const auto small = kbcc::minimize(rows.x, rows.y, {.hidden = {32}});
  CHECK(small.network().hidden_units() <= 12);
  CHECK(on_sample(small, support::draw(2000, 2, 2, ring)).accuracy > 0.96);
}

TEST_CASE("a rare class is found") {
  const support::teacher rare = [](auto x, auto& /*random*/) { return std::abs(x[0]) > 2.4; };
  const kbcc::evaluation scores =
      on_sample(fit_sample(support::draw(2000, 5, 1, rare)), support::draw(20000, 5, 2, rare));
  CHECK(scores.confusion[1][1] > scores.confusion[1][0] + scores.confusion[0][1]);
}

TEST_CASE("row weights count as repeats do") {
  // Each input has the targets 0 and 10, and the second weighs three times as much.
  support::sample rows = support::draw(200, 1, 1, coin);
  kbcc::fit_options<> options{.task = kbcc::task::regress};
  for (std::size_t r = 0; r < 200; ++r) {
    rows.x(r, 0) = rows.x(r - r % 2, 0);
    rows.y(r) = r % 2 == 0 ? 0 : 10;
    options.weights.push_back(r % 2 == 0 ? 1 : 3);
  }
  CHECK(fit_sample(rows, options).predict(xt::xtensor<double, 1>{0})(0, 0) ==
        doctest::Approx(7.5).epsilon(0.03));
  options.weights[3] = -1;
  support::check_error([&] { return fit_sample(rows, options); }, {"row 4", "-1"});
}

TEST_CASE("exact learning solves every row with few units, or says why not") {
  using problem = std::pair<kbcc::dataset<>, double>;
  for (const problem& each : {problem{kbcc::parity(8), 1.5}, problem{kbcc::chessboard(8), 3.5},
                              problem{kbcc::two_spirals(), 8.5}}) {
    double units = 0;
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
      const auto model =
          kbcc::fit(each.first.inputs, each.first.targets, {.exact = true, .seed = seed});
      CHECK(model.summary().reason == stop_reason::solved);
      CHECK(model.predict(each.first.inputs) == each.first.targets);
      units += static_cast<double>(model.network().hidden_units()) / 20;
    }
    CHECK(units <= each.second);
  }

  const support::sample five =
      support::draw(300, 4, 1, [](auto /*x*/, auto& random) { return random.below(5); });
  for (const kbcc::method method : {kbcc::method::cascade, kbcc::method::backprop})
    CHECK(on_sample(fit_sample(five, {.method = method, .exact = true}), five).accuracy == 1);

  support::sample torn = support::draw(40, 2, 1, ring);
  for (const std::size_t copy : {7U, 20U}) {
    torn.x(copy, 0) = torn.x(2, 0);
    torn.x(copy, 1) = torn.x(2, 1);
    torn.y(copy) = 1 - torn.y(2);
  }
  const auto model = fit_sample(torn, {.exact = true});
  CHECK(model.summary().reason == stop_reason::contradiction);
  CHECK_FALSE(model.summary().solved());
  CHECK(model.summary().error.misses == 1);
  CHECK(to_string(model.summary().notes.back()).find("row 3 and row 21") != std::string::npos);
}

TEST_CASE("budgets and observers end a run with a usable model") {
  const support::sample rows = support::draw(600, 5, 1, ring);
  CHECK(fit_sample(rows, {.max_units = 5}).network().hidden_units() <= 5);
  CHECK(fit_sample(rows, {.max_recruits = 1}).summary().recruits.size() == 1);
  CHECK(fit_sample(rows, {.max_recruits = 0}).summary().reason == stop_reason::recruit_limit);
  CHECK(fit_sample(rows, {.max_seconds = 1e-9}).summary().reason == stop_reason::time_limit);

  const std::size_t whole = fit_sample(rows).summary().epochs();
  for (const std::size_t stop : {std::size_t{1}, whole / 2, whole - 3}) {
    std::size_t seen = 0;
    const auto on_epoch = [&](const kbcc::progress<>& now) {
      CHECK(now.epochs == ++seen);
      if (seen == stop) now.stop();
    };
    const auto cut = fit_sample(rows, {.observer = {.on_epoch = on_epoch}});
    CHECK(cut.summary().reason == stop_reason::cancelled);
    CHECK(seen == stop);
    if (stop > 1) CHECK(on_sample(cut, rows).accuracy > 0.9);
  }
}

TEST_CASE("the caller's validation rows choose the size and never train") {
  const support::sample rows = support::draw(400, 2, 1, ring);
  const support::sample alike = support::draw(200, 2, 2, ring);
  const support::sample unrelated = support::draw(200, 2, 2, coin);
  CHECK(on_sample(fit_sample(rows, {.validation = kbcc::make_table(alike.x, alike.y)}), alike)
            .accuracy > 0.95);
  CHECK(fit_sample(rows, {.validation = kbcc::make_table(unrelated.x, unrelated.y)})
            .network()
            .hidden_units() == 0);
}

TEST_CASE("cross-validation scores each row once, unseen") {
  support::sample rows = support::draw(150, 4, 1, coin);
  rows.y(0) = 2;  // a class that one fold's model cannot know
  const auto noise =
      kbcc::cross_validate(rows.x, rows.y, 3, {.exact = true, .task = kbcc::task::classify});
  CHECK(noise.pooled.rows == 150);
  CHECK(noise.pooled.accuracy < 0.65);
  CHECK(noise.pooled.confusion[2][0] + noise.pooled.confusion[2][1] == 1);
  REQUIRE(noise.summaries.size() == 3);
  CHECK(noise.summaries[0].solved());
  support::check_error([&] { return kbcc::cross_validate(rows.x, rows.y, 1); }, {"folds", "got 1"});
}

TEST_CASE("degenerate tables end in a finite model") {
  const support::teacher sum = [](auto x, auto& /*random*/) { return x[0] + x[1] * x[1]; };
  std::vector<support::sample> tables{support::draw(1, 2, 1, sum), support::draw(3, 2, 1, sum),
                                      support::draw(12, 300, 1, sum)};
  const auto variant = [&](const std::function<void(support::sample&)>& change) {
    change(tables.emplace_back(support::draw(60, 3, 1, sum)));
  };
  variant([](auto& t) { t.y.fill(4); });
  variant([](auto& t) { t.x.fill(7); });
  variant([](auto& t) { t.x *= 1e30, t.y *= 1e30; });
  variant([](auto& t) { t.x *= 1e-30, t.y *= 1e-30; });
  variant([](auto& t) { t.x += 1.7e12, t.y += 1.7e12; });
  variant([](auto& t) {
    for (std::size_t r = 0; r < 60; ++r) t.x(r, 2) = 2 * t.x(r, 0);
  });
  for (std::size_t i = 0; i < tables.size(); ++i) {
    for (const kbcc::fit_options<>& options :
         {kbcc::fit_options<>{}, {.exact = true}, {.method = kbcc::method::backprop}}) {
      CAPTURE(i);
      const kbcc::evaluation scores = on_sample(fit_sample(tables[i], options), tables[i]);
      CHECK(std::isfinite(scores.rmse));
      if (i > 4) CHECK(scores.r2 > 0.9);
    }
  }
  const auto one_class = kbcc::fit(tables[3].x, std::vector<std::string>(60, "only"), {});
  CHECK(one_class.labels(tables[3].x)[5] == "only");
}

TEST_CASE("bad input and options are refused by name") {
  support::sample rows = support::draw(20, 2, 1, ring);
  const auto refused = [&](const kbcc::fit_options<>& options, std::string_view word) {
    support::check_error([&] { return fit_sample(rows, options); }, {word});
  };
  refused({.hidden = {3}}, "hidden");
  refused({.method = kbcc::method::backprop, .max_units = 3}, "max_units");
  refused({.strength = 0.1}, "strength");
  refused({.bias = kbcc::bias::decay{}, .strength = 2}, "strength");
  refused({.weights = {1, 2}}, "2 row weights");
  refused({.max_seconds = -1}, "max_seconds");
  rows.x(4, 1) = std::numeric_limits<double>::quiet_NaN();
  refused({}, "row 5");
}
