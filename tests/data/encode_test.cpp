#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include <kbcc/data/encode.hpp>
#include <kbcc/data/infer_encoding.hpp>
#include <kbcc/detail/buffer.hpp>
#include <kbcc/io/read_table.hpp>
#include <kbcc/network/number_encoder.hpp>
#include <kbcc/random.hpp>

#include "support/errors.hpp"

using kbcc::infer_encoding;
using kbcc::parse_table;
using kbcc::detail::concat;
using support::check_error;
using numbers = std::vector<double>;
using texts = std::vector<std::string>;

namespace {

const std::string pets = "id,size,hue,kind\n1,1,red,cat\n2,3,red,dog\n3,1,blue,cat\n4,3,red,dog\n";

numbers flat(const xt::xtensor<double, 2>& matrix) { return {matrix.begin(), matrix.end()}; }

numbers inputs_for(const std::string& training, const std::string& text) {
  const auto how = infer_encoding(parse_table(training)).encoding;
  return flat(kbcc::encode_inputs<double>(how, parse_table(text)).data.inputs);
}

bool says(const std::vector<kbcc::note>& notes, std::string_view words) {
  for (const kbcc::note& note : notes)
    if (to_string(note).find(words) != std::string::npos) return true;
  return false;
}

template <class Value>
std::size_t classes_of(int rows, Value value) {
  numbers y;
  for (int i = 0; i < rows; ++i) y.push_back(value(i));
  kbcc::table data;
  data.add_column("x", y).add_column("y", y);
  return infer_encoding(data).encoding.classes.size();
}

/// Forty rows of a column under test, another input and a target.
template <class Cell>
kbcc::inferred_encoding with_column(const std::string& name, Cell cell) {
  std::string text = name + ";other;y\n";
  for (int i = 0; i < 40; ++i) text += concat(cell(i), ";", i % 7, ";", i * 0.5, "\n");
  return infer_encoding(parse_table(text));
}

}  // namespace

TEST_CASE("a table becomes standardised numbers, categories and classes") {
  const auto data = parse_table(pets + "5,100,green,\n");
  const auto [how, notes] = infer_encoding(data);
  CHECK(how.classes == texts{"cat", "dog"});
  CHECK(says(notes, "Left out column 'id'"));
  CHECK(says(notes, "1 row without a target (line 6)"));
  const auto rows = kbcc::encode<double>(how, data, "id");
  CHECK(flat(rows.data.inputs) == numbers{-1, 0, 1, 1, 0, 1, -1, 1, 0, 1, 0, 1});
  CHECK(flat(rows.data.targets) == numbers{0, 1, 0, 1});
  CHECK(rows.data.weights == numbers{1, 2, 3, 4});

  const auto tested = kbcc::encode<double>(how, parse_table("size,hue,kind\n1,red,DOG\n1,red,fox"));
  CHECK(tested.class_of == std::vector<std::size_t>{1, 2});
  CHECK(says(tested.notes, "'fox' on line 3"));

  std::array<double, 3> out{};
  const auto one = [&](const numbers& raw) { kbcc::encode_row<double, double>(how, raw, out); };
  one({3, 0});
  CHECK(out == std::array<double, 3>{1, 1, 0});
  check_error([&] { one({3}); }, {"2 inputs"});
  check_error([&] { one({3, 2}); }, {"hue", "index"});
  check_error([&] { one({std::nan(""), 0}); }, {"size", "NaN"});
}

TEST_CASE("later tables are matched by name or by position") {
  for (const std::string text :
       {"HUE,extra,Size\nBlue,x,3\n", "9,3,blue,cat", "9,3,blue", "3,blue"})
    CHECK_MESSAGE((inputs_for(pets, text) == numbers{1, 1, 0}), text);
  CHECK(inputs_for(pets, "size,hue\nNA,\n,pink\n") == numbers{0, 0.25, 0.75, 0, 0.25, 0.75});
  CHECK(inputs_for("a,b,y\nu,p,1\nv,q,2\nu,q,3\n", "v,p") == numbers{0, 1, 1, 0});
  CHECK(inputs_for("a,y\n2,1\n2,2\nmore,3\nmore,5\nmore,4\n", "a\n2.0\n") == numbers{1, 0});
  CHECK(inputs_for("1,1,0.5\n3,3,2\n", "p,q\n1,3\n") == numbers{-1, 1});
  CHECK(inputs_for("1,1,0.5\n3,3,2\n", "3,\n") == numbers{1, 0});
  check_error([] { return inputs_for(pets, "size,kind\n1,cat\n"); }, {"no column 'hue'"});
  check_error([] { return inputs_for("x,X,y\n1,2,3\n2,1,5\n", "X\n1\n"); }, {"no column 'x'"});
  check_error([] { return inputs_for(pets, "1,2,3,4,7\n"); }, {"5 columns", "position"});
  check_error([] { return inputs_for(pets, "size,hue\nbig,red\n"); }, {"line 2", "'big'"});
}

TEST_CASE("few repeated whole numbers are classes") {
  CHECK(classes_of(4, [](int i) { return i % 2 * 100; }) == 2);
  CHECK(classes_of(3, [](int i) { return i % 2 - 0.5; }) == 2);
  CHECK(classes_of(260, [](int i) { return i % 26; }) == 26);
  CHECK(classes_of(500, [](int i) { return i == 0 ? 9 : 3 + i % 6; }) == 7);
  CHECK(classes_of(10, [](int i) { return i * i; }) == 0);
  CHECK(classes_of(10, [](int i) { return (i - 5) * (i - 5); }) == 0);
  CHECK(classes_of(100, [](int i) { return i % 10 + i / 10; }) == 0);
  const auto labels = [](const std::string& text) {
    return infer_encoding(parse_table(text)).encoding.classes;
  };
  CHECK(labels("x;y\n1;10\n2;2\n3;2.0\n4;2,0\n") == texts{"2", "10"});
  CHECK(labels("x,y\n1,i\n2,I\n3,NA\n") == texts{"I", "i"});
  CHECK(labels("x,y\n1,EU\n2,AS\n3,NA\n") == texts{"AS", "EU", "NA"});
  CHECK(labels("2 1 3\n5\n0 0 1\n6\n1 0 0\n") == texts{"1", "2", "3"});
}

