// Bundle: data
// What a cell of a number means: its style, its unit, and whether it is missing.

#include <cmath>

#include <kbcc/random.hpp>

#include "support/columns.hpp"

using kbcc::infer_encoding;
using kbcc::note_kind;
using kbcc::parse_csv;
using kbcc::detail::concat;
using namespace support;

namespace {

/// The numbers that a model of one file reads in the first column of another.
numbers read_by_model_of(const std::string& training, const kbcc::table& later) {
  kbcc::encoding how = infer_encoding(parse_csv(training), {.scale_inputs = false}).encoding;
  how.inputs.resize(1);
  return flat(kbcc::encode_inputs<double>(how, later).data.inputs);
}

}  // namespace

TEST_CASE("between commas a point is decimal, whatever another column holds") {
  const auto data = parse_csv("days,weight\n\"1,2\",5.123\n\"3,4\",2.904\n");
  CHECK(data.number(0, 1) == 5.123);
  CHECK(data.origin().notes.empty());
  CHECK(parse_csv("a;b\n1,5;5.123\n", "t", {.decimal = '.'}).number(0, 1) == 5.123);
  CHECK(parse_csv("a,b\n1,5.123\n", "t", {.decimal = ','}).number(0, 1) == 5123);
}

TEST_CASE("a model reads doubtful numbers in the style of its training file") {
  const std::string german = "km;rate;y\n88.240;0,5;1\n131.498;1,1;2\n9.000;0,7;4\n";
  const std::string english = "km;rate;y\n88.240;0.5;1\n131.498;1.1;2\n9.000;0.7;4\n";
  for (const char* later : {"km;rate\n150.000;1,0\n", "km;rate\n150.000;1\n", "km\n150.000\n"}) {
    CAPTURE(later);
    CHECK(read_by_model_of(german, parse_csv(later)) == numbers{150000});
    CHECK(read_by_model_of(english, parse_csv(later)) == numbers{150});
  }
  const auto tabbed = parse_csv("km\trate\n7\t1\n1,500\t1\n");
  CHECK(read_by_model_of(german, tabbed.select(std::vector<std::size_t>{1})) == numbers{1.5});
  CHECK(read_by_model_of(english, tabbed) == numbers{7, 1500});
  check_error([&] { return infer_encoding(tabbed); }, {"line 3", "1.5 or 1500", "--decimal"});
  // What the column itself shows, or the user says, counts for more.
  CHECK(read_by_model_of(german, parse_csv("km\n150.000\n2.5\n")) == numbers{150, 2.5});
  CHECK(read_by_model_of(german, parse_csv("km\n150.000\n", "t", {.decimal = '.'})) ==
        numbers{150});

  const auto how = infer_encoding(parse_csv(german)).encoding;
  CHECK(kbcc::encode_inputs(how, parse_csv("km;rate\n150.000;1\n")).notes.empty());
}

TEST_CASE("numbers with one unit are numbers") {
  const auto reads = [](const char* before, const char* after, const texts& cells) {
    const auto made =
        infer_encoding(with_column("x", [&](int i) { return concat(before, i, after); }));
    CHECK(says(made.notes, note_kind::unit));
    return read_as(made.encoding, cells);
  };
  CHECK(reads("", ".25%", {"19.3%", "-2 %", "7"}) == numbers{19.3, -2, 7});
  CHECK(reads("$1", ",421", {"$22,421", "-$5.50", "$-3", "($1,200.25)", "$ 4"}) ==
        numbers{22421, -5.5, -3, -1200.25, 4});
  CHECK(reads("", ",50 €", {"1.234 €", "1.234,5 €", "€3"}) == numbers{1234, 1234.5, 3});
  CHECK(reads("", " years", {"1 year", "10+ years", "< 1 year"}) == numbers{1, 10, 0});
  CHECK(reads("USD ", "", {"USD 12"}) == numbers{12});
  CHECK(reads("", " m2", {"1 200 m2"}) == numbers{1200});
  check_error([&] { return reads("", " kg", {"3 kg", "5 lb"}); }, {"row 2", "'kg'", "'5 lb'"});

  const auto mixed = with_column("x", [](int i) { return i == 5 ? "19%" : concat("0.", i); });
  check_error([&] { return infer_encoding(mixed); }, {"line 7", "'19%'"});
  const auto sparse = with_column("x", [](int i) { return i % 5 ? "0" : concat("$", i); });
  CHECK(infer_encoding(sparse).encoding.inputs[0].range == kbcc::interval{0, 35});

  const auto priced = lines("x\tprice", 40, [](int i) { return concat(i, "\t$", i * i, ".50"); });
  CHECK(infer_encoding(priced).encoding.targets[0].scale.centre == doctest::Approx(514));
}

