// Bundle: fit
#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <numbers>

#include <kbcc/fit/input_map.hpp>
#include <kbcc/kbcc.hpp>

#include "support/errors.hpp"

namespace {

/// Six wedges and rings in (width, depth), where `tone` swaps the rings. Any column can be left
/// out.
kbcc::table wedges(std::size_t rows, std::uint64_t seed, const std::vector<std::string>& columns,
                   const std::string& prefix = "k", bool shuffle = false) {
  kbcc::random_generator random(seed);
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::vector<std::string>> texts;
  for (std::size_t r = 0; r < rows; ++r) {
    const double x = random.normal();
    const double y = random.normal();
    const bool dark = random.below(2) == 1;
    const auto wedge = static_cast<std::size_t>(1.5 * (std::atan2(y, x) / std::numbers::pi + 1));
    const std::size_t kind =
        shuffle ? random.below(6) : 2 * wedge + ((x * x + y * y < 1.4) == dark ? 1 : 0);
    numbers["width"].push_back(500 + 40 * x);
    numbers["depth"].push_back(0.01 * y);
    numbers["spare"].push_back(random.normal());
    texts["tone"].emplace_back(dark ? "dark" : "light");
    texts["kind"].push_back(prefix + std::to_string(kind));
  }
  kbcc::table made;
  for (const std::string& name : columns) {
    if (numbers.contains(name))
      made.add_column(name, numbers[name]);
    else
      made.add_column(name, texts[name]);
  }
  return made;
}

const std::vector<std::string> usual{"width", "depth", "tone", "kind"};
const std::vector<std::string> reordered{"tone", "spare", "depth", "width", "kind"};

const kbcc::model<>& expert() {
  static const kbcc::model<> trained = kbcc::fit(wedges(3000, 1, usual), {});
  return trained;
}

struct logarithm {
  static constexpr const char* name = "logarithm";
  static constexpr std::size_t inputs = 1, outputs = 1;
  std::array<std::string, 1> columns;
  void forward(std::span<const float> in, std::span<float> out) const { out[0] = std::log(in[0]); }
};

}  // namespace

TEST_CASE("the direct map feeds a source what its own encoding would") {
  const kbcc::table rows = wedges(50, 2, reordered);
  const kbcc::encoding ours = kbcc::infer_encoding(rows).encoding;
  const kbcc::detail::input_map<float> map(expert().encoding(), ours);
  const auto given = kbcc::encode_inputs(ours, rows).data.inputs;
  const auto wanted = kbcc::encode_inputs(expert().encoding(), rows).data.inputs;
  CHECK(map.missing.empty());
  for (std::size_t r = 0; r < 50; ++r) {
    for (std::size_t m = 0; m < wanted.shape(1); ++m) {
      double fed = map.weights(m, given.shape(1));
      for (std::size_t i = 0; i < given.shape(1); ++i) fed += map.weights(m, i) * given(r, i);
      CHECK(fed == doctest::Approx(wanted(r, m)).epsilon(1e-4));
    }
  }
}

TEST_CASE("the relevant source is found among useless ones, and stays as it was") {
  const kbcc::network<> before = expert().network();
  const kbcc::model<> useless = kbcc::fit(wedges(300, 3, usual, "k", true),
                                          {.method = kbcc::method::backprop, .epochs = 100});
  const kbcc::table few = wedges(40, 4, reordered);
  const kbcc::table test = wedges(1000, 5, reordered);

  const auto informed = kbcc::fit(few, {.sources = {{"noise", useless}, {"expert", expert()}}});
  REQUIRE(informed.summary().recruits.size() == 1);
  CHECK(informed.summary().recruits[0].name == "expert");
  CHECK_FALSE(informed.summary().sources[0].recruited);
  CHECK(informed.summary().sources[1].recruited);
  CHECK(*informed.summary().sources[1].gain > 0.3);
  const double alone = kbcc::evaluate(kbcc::fit(few, {}), test).accuracy;
  CHECK(kbcc::evaluate(informed, test).accuracy > alone + 0.2);

  const auto* inside = kbcc::as_network(informed.network().blocks()[0].function());
  CHECK(inside->network() == expert().shared_network());
  CHECK(*inside->network() == before);
  CHECK_FALSE(kbcc::fit(few, {.sources = {useless}}).summary().sources[0].recruited);
}

TEST_CASE("a source helps under other labels, and with a column missing") {
  const auto relabelled = kbcc::fit(wedges(60, 6, usual, "other"), {.sources = {expert()}});
  CHECK(relabelled.summary().sources[0].recruited);
  const kbcc::table test = wedges(1000, 7, usual, "other");
  const double alone = kbcc::evaluate(kbcc::fit(wedges(60, 6, usual, "other"), {}), test).accuracy;
  CHECK(kbcc::evaluate(relabelled, test).accuracy > alone + 0.05);

  const auto partial =
      kbcc::fit(wedges(60, 8, {"depth", "width", "kind"}), {.sources = {expert()}});
  CHECK(to_string(partial.summary().notes.back()).find("'tone'") != std::string::npos);
  CHECK(kbcc::evaluate(partial, wedges(1000, 9, usual)).accuracy > 0.4);
}

