// Bundle: fit
// What the search promises whatever the recipe: folds, budgets, threads, observers, own policies.
#include <doctest/doctest.h>

#include <atomic>
#include <cmath>
#include <string>
#include <thread>
#include <vector>

#include <kbcc/analysis/history.hpp>
#include <kbcc/io/read_table.hpp>
#include <kbcc/kbcc.hpp>

#include "support/errors.hpp"
#include "support/tables.hpp"

namespace {

kbcc::table table_of(const support::sample& rows) { return kbcc::make_table(rows.x, rows.y); }

const support::teacher saddle = [](auto x, auto& random) {
  return 100 + 10 * x[0] * x[1] + random.normal();
};
const support::teacher blurred_side = [](auto x, auto& random) {
  return x[0] + random.normal() > 0;
};

struct upper_decile {
  template <kbcc::number T>
  T value(const T& output, const T& target) const {
    return (output - target) * slope(output, target);
  }
  template <kbcc::number T>
  T slope(const T& output, const T& target) const {
    return select(output > target, T(0.1), T(-0.9));
  }
};

struct lasso {
  static constexpr kbcc::bias_scope scope = kbcc::bias_scope::weight;
  template <kbcc::number T>
  T penalty(const T& size) const {
    return size;
  }
  template <kbcc::number T>
  T slope(const T& /*size*/) const {
    return T(1);
  }
};

struct soft_sign {
  static constexpr std::string_view name = "soft_sign";
  template <kbcc::number T>
  T value(const T& net) const {
    return net / (T(1) + abs(net));
  }
  template <kbcc::number T>
  T slope(const T& net, const T& /*value*/) const {
    return T(1) / ((T(1) + abs(net)) * (T(1) + abs(net)));
  }
};

double output_magnitude(const kbcc::model<>& model) {
  double sum = 0;
  for (const float weight : model.network().output_block().parameters()) sum += std::abs(weight);
  return sum;
}

}  // namespace

TEST_CASE("any number of threads gives the same model, and observers stay on the caller's") {
  const kbcc::table rows = table_of(support::draw(500, 4, 1, saddle));
  const auto alone = kbcc::fit(rows, {});
  for (const std::size_t threads : {2U, 5U}) {
    bool elsewhere = false;
    const auto on_epoch = [&, caller = std::this_thread::get_id()](const kbcc::progress<>&) {
      elsewhere = elsewhere || std::this_thread::get_id() != caller;
    };
    const auto shared = kbcc::fit(rows, {.execution = {threads}, .observer = {on_epoch}});
    CHECK((shared.network() == alone.network()));
    CHECK_FALSE(elsewhere);
  }
}

TEST_CASE("copies of a row stay in one fold, so they do not flatter the model") {
  const support::sample once = support::draw(200, 5, 1, blurred_side);
  std::vector<std::size_t> repeated;
  repeated.reserve(1000);
  for (std::size_t r = 0; r < 1000; ++r) repeated.push_back(r % 200);
  const kbcc::table copies = table_of(once).select(repeated);
  const kbcc::table test = table_of(support::draw(3000, 5, 2, blurred_side));
  const double honest = kbcc::evaluate(kbcc::fit(table_of(once), {}), test).log_loss;
  CHECK(kbcc::evaluate(kbcc::fit(copies, {}), test).log_loss < 1.1 * honest);
  CHECK(kbcc::cross_validate(copies, 3, {.effort = kbcc::effort::quick}).pooled.accuracy < 0.85);
}

TEST_CASE("rows that are equal by chance are not copies") {
  kbcc::random_generator random(1);
  std::vector<std::string> shops;
  std::vector<double> prices;
  for (std::size_t r = 0; r < 600; ++r) {
    const std::size_t shop = random.below(20);
    shops.push_back("s" + std::to_string(shop));
    prices.push_back(std::sin(static_cast<double>(shop * shop)));
  }
  kbcc::table rows;
  rows.add_column("shop", shops).add_column("price", prices);
  CHECK(kbcc::evaluate(kbcc::fit(rows, {.task = kbcc::task::regress}), rows).r2 > 0.99);
}