TEST_CASE("a bound keeps its order, and ranges are categories") {
  const auto ends = infer_encoding(with_column("x", [](int i) {
    return i < 3 ? "<1" : i > 36 ? ">20" : concat(i / 2);
  }));
  CHECK(note_of(ends.notes, note_kind::stated_bounds).count == 6);
  CHECK(read_as(ends.encoding, {"<1", ">20", ">=20", "20+"}) == numbers{0, 21, 20, 20});
  CHECK(read_as(ends.encoding, {"<0.05"})[0] == doctest::Approx(0.04));
  const auto pay = with_column("x", [](int i) { return i % 2 ? "<=50K" : ">50K"; });
  CHECK(infer_encoding(pay).encoding.inputs[0].categories == texts{"<=50K", ">50K"});
  CHECK(infer_encoding(pay, {.targets = {"x"}}).encoding.classes == texts{"<=50K", ">50K"});
}

TEST_CASE("missing marks among numbers are blanks, and get a flag") {
  for (const char* mark : {"", "NA", "None", "-", ".", "\\N", "inf", "-Inf", "#DIV/0!", "#NAME?"}) {
    CAPTURE(mark);
    const auto data = with_column("x", [&](int i) { return i % 8 == 1 ? mark : concat(i, ".5"); });
    const auto [how, notes] = infer_encoding(data);
    CHECK(note_of(notes, note_kind::blanks).count == 5);
    const auto inputs = kbcc::encode<double>(how, data).data.inputs;
    REQUIRE(inputs.shape(1) == 3);
    CHECK(numbers{inputs(0, 1), inputs(1, 0), inputs(1, 1)} == numbers{0, 0, 1});
  }
  const auto garage = with_column("x", [](int i) { return i % 2 ? "None" : "Attached"; });
  CHECK(infer_encoding(garage).encoding.inputs[0].categories == texts{"Attached", "None"});
}

TEST_CASE("a typo is an error, and every refused column is named at once") {
  const auto data = lines("a,b,c,d,y", 60, [](int i) {
    return concat(i == 3 ? "1O" : concat(i), ",", i == 7 ? "rotary" : concat(4 + i % 3 * 2), ",",
                  i == 9 ? "2024-13-45" : concat("2024-01-", 10 + i % 20), ",", i, ",",
                  i == 11 ? "l.5" : concat(i, ".5"));
  });
  check_error([&] { return infer_encoding(data); },
              {"4 columns", "line 5, column 1 ('a')", "'1O'", "line 9, column 2", "--categories",
               "line 11, column 3", "a date", "line 13, column 5"});
  const auto how =
      infer_encoding(data, {.categories = {"b"}, .missing = {"1O", "2024-13-45", "l.5"}}).encoding;
  CHECK(how.inputs[1].categories == texts{"4", "6", "8", "rotary"});
  CHECK(kbcc::encode(how, data).data.rows() == 59);

  const auto mostly =
      with_column("x", [](int i) { return i % 3 ? "unknown" : concat(i, ".5"); }, 60);
  check_error([&] { return infer_encoding(mostly); }, {"'unknown'", "--missing"});
  const auto doors = with_column("n", [](int i) { return i % 3 == 0 ? "5more" : concat(i % 3); });
  CHECK(infer_encoding(doors).encoding.inputs[0].categories == texts{"1", "2", "5more"});
  check_error([&] { return infer_encoding(doors, {.numbers = {"n"}}); }, {"line 2", "'5more'"});
}

TEST_CASE("a listed marker is missing only far from the rest, and a named one anywhere") {
  const auto markers = [](double marker, double step, const kbcc::encoding_options& options = {}) {
    const auto data =
        with_column("x", [&](int i) { return i % 9 == 0 ? marker : (i - 20) * step; });
    const auto how = infer_encoding(data, options).encoding;
    return (options.targets.empty() ? how.inputs[0].format : how.targets[0].format).missing_numbers;
  };
  for (const double marker : {-999.0, -9999.0, -999.25, 9999.0})
    CHECK(markers(marker, 0.5) == numbers{marker});
  CHECK(markers(-999, 30.5).empty());
  CHECK(markers(-8888, 0.5).empty());
  CHECK(markers(-8888, 0.5, {.missing = {"-8888"}}) == numbers{-8888});
  CHECK(markers(-999, 0.5, {.numbers = {"x"}}).empty());
  CHECK(markers(-999, 0.5, {.scale_inputs = false}).empty());
  CHECK(markers(-999, 0.5, {.targets = {"x"}}) == numbers{-999});
  CHECK(markers(9999, 0.5, {.targets = {"x"}}).empty());
}

