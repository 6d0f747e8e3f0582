// Bundle: data
// A table's columns as a source, or a model to start from, needs them.

#include <cmath>

#include <kbcc/fit/detail/training_encoding.hpp>
#include <kbcc/network/layered.hpp>
#include <kbcc/rule/rules.hpp>
#include <kbcc/unit/linear.hpp>

#include "support/columns.hpp"

using kbcc::note_kind;
using kbcc::detail::concat;
using kbcc::detail::training_encoding;
using namespace support;

namespace {

/// A number with blanks, a date, a code, few categories with blanks, and `products` more.
kbcc::table shop(int rows, int products, int first = 0) {
  return lines("x,day,store,hue,sku,y", rows, [&](int row) {
    const int i = row + first, store = i * 7 % 40;
    return concat(i % 9 == 0 ? (i % 2 == 0 ? "" : "-999") : concat(i % 50, ".5"), ",2023-",
                  1 + i / 28 % 12, "-", 1 + i % 28, ",", 100 + store, ",",
                  i % 5 == 0 ? ""
                  : i % 2    ? "red"
                             : "blue",
                  ",S", i % products, ",", store * store % 11, ".", i % 3);
  });
}

kbcc::model<double> untrained(const kbcc::encoding& how) {
  return {kbcc::layered<double>(how.network_inputs(), {{kbcc::unit::linear{}, 1}}), how};
}

/// The largest difference between a source's own inputs and those that its host feeds it.
double feeding_error(const kbcc::encoding& source, const kbcc::encoding& host,
                     const kbcc::table& rows) {
  const kbcc::detail::input_map<double> map(source, host);
  CHECK(map.missing.empty());
  const auto wanted = kbcc::encode_inputs<double>(source, rows).data.inputs;
  const auto given = kbcc::encode_inputs<double>(host, rows).data.inputs;
  double worst = 0;
  for (std::size_t r = 0; r < rows.rows(); ++r)
    for (std::size_t j = 0; j < wanted.shape(1); ++j) {
      double fed = map.weights(j, given.shape(1));
      for (std::size_t i = 0; i < given.shape(1); ++i) fed += map.weights(j, i) * given(r, i);
      worst = std::max(worst, std::abs(fed - wanted(r, j)));
    }
  return worst;
}

}  // namespace

TEST_CASE("a source gets its own inputs from a small table, for every kind of column") {
  for (const int products : {6, 50, 1100}) {
    CAPTURE(products);
    const kbcc::encoding source = kbcc::infer_encoding(shop(2400, products)).encoding;
    REQUIRE(source.inputs[1].periods.size() == 6);
    REQUIRE(source.inputs[2].kind() == kbcc::column_kind::code);
    const kbcc::encoding host =
        training_encoding<double>(shop(8, products, 1), {.sources = {untrained(source)}}).encoding;
    CHECK(feeding_error(source, host, shop(60, products, 700)) < 1e-6);
    if (products > 6) CHECK(feeding_error(source, host, shop(20, 5000, 3000)) < 1e-6);
  }
}

TEST_CASE("a rule sees values that the table's own bounds would clip") {
  const auto rules = kbcc::rules<double>({{"large", kbcc::rule::above("x", 150)}});
  const auto data = with_column("x", [](int i) { return i == 0 ? 200.5 : i; });
  REQUIRE(!kbcc::infer_encoding(data).encoding.inputs[0].bounds->contains(150));
  const auto host = training_encoding<double>(data, {.sources = {rules}}).encoding;
  CHECK(feeding_error(rules.encoding(), host, data) < 1e-6);
}

TEST_CASE("a model to start from keeps its columns, however few rows follow") {
  const kbcc::encoding earlier = kbcc::infer_encoding(shop(2400, 1100)).encoding;
  const auto [how, notes] = training_encoding<double>(shop(8, 1100), {.from = untrained(earlier)});
  CHECK(how == earlier);
  CHECK(notes.empty());
}

TEST_CASE("its bounds and its floor give way to a table that lies beyond them") {
  const auto line = [](double factor, double shift) {
    return lines("x,z,y", 40,
                 [&](int i) { return concat(factor * i, ",", i % 2, ",", i + shift); });
  };
  const kbcc::encoding earlier = kbcc::infer_encoding(line(1, 0.5), {.ignore = {"z"}}).encoding;
  const auto [how, notes] =
      training_encoding<double>(line(100, -9.5), {.from = untrained(earlier)});
  CHECK(how.inputs[0].scale == earlier.inputs[0].scale);
  CHECK(how.inputs[0].bounds->contains(3900));
  CHECK(how.inputs[0].range == kbcc::interval{0, 3900});
  CHECK(earlier.targets[0].never_negative);
  CHECK(!how.targets[0].never_negative);
  CHECK(kbcc::detail::same_outputs(how, earlier));
  CHECK(note_of(notes, note_kind::unread_column).column == "z");
}