TEST_CASE("the rows of one group stay in one fold") {
  // Each patient has a class and a fingerprint, which tells nothing of a new patient's class.
  kbcc::random_generator random(1);
  std::vector<double> patients, first, second, classes;
  for (double patient = 0; patient < 40; ++patient) {
    const double a = random.normal(), b = random.normal(), kind = random.uniform() < 0.5 ? 1 : 0;
    for (int visit = 0; visit < 15; ++visit) {
      patients.push_back(patient);
      first.push_back(a + 0.01 * random.normal());
      second.push_back(b + 0.01 * random.normal());
      classes.push_back(kind);
    }
  }
  kbcc::table rows;
  rows.add_column("patient", patients)
      .add_column("a", first)
      .add_column("b", second)
      .add_column("ill", classes);
  CHECK(*kbcc::fit(rows, {.ignore = {"patient"}}).summary().held_out_error < 0.3);
  const auto grouped = kbcc::fit(rows, {.groups = "patient"});
  CHECK(*grouped.summary().held_out_error > 0.7);
  CHECK(grouped.encoding().inputs.size() == 2);
}

TEST_CASE("a group of most rows is never held out") {
  kbcc::table rows = table_of(support::draw(500, 2, 1, saddle));
  std::vector<double> sites(500);
  for (std::size_t r = 0; r < 50; ++r) sites[r] = static_cast<double>(1 + r % 10);
  const kbcc::fit_options<> options{.targets = {rows.name(2)}, .groups = "site"};
  kbcc::search<> run(rows.add_column("site", sites), options);
  const std::size_t members = run.hold_out(6, 6).members.size();
  CHECK(members == 5);
  for (std::size_t f = 0; f < members; ++f) CHECK(run.training_rows(f).rows() > 450);
}

TEST_CASE("one slip in the target costs little, and is pointed out") {
  const kbcc::table test = table_of(support::draw(3000, 3, 9, saddle));
  const auto pointed_out = [](const kbcc::fitted<>& made) {
    return std::ranges::count(made.summary().notes, kbcc::note_kind::lone_target,
                              &kbcc::note::kind);
  };
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    support::sample rows = support::draw(1000, 3, seed, saddle);
    const auto clean = kbcc::fit(table_of(rows), {.seed = seed});
    CHECK(pointed_out(clean) == 0);
    rows.y(17) *= 10;
    const auto slipped = kbcc::fit(table_of(rows), {.seed = seed});
    CHECK(pointed_out(slipped) == 1);
    CHECK(kbcc::evaluate(slipped, test).rmse < 1.1 * kbcc::evaluate(clean, test).rmse);
  }
}

TEST_CASE("one large claim still counts in the mean answer") {
  support::sample rows = support::draw(1000, 3, 1, saddle);
  rows.y(17) = 1e5;
  const auto answers = kbcc::fit(rows.x, rows.y).predict(rows.x);
  CHECK(xt::mean(answers)() == doctest::Approx(xt::mean(rows.y)()).epsilon(0.05));
}

