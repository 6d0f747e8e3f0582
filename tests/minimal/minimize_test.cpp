// Bundle: fit
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <kbcc/kbcc.hpp>
#include <kbcc/plot/size_path.hpp>

#include "support/errors.hpp"
#include "support/tables.hpp"

namespace {

/// Two tanh units of the first three inputs, and noise of 0.1.
const support::teacher two_units = [](auto x, auto& random) {
  return std::tanh(x[0] - x[1]) + std::tanh(1.5 * x[2] + 0.5) + 0.1 * random.normal();
};

double mean_square(const kbcc::model<>& model, const support::sample& rows) {
  const auto answers = model.predict(rows.x);
  double sum = 0;
  for (std::size_t r = 0; r < rows.y.size(); ++r) sum += std::pow(answers(r, 0) - rows.y(r), 2);
  return sum / static_cast<double>(rows.y.size());
}

kbcc::table parity_table(std::size_t bits) {
  const kbcc::dataset<> data = kbcc::parity(bits);
  return kbcc::make_table(data.inputs, data.targets);
}

bool says(const kbcc::fitted<>& model, const std::string& words) {
  return std::ranges::any_of(model.summary().notes, [&](const kbcc::note& note) {
    return to_string(note).find(words) != std::string::npos;
  });
}

}  // namespace

TEST_CASE("elimination folds a constant unit and merges a duplicate, in any layer") {
  const support::sample rows = support::draw(300, 3, 1, two_units);
  const auto data = kbcc::make_dataset(rows.x, rows.y);
  for (const std::size_t layer : {0U, 1U}) {
    auto net = kbcc::layered<float>(
        3, {{kbcc::unit::tanh{}, 5}, {kbcc::unit::tanh{}, 5}, {kbcc::unit::linear{}, 2}}, 2, 1.5);
    for (std::size_t i = 0; i < net.blocks()[layer].reads().count; ++i) {
      net.weight(layer, 1, i) = 0;
      net.weight(layer, 4, i) = -net.weight(layer, 2, i);
    }
    net.offset(layer, 4) = -net.offset(layer, 2);
    const auto smaller = kbcc::detail::eliminate(net, data, 8, kbcc::best_instruction_set());
    CHECK(smaller.blocks()[layer].width() == 3);
    const auto before = net.predict(data.inputs);
    const auto after = smaller.predict(data.inputs);
    for (std::size_t i = 0; i < before.size(); ++i)
      REQUIRE(std::abs(before.data()[i] - after.data()[i]) < 5e-3);
  }
}

TEST_CASE("XOR and parity-4 end solved at their least sizes, under any bias") {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const auto small =
        kbcc::minimize(parity_table(4), {.exact = true, .hidden = {10}, .seed = seed});
    CHECK(small.summary().reason == kbcc::stop_reason::solved);
    CHECK(small.network().hidden_units() == 3);
    CHECK(kbcc::evaluate(small, parity_table(4)).accuracy == 1);
  }
  for (const kbcc::bias::any& shape : std::vector<kbcc::bias::any>{
           kbcc::bias::none{}, kbcc::bias::decay{}, kbcc::bias::quadratic{},
           kbcc::bias::rumelhart{}, kbcc::bias::hyperbolic{}}) {
    const auto small = kbcc::minimize(parity_table(2), {.hidden = {6, 4}, .bias = shape});
    CHECK(small.network().hidden_units() == 2);
    CHECK(kbcc::evaluate(small, parity_table(2)).accuracy == 1);
  }
}

TEST_CASE("where nothing can go, or nothing solves, the result says so") {
  const kbcc::table rows = parity_table(2);
  const kbcc::model<> least = kbcc::minimize(rows, {.exact = true});
  const auto again = kbcc::minimize(rows, {.exact = true, .from = least, .seed = 2});
  CHECK(again.shrinkage().unchanged());
  CHECK((again.network() == least.network()));
  CHECK(says(again, "Nothing could go"));

  const auto hopeless = kbcc::minimize(rows, {.exact = true, .hidden = {1}});
  CHECK(!hopeless.summary().solved());
  CHECK(hopeless.summary().reason == kbcc::stop_reason::epoch_limit);
  CHECK(says(hopeless, "No network of 1 hidden unit"));
}