TEST_CASE("identifiers, dates and free text are left out and named") {
  const auto left_out = [](const std::string& name, std::string_view why, auto cell) {
    const auto result = with_column(name, cell);
    return result.encoding.inputs.size() == 1 && says(result.notes, concat(name, "': it ", why));
  };
  CHECK(left_out("PassengerId", "holds identifiers", [](int i) { return i * 37 % 101; }));
  CHECK(left_out("Row", "holds identifiers", [](int i) { return i; }));
  CHECK(left_out("who", "holds identifiers", [](int i) { return concat("P", i); }));
  CHECK(left_out("say", "holds free text", [](int i) { return concat("so it was no. ", i); }));
  CHECK(left_out("date", "holds dates", [](int i) { return 45000 + i; }));
  for (const char* date : {"2024-01-1", "1/31/2", "31.01.202", "Jan 5, 202", "2024011", "10:3"})
    CHECK(left_out("t", "holds dates", [&](int i) { return concat(date, i % 3); }));
  for (const char* name : {"x", "Reynolds number", "acid"})
    CHECK(with_column(name, [](int i) { return i + 1; }).encoding.inputs.size() == 2);
  CHECK(inputs_for("hue,y\nred,1\nblue,2\ngreen,4\n", "hue\nred\n") == numbers{0, 0, 1});
}

TEST_CASE("a typo is an error, and a graded column is categories") {
  check_error([] { return with_column("n", [](int i) { return i == 3 ? "l" : concat(i % 2); }); },
              {"line 5, column 1 ('n')", "'l'"});
  check_error([] { return with_column("n", [](int i) { return concat("$", i, ".5"); }); },
              {"line 2", "$0.5"});
  const auto doors = with_column("n", [](int i) { return i % 3 == 0 ? "5more" : concat(i % 3); });
  CHECK(doors.encoding.inputs[0].categories == texts{"1", "2", "5more"});
  const auto sex = with_column("n", [](int i) { return i == 0 ? "MALE" : i % 2 ? "male" : "f"; });
  CHECK(sex.encoding.inputs[0].categories == texts{"f", "male"});
}

TEST_CASE("scaling holds at any size") {
  for (const auto& [centre, spread] :
       std::vector<std::array<double, 2>>{{0, 1e300}, {3e30, 1e30}, {3e-30, 1e-30}, {1.7e15, 1}}) {
    const xt::xtensor<double, 2> x = {{centre - spread, 0.1}, {centre + spread, 0.1}};
    const auto data = kbcc::make_table(x, texts{"a", "b"});
    const auto inputs = kbcc::encode<float>(infer_encoding(data).encoding, data).data.inputs;
    CHECK(inputs(0, 0) == doctest::Approx(-1));
    CHECK(inputs(1, 0) == doctest::Approx(1));
    CHECK(inputs(1, 1) == 0);
  }
}

TEST_CASE("bad arrays and options are refused") {
  xt::xtensor<double, 2> x = {{1, 2}, {3, 4}};
  CHECK(kbcc::make_table(x, x).default_targets() == std::vector<std::size_t>{2, 3});
  check_error([&] { return kbcc::make_table(x, texts{"a"}); }, {"2 rows", "y has 1"});
  x(1, 0) = std::numeric_limits<double>::infinity();
  check_error([&] { return kbcc::make_table(x); }, {"row 2, column 1"});
  const auto data = parse_table(pets);
  CHECK(data.select(std::vector<std::size_t>{2}).place(0, 2) == "table, line 4, column 3 ('hue')");
  check_error([&] { return infer_encoding(data, {.task = kbcc::task::regress}); }, {"'cat'"});
  check_error([&] { return infer_encoding(data, {.targets = {"age"}}); }, {"'age'", "'size'"});
  check_error([&] { return infer_encoding(data, {.targets = {"2"}, .ignore = {"size"}}); },
              {"both"});
}

TEST_SUITE("data") {
  TEST_CASE("the public tables load as they are") {
    struct example {
      const char *file, *target;
      std::size_t rows, inputs, classes;
    };
    for (const example& e :
         std::vector<example>{{"abalone/abalone.csv", "9", 4177, 8, 0},
                              {"airfoil/airfoil_self_noise.dat", "6", 1503, 5, 0},
                              {"california-housing/housing.csv", "9", 20640, 9, 0},
                              {"fann/soybean.test", "83", 341, 82, 19},
                              {"penguins/penguins_raw.csv", "species", 344, 10, 3},
                              {"satellite/sat.tst", "37", 2000, 36, 6},
                              {"splice/splice.data", "1", 3190, 60, 3},
                              {"vowel-peterson-barney/pb52.csv", "vowel", 1520, 8, 10},
                              {"wine-quality/winequality-white.csv", "quality", 4898, 11, 7}}) {
      INFO(std::string(e.file));
      const auto data = kbcc::read_table(concat(KBCC_DATA_DIR, "/", e.file));
      const auto how = infer_encoding(data, {.targets = {e.target}}).encoding;
      CHECK(kbcc::encode<float>(how, data).data.rows() == e.rows);
      CHECK(how.inputs.size() == e.inputs);
      CHECK(how.classes.size() == e.classes);
    }
  }
}