TEST_CASE("slips do not set a number's scale, and no row is dropped") {
  kbcc::random_generator random(1);
  numbers x, sparse, y;
  for (int i = 0; i < 5000; ++i) {
    x.push_back(i % 500 == 0 ? 1e7 : 50 + 2 * random.normal());
    sparse.push_back(i == 7 ? 3e4 : i % 40 == 0 ? 2 + 6 * random.uniform() : 0);
    y.push_back(i % 1000 == 0 ? 1e6 : random.normal());
  }
  const auto data = kbcc::table().add_column("x", x).add_column("s", sparse).add_column("y", y);
  const auto how = infer_encoding(data).encoding;
  CHECK(std::abs(how.inputs[0].scale.centre - 50) < 0.2);
  CHECK(std::abs(how.inputs[0].scale.spread - 2) < 0.2);
  CHECK(how.inputs[1].bounds->contains(8));
  const auto rows = kbcc::encode<double>(how, data);
  CHECK(rows.data.rows() == 5000);
  CHECK(std::ranges::max(flat(rows.data.inputs)) <
        4 * (6 + 4.3));  // the limit that the manual gives
  CHECK(!infer_encoding(data, {.scale_inputs = false}).encoding.inputs[0].bounds);
}

TEST_CASE("scaling holds at any size") {
  for (const auto& [centre, spread] : std::vector<std::array<double, 2>>{
           {0, 1e300}, {0, 1.7e308}, {3e30, 1e30}, {3e-30, 1e-30}, {1.7e15, 1}}) {
    CAPTURE(spread);
    const xt::xtensor<double, 2> x = {
        {centre - spread, 0.1}, {centre, 0.1}, {centre + spread, 0.1}};
    const auto data = kbcc::make_table(x, texts{"a", "b", "b"});
    const auto inputs = kbcc::encode<float>(infer_encoding(data).encoding, data).data.inputs;
    CHECK(inputs(0, 0) == doctest::Approx(-inputs(2, 0)));
    CHECK(inputs(2, 0) > 0.5);
    CHECK(inputs(2, 0) < 8);
    CHECK(numbers{inputs(1, 0), inputs(1, 1)} == numbers{0, 0});
  }
}

TEST_CASE("sums are read as ledgers and other countries write them") {
  const auto reads = [](const texts& cells) {
    const auto data = with_column("x", [&](int i) { return cells[std::size_t(i) % cells.size()]; });
    return read_as(infer_encoding(data).encoding, cells);
  };
  CHECK(reads({"0.12-", "3.5", "1,200.50-", "7-", "–2.5"}) ==
        numbers{-0.12, 3.5, -1200.5, -7, -2.5});
  CHECK(reads({"0,12- €", "3,5 €", "12,- €"}) == numbers{-0.12, 3.5, 12});
  CHECK(reads({"$(1,200.25)", "$ -", "$5.50-", "($3)"}) == numbers{-1200.25, 0, -5.5, -3});
  CHECK(reads({"(3.2)%", "(4%)", "5%"}) == numbers{-3.2, -4, 5});
  CHECK(reads({"€110.5M", "€565K", "€0"}) == numbers{110.5e6, 565e3, 0});
  CHECK(reads({"$12.50/hr", "$9/hr"}) == numbers{12.5, 9});
  CHECK(reads({"CHF 3’812.15", "CHF 20.-"}) == numbers{3812.15, 20});
  CHECK(reads({"₹1,23,456.50", "₹12,34,56,789", "₹12,000"}) == numbers{123456.5, 123456789, 12000});
  CHECK(reads({"1.5e+03 Pa", "2E-1 Pa"}) == numbers{1500, 0.2});
  for (const char* slip : {"-5-", "(5", "5)", "5--", "1,23,45"})
    check_error([&] { return read_as({.inputs = {{.name = "x"}}}, {slip}); }, {slip});
  const auto rates = with_column("x", [](int i) { return concat(i == 3 ? "€" : "$", i, "/hr"); });
  check_error([&] { return infer_encoding(rates); }, {"line 5", "'$/hr'"});

  const auto grades = with_column("x", [](int i) { return concat(1 + i % 4, i % 3 ? "" : "-"); });
  CHECK(infer_encoding(grades).encoding.inputs[0].categories.size() == 8);
  const auto stock = with_column("x", [](int i) { return concat(i, i % 3 ? "" : "-"); });
  CHECK(infer_encoding(stock).encoding.inputs[0].range == kbcc::interval{-39, 38});
  const auto gaps = with_column("x", [](int i) { return i > 1 ? concat(i) : i ? "Nan" : "N/a"; });
  CHECK(note_of(infer_encoding(gaps).notes, note_kind::blanks).count == 2);
}
