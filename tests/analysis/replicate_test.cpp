#include <doctest/doctest.h>

#include <cmath>
#include <memory>
#include <set>
#include <vector>

#include <kbcc/analysis/replicate.hpp>
#include <kbcc/analysis/statistics.hpp>
#include <kbcc/data/shapes.hpp>

#include "support/errors.hpp"

using doctest::Approx;
using values = std::vector<double>;

TEST_CASE("replications depend on the seed and the index alone") {
  const auto seed_of = [](kbcc::replication run) { return run.seed; };
  const auto alone = kbcc::replicate({.runs = 500, .seed = 7}, seed_of);
  for (const std::size_t threads : {2U, 5U})
    CHECK(kbcc::replicate({500, 7, {.threads = threads}}, seed_of) == alone);
  CHECK(kbcc::replicate({.runs = 3, .seed = 7}, seed_of) ==
        std::vector(alone.begin(), alone.begin() + 3));

  std::set distinct(alone.begin(), alone.end());
  for (const auto seed : kbcc::replicate({.runs = 500, .seed = 8}, seed_of)) distinct.insert(seed);
  CHECK(distinct.size() == 1000);
}

TEST_CASE("results may be move-only, and keep their order") {
  const auto results = kbcc::replicate({50, 1, {.threads = 3}}, [](kbcc::replication run) {
    return std::make_unique<std::size_t>(run.index);
  });
  for (std::size_t i = 0; i < 50; ++i) CHECK(*results[i] == i);
}

TEST_CASE("a run's error reaches the caller") {
  const auto run = [](kbcc::replication each) {
    if (each.index == 11) throw kbcc::error("the twelfth run");
    return true;
  };
  support::check_error([&] { return kbcc::replicate({20, 1, {.threads = 3}}, run); }, {"twelfth"});
  support::check_error([&] { return kbcc::replicate({.runs = 0}, run); }, {"runs", "0"});
}

// Student's sleep data, as Cushny and Peebles measured it.
const values first{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
const values second{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};

TEST_CASE("statistics match the published ones") {
  const kbcc::summary s = kbcc::summarize(first);
  CHECK(s.mean == Approx(0.75));
  CHECK(s.standard_deviation == Approx(1.78901));
  CHECK(s.standard_error == Approx(0.565735));
  CHECK(s.median == Approx(0.35));
  CHECK((s.count == 10 && s.min == -1.6 && s.max == 3.7));
  CHECK(kbcc::welch_t(first, second).t == Approx(-1.860813));
  CHECK(kbcc::welch_t(first, second).degrees_of_freedom == Approx(17.77647));
  CHECK(kbcc::paired_t(first, second).t == Approx(-4.062128));
  CHECK(kbcc::correlation(first, second) == Approx(0.7951702));
  CHECK(kbcc::anova(std::vector{first, second}).f == Approx(3.462627));
}

TEST_CASE("an ANOVA weighs unequal groups, far from zero too") {
  // Means 2, 5 and 8 about 5: between = 54 on 2 degrees, within = 6 on 5.
  std::vector<values> groups{{1, 2, 3}, {4, 6}, {7, 8, 9}};
  for (values& group : groups)
    for (double& value : group) value += 1e9;
  const kbcc::f_statistic f = kbcc::anova(groups);
  CHECK(f.f == Approx(22.5));
  CHECK((f.between == 2 && f.within == 5));
}

TEST_CASE("what is undefined is NaN, and what is wrong is refused") {
  CHECK(std::isnan(kbcc::summarize({}).mean));
  CHECK(std::isnan(kbcc::summarize(values{3}).standard_error));
  CHECK(std::isnan(kbcc::welch_t(first, {}).t));
  CHECK(std::isnan(kbcc::correlation(values{1, 1}, values{1, 2})));
  support::check_error([] { return kbcc::summarize(values{1, NAN}); }, {"value 2"});
  support::check_error([] { return kbcc::paired_t(first, values{1}); }, {"10 and 1"});
  support::check_error([] { return kbcc::anova(std::vector<values>(1, first)); }, {"2 groups"});
}

TEST_CASE("a cross is the union of its rectangles") {
  const auto wide = kbcc::rectangle(9, 3), tall = kbcc::rectangle(3, 9), both = kbcc::cross(9, 3);
  int inside = 0;
  for (std::size_t r = 0; r < both.rows(); ++r) {
    CHECK(both.targets(r, 0) == std::max(wide.targets(r, 0), tall.targets(r, 0)));
    inside += both.targets(r, 0) > 0 ? 1 : 0;
  }
  CHECK((both.rows() == 225 && inside == 45));
}

TEST_CASE("three cuts separate the mesh, with its margin") {
  const auto mesh = kbcc::triangular_mesh<double>(192, 5);
  for (std::size_t r = 0; r < mesh.rows(); ++r) {
    double furthest = -1;
    for (const double degrees : {30.0, 150.0, 270.0}) {
      const double angle = degrees * std::numbers::pi / 180;
      furthest = std::max(
          furthest, mesh.inputs(r, 0) * std::cos(angle) + mesh.inputs(r, 1) * std::sin(angle));
    }
    CHECK(mesh.targets(r, 0) == (r % 2 == 0 ? 0.5 : -0.5));
    CHECK((r % 2 == 0 ? furthest <= 0.3 : furthest >= 0.4));
  }
}