TEST_CASE("a student ends at its teacher's size, and really ignores the unused inputs") {
  const support::sample rows = support::draw(800, 5, 1, two_units);
  const auto& [x, y] = rows;
  const kbcc::minimized<> small = kbcc::minimize(x, y, {.hidden = {40}});
  const kbcc::model<>& tiny = small.at_most(1).model;
  const std::string figure = kbcc::plot::size_path(small.shrinkage());

  support::sample fresh = support::draw(4000, 5, 2, two_units);
  CHECK(small.network().hidden_units() == 2);
  CHECK(mean_square(small, fresh) < 0.011);
  CHECK(mean_square(tiny, fresh) > 0.1);
  CHECK(figure.find("chosen: 2") != std::string::npos);
  CHECK(small.path().front().hidden_units() == 40);
  CHECK(small.path().back().hidden_units() == 0);

  CHECK((small.shrinkage().unused_inputs == std::vector<std::string>{"4", "5"}));
  const double before = mean_square(small, fresh);
  for (std::size_t r = 0; r < fresh.y.size(); ++r) fresh.x(r, 3) = fresh.x(r, 4) = 50;
  CHECK(mean_square(small, fresh) == before);
}

TEST_CASE("a trained model keeps its tolerance on validation rows") {
  const support::teacher wavy = [](auto x, auto& random) {
    return std::sin(2 * x[0]) * x[1] + 0.1 * random.normal();
  };
  const support::sample rows = support::draw(600, 2, 1, wavy);
  const support::sample held = support::draw(300, 2, 2, wavy);
  for (const kbcc::method method : {kbcc::method::cascade, kbcc::method::backprop}) {
    const kbcc::model<> large = kbcc::fit(kbcc::make_table(rows.x, rows.y), {.method = method});
    std::size_t units = large.network().hidden_units() - 1;
    for (const double tolerance : {0.0, 0.3, 5.0}) {
      const auto small = kbcc::minimize(
          rows.x, rows.y,
          {.tolerance = tolerance, .from = large, .validation = kbcc::make_table(held.x, held.y)});
      CHECK(mean_square(small, held) <= (1.0001 + tolerance) * mean_square(large, held));
      CHECK(small.network().hidden_units() <= units);
      units = small.network().hidden_units();
    }
    // Without validation rows, the model has seen those that are held out.
    const auto small = kbcc::minimize(rows.x, rows.y, {.from = large});
    CHECK(says(small, "may have learned these rows"));
    CHECK(small.network().weight_count() < large.network().weight_count() / 2);
    CHECK(mean_square(small, held) < 1.25 * mean_square(large, held));
  }
}

TEST_CASE("the order of the rows does not decide how far a model that has seen them shrinks") {
  const support::sample rows = support::draw(1200, 4, 1, two_units),
                        fresh = support::draw(3000, 4, 2, two_units);
  const kbcc::table forward = kbcc::make_table(rows.x, rows.y);
  std::vector<std::size_t> backward;
  for (std::size_t r = forward.rows(); r-- > 0;) backward.push_back(r);
  const auto large = kbcc::fit(forward, {});
  for (const kbcc::table& given : {forward, forward.select(backward)}) {
    const auto small = kbcc::minimize(given, {.from = large});
    CHECK(says(small, "may have learned these rows"));
    CHECK(small.weight_count() < large.weight_count() / 5);
    CHECK(mean_square(small, fresh) < 1.15 * mean_square(large, fresh));
  }
}