TEST_CASE("a model goes on learning, and keeps its recruits") {
  const auto keeps_recruits = [](const kbcc::model<>& later) {
    const auto old = expert().network().hidden_blocks();
    return std::ranges::equal(old, later.network().blocks().first(old.size()));
  };
  const auto more = kbcc::fit(wedges(30, 10, reordered), {.from = expert()});
  CHECK(keeps_recruits(more));
  CHECK(kbcc::evaluate(more, wedges(1000, 11, usual)).accuracy > 0.9);

  const auto changed = kbcc::fit(wedges(300, 12, usual, "new"), {.from = expert()});
  CHECK(keeps_recruits(changed));
  CHECK(changed.classes()[0] == "new0");
  CHECK(kbcc::evaluate(changed, wedges(1000, 13, usual, "new")).accuracy > 0.85);
}

TEST_CASE("columns are chosen by name, and cross-validation foresees the test") {
  const kbcc::table train = wedges(200, 1, {"kind", "tone", "width", "depth"});
  const kbcc::table test = wedges(200, 2, reordered);
  const auto model = kbcc::fit(train, {.targets = {"kind"}, .max_units = 64, .seed = 2});
  const kbcc::evaluation scores = kbcc::evaluate(model, test);
  const kbcc::cross_validation folds = kbcc::cross_validate(train, 5, {.targets = {"kind"}});
  CHECK(scores.accuracy > 0.75);
  CHECK(std::abs(folds.pooled.accuracy - scores.accuracy) < 0.12);
}

TEST_CASE("a formula that cannot be fed is refused with the reason") {
  const auto with = [](const char* column) {
    return kbcc::fit(wedges(40, 1, usual), {.sources = {kbcc::source(logarithm{{column}})}});
  };
  support::check_error([&] { return with("height"); }, {"logarithm", "'height'"});
  support::check_error([&] { return with("depth"); }, {"logarithm", "nan", "row"});
}

TEST_CASE("random rules agree with plain logic on every row") {
  namespace rule = kbcc::rule;
  const kbcc::dataset<> bits = kbcc::parity(6);
  kbcc::table rows;
  for (std::size_t c = 0; c < 6; ++c) {
    std::vector<std::string> cells;
    cells.reserve(64);
    for (std::size_t r = 0; r < 64; ++r)
      cells.emplace_back(bits.inputs(r, c) > 0 ? (c < 4 ? "on" : "30") : (c < 4 ? "off" : "10"));
    rows.add_column("c" + std::to_string(c), cells);
  }

  kbcc::random_generator random(1);
  using formula = std::pair<rule::condition, std::vector<bool>>;
  const std::function<formula(int)> any = [&](int depth) {
    formula made{{}, std::vector<bool>(64)};
    if (depth == 0) {
      const std::size_t c = random.below(6);
      const std::string name = "c" + std::to_string(c);
      made.first = c < 4 ? rule::is(name, "on") : !rule::below(name, 12 + 16 * random.uniform());
      for (std::size_t r = 0; r < 64; ++r) made.second[r] = bits.inputs(r, c) > 0;
    } else {
      std::vector<rule::condition> parts;
      std::vector<std::size_t> holding(64);
      for (std::size_t count = 2 + random.below(4); count > 0; --count) {
        const formula part = any(static_cast<int>(random.below(static_cast<std::size_t>(depth))));
        parts.push_back(part.first);
        for (std::size_t r = 0; r < 64; ++r) holding[r] += part.second[r] ? 1U : 0U;
      }
      const std::size_t needed = 1 + random.below(parts.size());
      made.first = parts.size() > 2 ? rule::at_least(needed, parts)
                   : needed == 2    ? parts[0] && parts[1]
                                    : parts[0] || parts[1];
      for (std::size_t r = 0; r < 64; ++r) made.second[r] = holding[r] >= needed;
    }
    if (random.below(3) > 0) return made;
    made.second.flip();
    return formula{!made.first, made.second};
  };
  for (int round = 0; round < 100; ++round) {
    const formula first = any(round % 6);
    const formula second = any(2);
    const auto fired =
        kbcc::rules({{"first", first.first}, {"second", second.first}}).predict(rows);
    for (std::size_t r = 0; r < 64; ++r) {
      CHECK(std::abs(fired(r, 0) - (first.second[r] ? 1 : 0)) < 0.02);
      CHECK(std::abs(fired(r, 1) - (second.second[r] ? 1 : 0)) < 0.02);
    }
  }
  support::check_error([] { return rule::at_least(2, {rule::is("a", "b")}); }, {"at least 2 of 1"});
  support::check_error(
      [] { return kbcc::rules({{"r", rule::is("a", "b") && rule::above("a", 1)}}); },
      {"'a'", "both"});
}
