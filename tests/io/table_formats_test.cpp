// Bundle: io

#include <string>

#include <kbcc/data/encode.hpp>
#include <kbcc/data/infer_encoding.hpp>
#include <kbcc/io/arff.hpp>
#include <kbcc/io/libsvm.hpp>

#include "support/errors.hpp"
#include "support/table_text.hpp"

using support::check_error;
using support::shown;

namespace {

const std::string arff_header =
    "% a comment\n\n@RELATION 'my data'\n@attribute x REAL\n"
    "@Attribute 'the kind' {None, 'a, b',\"it's\"} % three\n@attribute n integer [0,9]\n@DATA\n";

void check_refusal(const std::string& text, std::initializer_list<std::string_view> words) {
  check_error([&] { return kbcc::parse_table(text, "f"); }, words);
}

}  // namespace

TEST_CASE("dense and sparse ARFF give the same table") {
  const std::string expected = "x|the kind|n/1.5|None|0/_|a, b|2/0|it's|3/0|None|0";
  for (const std::string rows : {"1.5,None,0\n?, 'a, b',2 % why\n\n0\t'it\\'s'\t3\r\n%\n0,None,0",
                                 "{0 1.5}\n{0 ?, 1 \"a, b\",2 2}\n{1 \"it's\", 2 3}\n{ }\n"}) {
    CHECK(shown(arff_header + rows) == expected);
    CHECK(shown(kbcc::parse_arff(arff_header + rows)) == expected);
    CHECK(shown(support::read_in_steps(arff_header + rows, 1)) == expected);
  }
  CHECK(kbcc::parse_table(arff_header + "1,None,2\n\n3,None,4").place(1) == "line 10");
}

TEST_CASE("ARFF's weights and dates") {
  CHECK(
      kbcc::parse_arff(arff_header + "1,None,2\n1,None,2,{5}\n{0 1}, {0.5}\n{}").origin().weights ==
      std::vector<double>{1, 5, 0.5, 1});
  CHECK(shown("@relation r\n@attribute a date\n@attribute b date \"MM/dd/yyyy H'h'\"\n"
              "@attribute c date 'MMM yyyy'\n@attribute s string\n@data\n"
              "2001-04-03T12:30:05,'04/03/2001 7h','Apr 2001','50%'\n") ==
        "a|b|c|s/2001-04-03T12:30:05|2001-04-03T07:00:00|Apr 2001|50%");
}

TEST_CASE("broken ARFF is refused with its line") {
  check_refusal(arff_header + "1,None\n", {"f, line 8", "expected 3 values", "got 2"});
  check_refusal(arff_header + "1,None,2,3\n", {"line 8", "end of the line"});
  check_refusal(arff_header + "1,,2\n", {"line 8", "expected a value"});
  check_refusal(arff_header + "1,none,2\n", {"line 8", "'none'", "declared", "'the kind'"});
  check_refusal(arff_header + "l,None,2\n", {"line 8", "number for 'x'"});
  check_refusal(arff_header + "1,'None,2\n", {"line 8", "quote"});
  check_refusal(arff_header + "{2 1, 0 1}\n", {"line 8", "rising"});
  check_refusal(arff_header + "{3 1}\n", {"line 8", "0 to 2"});
  check_refusal(arff_header + "{0 1\n", {"line 8", "'}'"});
  check_refusal(arff_header + "{},{-1}\n", {"line 8", "weight"});
  check_refusal("@relation r\n@attribute bag relational\n", {"line 2", "relational"});
  check_refusal("@relation r\n@attribute x real\n", {"@data"});
  std::string wide = "@relation r\n";
  for (int c = 0; c <= 100'000; ++c) wide += "@attribute x real\n";
  check_refusal(wide, {"limit of 100000 columns"});
}

TEST_CASE("LIBSVM data has a column for each index that occurs") {
  const std::string text =
      "# made by hand\n-1\n+1 qid:4 2:0.5 7000000:-1e1 # why\r\n\n2\t0:3  2:4 \n";
  const std::string expected = "x0|x2|x7000000|label/0|0|0|-1/0|0.5|-10|1/3|4|0|2";
  CHECK(shown(text) == expected);
  CHECK(shown(kbcc::parse_libsvm(text)) == expected);
  CHECK(shown(support::read_in_steps(text, 1)) == expected);
  CHECK(shown("5 12:30\n6 13:45\n") == "1|2/5|12:30/6|13:45");
  CHECK(shown("5 12:30\n6 13:4\n") == "x12|x13|label/30|0|5/0|4|6");
}

TEST_CASE("broken LIBSVM data is refused with its line") {
  check_refusal("1 1:2\n1 3:1 2:1\n", {"f, line 2", "above 3", "'2:1'"});
  check_refusal("1 1:2\n1 1:x\n", {"line 2", "INDEX:NUMBER"});
  check_refusal("1,2 1:2\n", {"line 1", "one number as the label"});
  std::string wide = "1", tall;
  for (int c = 1; c < 100'000; ++c) wide += " " + std::to_string(c) + ":1";
  for (int row = 0; row < 30'000; ++row) tall += "\n1";
  check_refusal(wide + " 100000:1", {"limit of 100000 columns"});
  check_refusal(wide + tall, {"limit", "cells"});
}

TEST_CASE("a model reads an index that LIBSVM rows never name as 0") {
  const kbcc::encoding columns =
      kbcc::infer_encoding(kbcc::parse_table("1 1:0.5 2:3\n-1 1:1.5\n1 2:0.25\n")).encoding;
  CHECK(kbcc::encode_inputs(columns, kbcc::parse_table("1 1:0.7\n")).data.inputs ==
        kbcc::encode_inputs(columns, kbcc::parse_table("1 1:0.7 2:0\n")).data.inputs);
}

TEST_CASE("a model whose names and categories kept their single quotes still finds them") {
  const kbcc::encoding columns{
      .inputs = {{.name = "'the town'", .categories = {"'New York'", "Rome"}}},
      .targets = {{.name = "y"}},
      .has_header = true};
  const auto rows = kbcc::encode_inputs(columns, kbcc::parse_table("'the town',y\n'New York',1\n"));
  CHECK(rows.data.inputs(0, 0) == 1);
}