TEST_CASE("pruning keeps a rare flag, and the recruits are those that are left") {
  support::sample rows = support::draw(10'000, 6, 1, saddle);
  for (std::size_t r = 0; r < 10'000; ++r)
    for (std::size_t flag = 2; flag < 6; ++flag) {
      rows.x(r, flag) = r % 500 == flag ? 1 : 0;
      rows.y(r) += 50 * rows.x(r, flag);
    }
  const auto model = kbcc::fit(rows.x, rows.y, {.effort = kbcc::effort::quick});
  const auto answers = model.predict(rows.x);
  for (std::size_t flag = 2; flag < 6; ++flag)
    CHECK(std::abs(answers(flag, 0) - rows.y(flag)) < 20);
  std::size_t listed = 0, dense = 0;
  for (const kbcc::recruit& each : model.summary().recruits) listed += each.outputs;
  for (const kbcc::block<>& each : model.network().hidden_blocks())
    dense += each.is_per_input() ? 0 : each.outputs();
  CHECK(listed == dense);
}

TEST_CASE("exact learning skips blank targets among repeated rows") {
  const kbcc::table rows =
      kbcc::parse_table("x,a,b\n0,,4.5\n0,1.5,4.5\n1,3.5,\n1,3.5,\n2,2.5,6.5\n2,,6.5\n");
  const auto model = kbcc::fit(rows, {.exact = true, .targets = {"a", "b"}});
  CHECK(model.summary().reason == kbcc::stop_reason::solved);
  CHECK(model.predict(rows)(0, 0) == doctest::Approx(1.5).epsilon(0.02));
}

TEST_CASE("a noisy factorial design is not memorised, nor are coin flips") {
  kbcc::dataset<> design = kbcc::parity(6, 1);
  kbcc::random_generator random(1);
  xt::xtensor<float, 2> truth = design.targets;
  for (std::size_t r = 0; r < 64; ++r) {
    truth(r, 0) = 2 * design.inputs(r, 0) + design.inputs(r, 3);
    design.targets(r, 0) = truth(r, 0) + static_cast<float>(random.normal());
  }
  CHECK(kbcc::evaluate(kbcc::fit(design.inputs, design.targets, {}), design.inputs, truth).rmse <
        0.55);

  for (std::uint64_t seed = 1; seed <= 15; ++seed) {
    const auto flips =
        support::draw(40, 2, seed, [](auto /*x*/, auto& tosses) { return tosses.below(2); });
    CHECK_FALSE(kbcc::fit(flips.x, flips.y, {.max_units = 3, .seed = seed}).summary().solved());
  }
}

TEST_CASE("a stopped run returns the best model at hand, or says that it has none") {
  const kbcc::table rows = table_of(support::draw(400, 3, 1, saddle));
  const kbcc::table few = table_of(support::draw(60, 3, 2, saddle));
  const auto good = kbcc::fit(rows, {});
  const std::atomic<bool> stop = true;
  const auto nothing = kbcc::fit(rows, {.cancel = &stop});
  CHECK(nothing.summary().reason == kbcc::stop_reason::cancelled);
  CHECK(nothing.summary().stopped_untrained);
  for (const kbcc::fit_options<>& options :
       {kbcc::fit_options<>{.from = good, .cancel = &stop},
        {.method = kbcc::method::backprop, .from = good, .cancel = &stop},
        {.sources = {good}, .cancel = &stop}}) {
    const auto kept = kbcc::fit(few, options);
    CHECK_FALSE(kept.summary().stopped_untrained);
    CHECK(kbcc::evaluate(kept, rows).r2 > 0.7);
  }
  for (const kbcc::fit_options<>& options :
       {kbcc::fit_options<>{.paper = true, .cancel = &stop},
        {.exact = true, .cancel = &stop},
        {.method = kbcc::method::backprop, .epochs = 5, .cancel = &stop}})
    CHECK(kbcc::fit(rows, options).summary().stopped_untrained);
  const kbcc::table sides = table_of(support::draw(100, 3, 3, blurred_side));
  CHECK(kbcc::fit(sides, {.from = good, .cancel = &stop}).summary().stopped_untrained);
  CHECK_FALSE(kbcc::cross_validate(rows, 50, {.max_seconds = 1e-9}).complete);
}

TEST_CASE("an observer hears of the model's recruits alone, and probes take the user's units") {
  const support::sample rows = support::draw(400, 3, 1, saddle),
                        unseen = support::draw(300, 3, 2, saddle);
  kbcc::history<> record(
      {.probes = {{"unseen", kbcc::make_dataset(unseen.x, unseen.y)}}, .every = 0});
  kbcc::fit_options<> options;
  options.observer = record.observer();
  const auto model = kbcc::fit(rows.x, rows.y, options);
  std::size_t heard = 0;
  double least = 1e9;
  for (const kbcc::observation& each : record.observations()) {
    heard += each.when.event == kbcc::event_kind::recruit ? 1U : 0U;
    if (each.measure == "rmse") least = std::min(least, each.value);
  }
  CHECK(heard == model.summary().recruits.size());
  CHECK(least > 0.9);  // the noise
  CHECK(least < 2.5);
}

TEST_CASE("sources without names are reported apart") {
  const kbcc::dataset<> bits = kbcc::parity(4);
  const kbcc::model<> knows = kbcc::fit(bits.inputs, bits.targets, {.exact = true});
  const kbcc::model<> blank(kbcc::layered<float>(4, {{kbcc::unit::linear{}, 1}}, 1, 0));
  const auto model =
      kbcc::fit(bits.inputs, bits.targets,
                {.exact = true, .sources = {blank, knows}, .pool = {{kbcc::unit::linear{}, 1}}});
  CHECK_FALSE(model.summary().sources.at(0).recruited);
  CHECK(model.summary().sources.at(1).recruited);
}

TEST_CASE("the user's own loss, bias and unit work through fit") {
  const support::teacher noisy = [](auto x, auto& random) { return x[0] * x[1] + random.normal(); };
  const support::sample rows = support::draw(1500, 2, 1, noisy),
                        unseen = support::draw(4000, 2, 2, noisy);
  const auto high = kbcc::fit(rows.x, rows.y, {.loss = upper_decile{}, .unit = soft_sign{}});
  const auto answers = high.predict(unseen.x);
  double below = 0;
  for (std::size_t r = 0; r < 4000; ++r) below += unseen.y(r) < answers(r, 0) ? 1.0 / 4000 : 0;
  CHECK(std::abs(below - 0.9) < 0.04);
  CHECK(high.summary().recruits.at(0).name == "soft_sign");

  const auto with = [&](const kbcc::bias::chosen& shape, std::optional<double> strength) {
    return kbcc::fit(rows.x, rows.y,
                     {.method = kbcc::method::backprop,
                      .hidden = {16},
                      .epochs = 20,
                      .bias = shape,
                      .strength = strength});
  };
  const double free = output_magnitude(with(kbcc::bias::none{}, {}));
  CHECK(output_magnitude(with(lasso{}, 0.01)) < 0.7 * free);
  // A strength of 0 is no bias at all, so none must leave no decay either.
  CHECK(output_magnitude(with(kbcc::bias::quadratic{}, 0)) == free);
  CHECK(output_magnitude(kbcc::fit(
            rows.x, rows.y, {.method = kbcc::method::backprop, .hidden = {16}, .epochs = 20})) <
        free);
}

TEST_CASE("one more epoch leaves a precise model precise") {
  const support::teacher smooth = [](auto x, auto& /*random*/) {
    return std::sin(x[0]) + 0.5 * x[1];
  };
  const kbcc::table rows = table_of(support::draw(500, 2, 1, smooth));
  const auto saved = kbcc::fit(rows, {});
  const auto again =
      kbcc::fit(rows, {.method = kbcc::method::backprop, .from = saved, .epochs = 1});
  CHECK(kbcc::evaluate(again, rows).rmse < 1.5 * kbcc::evaluate(saved, rows).rmse);
}

TEST_CASE("many categories are learned by index, and many classes") {
  const auto sales = [](std::size_t rows, std::uint64_t seed) {
    kbcc::random_generator random(seed);
    std::vector<std::string> products;
    std::vector<double> x, y;
    for (std::size_t r = 0; r < rows; ++r) {
      const std::size_t product = random.below(1200);
      products.push_back("p" + std::to_string(product));
      x.push_back(random.normal());
      y.push_back(2 * kbcc::random_generator(product).normal() + x.back() + 0.3 * random.normal());
    }
    kbcc::table made;
    made.add_column("product", products).add_column("x", x).add_column("sales", y);
    return made;
  };
  const kbcc::table rows = sales(9000, 1), test = sales(3000, 2);
  const auto model = kbcc::fit(rows, {});
  CHECK(model.network().inputs() < 100);
  CHECK(kbcc::evaluate(model, test).r2 > 0.92);
  CHECK(kbcc::evaluate(kbcc::fit(rows, {.method = kbcc::method::backprop}), test).r2 > 0.9);
  CHECK(kbcc::evaluate(kbcc::minimize(rows, {}), test).r2 > 0.9);

  const support::teacher cell = [](auto x, auto& /*random*/) {
    const auto band = [](double value) { return std::floor(std::clamp(2 * value + 4, 0.0, 7.5)); };
    return 8 * band(x[0]) + band(x[1]);
  };
  const auto grid = kbcc::fit(table_of(support::draw(3000, 2, 1, cell)),
                              {.effort = kbcc::effort::quick, .task = kbcc::task::classify});
  CHECK(kbcc::evaluate(grid, table_of(support::draw(1000, 2, 2, cell))).accuracy > 0.9);
}

TEST_CASE("fit works in double") {
  const support::sample rows = support::draw(400, 3, 1, saddle),
                        unseen = support::draw(1000, 3, 2, saddle);
  CHECK(kbcc::evaluate(kbcc::fit<double>(rows.x, rows.y), unseen.x, unseen.y).rmse < 2);
}