TEST_CASE("shrinking the default model does not teach it the noise in its rows") {
  const support::teacher blurred = [](auto x, auto& random) {
    return x[0] * x[1] + 0.5 * random.normal() > 0;
  };
  const support::sample rows = support::draw(600, 12, 1, blurred),
                        fresh = support::draw(4000, 12, 2, blurred);
  const kbcc::table test = kbcc::make_table(fresh.x, fresh.y);
  const kbcc::model<> large = kbcc::fit(rows.x, rows.y, {});
  const auto small = kbcc::minimize(rows.x, rows.y, {.from = large});
  CHECK(small.weight_count() < large.weight_count() / 2);
  CHECK(kbcc::evaluate(small, test).log_loss < 1.05 * kbcc::evaluate(large, test).log_loss);
}

TEST_CASE("a source is kept whole or dropped whole") {
  const auto useful = kbcc::source(
      "useful",
      kbcc::layered<float>(3, {{kbcc::unit::sine{}, 9}, {kbcc::unit::linear{}, 2}}, 1, 2));
  const auto idle = kbcc::source("idle", kbcc::layered<float>(3, {{kbcc::unit::softmax{}, 3}}, 2));
  kbcc::network<> net(3);
  for (const kbcc::function<>& each : {idle, useful}) {
    kbcc::block<> fed(each, {0, 3}, 3);
    for (std::size_t i = 0; i < 3; ++i) fed.weight(i, i) = 1;
    net.add(fed);
  }
  net.add({kbcc::unit::tanh{}, {0, 8}, 4});
  net.add({kbcc::unit::linear{}, {0, 12}, 1});
  net.weight(3, 0, 6) = 1;
  net.weight(3, 0, 7) = -1;

  const kbcc::model<> large(net);
  const support::sample rows = support::draw(400, 3, 1, [&](auto x, auto& random) {
    auto memory = large.make_workspace();
    return large.predict(x, memory)[0] + 0.3 * random.normal();
  });
  const auto small = kbcc::minimize(rows.x, rows.y, {.tolerance = 0.2, .from = large});
  REQUIRE(small.network().hidden_blocks().size() == 1);
  CHECK(&*small.network().blocks()[0].function() == &*useful);
  CHECK(small.summary().recruits.at(0).name == "useful");
}

TEST_CASE("a size can be picked, and a cancelled run still keeps its promise") {
  const support::sample rows = support::draw(300, 3, 1, two_units);
  const auto picked = kbcc::minimize(rows.x, rows.y, {.size = 13, .hidden = {20}});
  CHECK(picked.network().hidden_units() == 13);
  CHECK(says(kbcc::minimize(parity_table(2), {.size = 1}), "does not keep the goal"));

  const kbcc::model<> large = kbcc::fit(parity_table(4), {.method = kbcc::method::backprop});
  for (const std::size_t last : {1U, 1100U, 2500U}) {
    const auto cancel = [last](const kbcc::progress<>& now) {
      if (now.epochs >= last) now.stop();
    };
    const auto cut = kbcc::minimize(parity_table(4), {.from = large, .observer = {cancel}});
    CHECK(cut.summary().reason == kbcc::stop_reason::cancelled);
    CHECK(kbcc::evaluate(cut, parity_table(4)).accuracy == 1);
  }
}

TEST_CASE("minimize refuses what it cannot do") {
  const kbcc::table rows = parity_table(2);
  const auto refused = [&](const kbcc::minimize_options<>& options, std::string_view word) {
    support::check_error([&] { return kbcc::minimize(rows, options); }, {word});
  };
  const kbcc::model<> other(kbcc::layered<float>(2, {{kbcc::unit::linear{}, 3}}));
  refused({.exact = true, .tolerance = 0.1}, "tolerance");
  refused({.tolerance = -1}, "tolerance");
  refused({.unit = kbcc::unit::softmax{}}, "hidden unit");
  refused({.from = other, .hidden = {3}}, "hidden");
  refused({.from = other}, "does not predict");
}
