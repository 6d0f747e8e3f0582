// Bundle: data

#include <array>
#include <cmath>
#include <limits>
#include <sstream>

#include <kbcc/io/read_table.hpp>

#include "support/columns.hpp"

using kbcc::infer_encoding;
using kbcc::note_kind;
using kbcc::parse_table;
using kbcc::detail::concat;
using namespace support;

namespace {

const std::string pets = "id,size,hue,kind\n1,1,red,cat\n2,3,red,dog\n3,1,blue,cat\n4,3,red,dog\n";

numbers inputs_for(const std::string& training, const std::string& text) {
  const auto how = infer_encoding(parse_table(training)).encoding;
  return flat(kbcc::encode_inputs<double>(how, parse_table(text)).data.inputs);
}

}  // namespace

TEST_CASE("a table becomes scaled numbers, categories and classes") {
  const auto data = parse_table(pets + "5,100,green,\n");
  const auto [how, notes] = infer_encoding(data);
  CHECK(how.classes == texts{"cat", "dog"});
  CHECK(note_of(notes, note_kind::row_numbers).column == "id");
  std::ostringstream shown;
  shown << notes[0];
  CHECK(shown.str() == "Left out 1 row without a target (line 6).");
  CHECK(std::string(notes[0]) == shown.str());
  const auto rows = kbcc::encode<double>(how, data, "id");
  CHECK(flat(rows.data.inputs) == numbers{-1, 0, 1, 1, 0, 1, -1, 1, 0, 1, 0, 1});
  CHECK(flat(rows.data.targets) == numbers{0, 1, 0, 1});
  CHECK(rows.data.weights == numbers{1, 2, 3, 4});

  const auto tested = kbcc::encode<double>(how, parse_table("size,hue,kind\n1,red,DOG\n1,red,fox"));
  CHECK(tested.class_of == std::vector<std::size_t>{1, 2});
  CHECK(note_of(tested.notes, note_kind::unseen_class).example == "fox");

  std::array<double, 3> out{};
  const auto one = [&, &known = how](const numbers& raw) {
    kbcc::encode_row<double, double>(known, raw, out);
  };
  one({3, 0});
  CHECK(out == std::array<double, 3>{1, 1, 0});
  one({3, -1});
  CHECK(out == std::array<double, 3>{1, 0.25, 0.75});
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

TEST_CASE("what a format declares is kept") {
  const auto fann = infer_encoding(parse_table("2 1 3\n5\n-1 -1 1\n6\n1 -1 -1\n")).encoding;
  CHECK(fann.classes == texts{"1", "2", "3"});
  CHECK(fann.one_of_n == kbcc::interval{-1, 1});
  const auto arff = infer_encoding(parse_table(
      "@relation r\n@attribute a {1,2,3}\n@attribute y {1,2,7}\n@data\n1,1\n2,2\n1,7\n3,1,{0}\n"));
  CHECK(arff.encoding.inputs[0].categories == texts{"1", "2"});
  CHECK(arff.encoding.classes.size() == 3);
  CHECK(inputs_for("1.5 1:2 2:2\n2.5 1:0\n", "0 2:2 3:1\n") == numbers{-1, 1});
}

TEST_CASE("the notes on a stream add up, and name the first line and the column") {
  const auto how = infer_encoding(parse_table(pets)).encoding;
  kbcc::table_reader reader(
      kbcc::byte_source::of_text("size,hue\n5,red\n2,pink\n59,red\n,red\n-9999,grey\n"), how);
  kbcc::table_encoder encoder(how);
  std::size_t rows = 0;
  while (const auto piece = reader.next(2))
    rows += kbcc::encode_inputs(encoder, *piece).rows.size();
  CHECK(rows == 5);
  CHECK(encoder.notes() ==
        std::vector<kbcc::note>{{note_kind::far_value, "size", 2, "line 4", "59", "1 to 3"},
                                {note_kind::filled, "size", 1, "line 5"},
                                {note_kind::unseen_category, "hue", 2, "line 3", "pink"}});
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
  check_error([] { return infer_encoding(parse_table("y\n1\n2\n")); }, {"no column to use"});
  check_error([] { return infer_encoding(parse_table("x,y\n1,\n2,NA\n")); }, {"'y'", "no values"});
}

TEST_CASE("the manual's example overrules inference") {
  const kbcc::table rows = parse_table(
      "store,day,price,sold\n7,03/04/2024,n.d.,12.5\n9,04/04/2024,$2.50,7\n7,05/04/2024,$3,9\n");
  const auto [encoding, notes] = kbcc::infer_encoding(
      rows,
      {.categories = {"store"}, .missing = {"n.d."}, .date_order = kbcc::date_order::day_first});
  std::vector<std::string> left_out;
  for (const kbcc::note& said : notes)
    if (kbcc::leaves_column_out(said)) left_out.push_back(said.column);
  CHECK(left_out.empty());
  CHECK(encoding.network_inputs() == 5);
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
                              {"optdigits/optdigits.tes", "65", 1797, 64, 10},
                              {"penguins/penguins_raw.csv", "species", 344, 13, 3},
                              {"satellite/sat.tst", "37", 2000, 36, 6},
                              {"splice/splice.data", "1", 3190, 60, 3},
                              {"vowel-deterding/vowel-context.data", "14", 990, 13, 11},
                              {"vowel-peterson-barney/pb52.csv", "vowel", 1520, 8, 10},
                              {"wine-quality/winequality-white.csv", "quality", 4898, 11, 0}}) {
      INFO(std::string(e.file));
      const auto data = kbcc::read_table(concat(KBCC_DATA_DIR, "/", e.file));
      const auto how = infer_encoding(data, {.targets = {e.target}}).encoding;
      CHECK(kbcc::encode<float>(how, data).data.rows() == e.rows);
      CHECK(how.inputs.size() == e.inputs);
      CHECK(how.classes.size() == e.classes);
    }
  }
}
