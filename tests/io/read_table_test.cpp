#include <filesystem>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include <kbcc/io/file.hpp>
#include <kbcc/io/read_table.hpp>

#include "support/errors.hpp"
#include "support/table_text.hpp"

using kbcc::parse_table;
using support::check_error;
using support::has_note;
using support::shown;

TEST_CASE("every way of saving a table gives the same cells") {
  for (const std::string text : {
           "a,b,c\n1.5,x,2\n-3,y,4000\n",
           "a;b;c\r\n1,5;x;2\r\n-3;y;4.000",
           "a\tb\tc\r1.5\tx\t2\r-3\ty\t4e3\r",
           "  a   b c\n1,5  x 2 \n\n -3 \t y 4000\n",
           "a|b|c\n+1.5|x|2\n\u22123|y|4 000\n",
           "\xEF\xBB\xBF\"a\",\"b\",\"c\"\n\"1.5\", \"x\" ,\"2\"\n\"-3\",\"y\",\"4,000\"\n",
           "a , b , c,\n 1.5, x, 2,\n   \n-3, y, 4000,\n",
           "a,b,c\n1.5,x,2,\n-3,y,4000,\n",
           "a,b,c,\n1.5,x,2\n-3,y,4000\n",
           "Report, spring 2024\n\na,b,c\n1.5,x,2\n-3,y,4000\n",
           "Report,,\n,,\nGroup,,Other\na,b,c\nmm,,kg\n1.5,x,2\n-3,y,4000\n",
           "My own data\na b c\n1.5 x 2\n-3 y 4000\n",
           "# made: today\n# a b c\n1.5 x 2\n# a remark\n-3 y 4000\n",
           "'a','b','c'\r\r\n1.5,'x',2\r\r\n-3,y,4000\r\r\n",
           "a,b,c\n1.5,x,2\n# one, two, three\n-3,y,4000\n",
           "sep=;\na;b;c\n1.5;x;2\n-3;y;4000\n",
           "```csv\na,b,c\n1.5,x,2\n-3,y,4000\n```\n",
           "a,b,c\n1.5,x,2\n-3,y,4000\n-1.5,Total,4002\n",
       })
    CHECK_MESSAGE(shown(text) == "a|b|c/1.5|x|2/-3|y|4000", text);
}

TEST_CASE("quotes hold separators, quotes and line breaks") {
  const std::string text = "a,b\n\"x, \"\"y\"\"\nz\",1\n5\" nail,2\n";
  CHECK(shown(text) == "a|b/x, \"y\"\nz|1/5\" nail|2");
  CHECK(parse_table(text).place(1) == "line 4");
}

TEST_CASE("a header is told from a first row") {
  CHECK(shown("1,2,3\n4,5,6\n") == "1|2|3/1|2|3/4|5|6");
  CHECK(shown("M,0.4\nF,0.5\n") == "1|2/M|0.4/F|0.5");
  CHECK(shown("red,yes\nblue,no\nred,no\n") == "1|2/red|yes/blue|no/red|no");
  CHECK(shown("hue,ok\nblue,no\nred,no\n") == "hue|ok/blue|no/red|no");
  CHECK(shown("0,1,2\n0.5,0.1,1\n0.2,0.7,0.5\n") == "0|1|2/0.5|0.1|1/0.2|0.7|0.5");
  CHECK(shown("land,2019,2020\nA,5,6\nB,7,3\n") == "land|2019|2020/A|5|6/B|7|3");
  CHECK(shown("0,1,y\n5,3,1\n2,7,0\n") == "0|1|y/5|3|1/2|7|0");
  CHECK(shown("5,1O,3\n4,5,6\n7,8,2\n") == "1|2|3/5|1O|3/4|5|6/7|8|2");
  CHECK(shown("red,,\nblue,1,2\nred,3,4\n") == "1|2|3/red|_|_/blue|1|2/red|3|4");
  CHECK(shown("Title\n1,2,5\n3,4,1\n") == "1|2|3/1|2|5/3|4|1");
  CHECK(shown(",x,x\n0,5,6\n1,7,8\n") == "column 1|x|x (2)/0|5|6/1|7|8");
  CHECK(shown(",x\n0,5\n1,7\n") == "column 1|x/0|5/1|7");
  CHECK(shown("\"x\" \"y\"\n\"1\" 5 6\n\"2\" 7 8\n") == "column 1|x|y/1|5|6/2|7|8");
}

TEST_CASE("a line that could be a row is taken as the header only with a note") {
  using enum kbcc::note_kind;
  CHECK(has_note(parse_table("hue,ok\nblue,no\nred,no\n"), guessed_header));
  CHECK(has_note(parse_table("0,1,y\n5,3,1\n2,7,0\n"), guessed_header));
  CHECK(parse_table("x,ok\n1,no\n2,no\n").origin().notes.empty());
  CHECK(has_note(parse_table("x,y\n1,2\n# a remark\n3,4\n"), skipped_comments));
  CHECK(shown("2020-01-01,red\n2020-01-02,blue\n") == "1|2/2020-01-01|red/2020-01-02|blue");
  CHECK(shown("None,a\n1,b\n2,c\n") == "1|2/None|a/1|b/2|c");
  CHECK(shown("day,hue\n2020-01-02,blue\n") == "day|hue/2020-01-02|blue");
  CHECK(shown("0,1\n0.1,0.9\n0.2,0.8\n") == "1|2/0|1/0.1|0.9/0.2|0.8");
}

TEST_CASE("the options overrule the guesses") {
  CHECK(shown("hue,ok\nblue,no\n", {.header = false}) == "1|2/hue|ok/blue|no");
  CHECK(shown("0,1,2\n0.5,0.1,1.5\n", {.header = false}) == "1|2|3/0|1|2/0.5|0.1|1.5");
  CHECK(shown("7,3\n5,4\n", {.header = true}) == "7|3/5|4");
  CHECK(shown("Title\nno,ok\nno,no\n", {.header = true}) == "no|ok/no|no");
  CHECK(shown("a:b\n1:2\n", {.separator = ':'}) == "a|b/1|2");
  CHECK(shown("1,5\n2,5\n", {.separator = ';'}) == "1/1.5/2.5");
  CHECK(shown("1 2 1\n4 5 6\n", {.separator = ' '}) == "1|2|3/1|2|1/4|5|6");
  check_error([] { return parse_table("1", "t", {.separator = '"'}); }, {"--separator"});
  check_error([] { return parse_table("1", "t", {.decimal = ';'}); }, {"--decimal"});
}

TEST_CASE("rows that start with # or are blank are rows") {
  CHECK(shown("g,x\n\"# 2 pencil\",1\n# 4 pencil,2\n#5,3\n") ==
        "g|x/# 2 pencil|1/# 4 pencil|2/#5|3");
  CHECK(shown("# 2 pencil,1\nHB,2\n") == "1|2/# 2 pencil|1/HB|2");
  CHECK(shown("g,x,y\na,1,2\n# 2,one,2\nb,3,4\nc,5,6\n") == "g|x|y/a|1|2/# 2|one|2/b|3|4/c|5|6");
  CHECK(shown("g,x\na,1\n# 2 pencil,one\nb,3\nc,5\n") == "g|x/a|1/# 2 pencil|one/b|3/c|5");
  CHECK(shown("g,x\n2B,1\n# 2 pencil,2\n4H,3\n#3,5\n") == "g|x/2B|1/# 2 pencil|2/4H|3/#3|5");
  CHECK(shown("g,x,y\na,1,2\n# so, then, next\nb,3,4\nc,5,6\n") == "g|x|y/a|1|2/b|3|4/c|5|6");
  CHECK(shown("t,x\n9:00,1\n# 9:10,2\n9:20,3\n9:30,4\n") == "t|x/9:00|1/9:20|3/9:30|4");
  CHECK(shown("#,x\n1,5\n2,6\n") == "#|x/1|5/2|6");
  CHECK(shown("x,y\n,\n1,2\n\n,\n") == "x|y/_|_/1|2/_|_");
  CHECK(shown(",\n1,2\n3,4\n") == "1|2/_|_/1|2/3|4");
  CHECK(shown("x\n1\n\n2\n\n") == "x/1/_/2/_");
  CHECK(shown("x\r\r\n1\r\r\n2\r\r\n") == "x/1/2");
  CHECK(shown("x,y\n1,a\n2,b\n,\n3,Total\n,\n") == "x|y/1|a/2|b/_|_");
}

TEST_CASE("R's row names have no name of their own") {
  CHECK(shown("\"x\" \"y\"\n\"76\" 5 6\n\"5\" 7 8\n") == "column 1|x|y/76|5|6/5|7|8");
  CHECK(shown("\"x\"\t\"y\"\n\"Car 5\"\ta\tb\n") == "column 1|x|y/Car 5|a|b");
  CHECK(shown("x y\n9 5 6\n4 7 8\n6 1 2\n") == "column 1|x|y/9|5|6/4|7|8/6|1|2");
  CHECK(shown("My data\n9.5 5 6\n4 7 8\n6 1 2\n") == "1|2|3/9.5|5|6/4|7|8/6|1|2");
}

TEST_CASE("Weka's single quotes, and spaces beside a tab") {
  CHECK(shown("t,x\n'York, UK',1\n'it\\'s',2\n'90s,3\n") == "t|x/York, UK|1/it's|2/'90s|3");
  CHECK(shown("',',1\na,b,2\n", {.header = false}) == "1|2|3/'|'|1/a|b|2");
  CHECK(shown("2.5  4\t\"car 0\"\n3.5  6\t\"car 1\"\n") == "1|2|3/2.5|4|car 0/3.5|6|car 1");
  CHECK(shown("car 0\t2.5\ncar 1\t3.5\n") == "1|2/car 0|2.5/car 1|3.5");
}

TEST_CASE("small tables and missing cells") {
  CHECK(shown("0.5,x,2") == "1|2|3/0.5|x|2");
  CHECK(shown("x\n1,5\n2,25\n") == "x/1.5/2.25");
  CHECK(shown("x\n1\n\"\"\n2\n") == "x/1/_/2");
  CHECK(shown("city\nNew York\nParis\nRome\n") == "city/New York/Paris/Rome");
  CHECK(shown("a,b\n1,\n,\nNA,?\nNaN,2\n") == "a|b/1|_/_|_/_|_/_|2");
  CHECK(shown("a,b\n007,1\n") == "a|b/007|1");
}

TEST_CASE("1,234 is settled by the other numbers, or refused") {
  CHECK(shown("a;b\n1,234;2,5\n") == "a|b/1.234|2.5");
  CHECK(shown("a;b\n1,234;2.5\n") == "a|b/1234|2.5");
  CHECK(shown("a;b\n1.234;1.234.567,5\n") == "a|b/1234|1234567.5");
  CHECK(shown("a,b\n1.234,2\n") == "a|b/1.234|2");
  check_error([] { return parse_table("a\tb\n1,234\t2\n").number(0, 0); },
              {"line 2, column 1", "1.234 or 1234"});
}

TEST_CASE("a broken file is refused with its line") {
  const auto refused = [](const std::string& text, std::initializer_list<std::string_view> words) {
    check_error([&] { return parse_table(text, "f.csv"); }, words);
  };
  refused(" \n", {"f.csv is empty"});
  refused("a,b,c\n1,2,3\n4,5\n6,7,8\n", {"line 3", "expected 3 cells", "got 2"});
  refused("a,b\n1,2\n4,5,6\n6,7\n", {"line 3", "got 3"});
  refused("a,b\n1,2,3\n4,5,6\n", {"line 1", "got 2"});
  refused("1,2\n1,2,3\n4,5,6\n", {"line 1", "got 2"});
  refused("a,b\n1,\"x\n2,y\n", {"line 2", "quote"});
  refused("a,b\n1,caf\xE9\n", {"line 2", "UTF-8", "--encoding"});
  refused(std::string("a\0,\0b\0", 6), {"UTF-16", "save"});
  refused("4 2 1\n0 0\n0\n0 1\n", {"FANN", "after 1 pattern", "4 patterns"});
  refused("1 2 1\n0 0\n0\n0 1\n1\n", {"FANN", "line 4"});
  refused("1 2 1\n0,5 0\n0\n", {"line 2", "decimal point"});
  refused("2000000000 2000000000 1\n0\n", {"limit"});
}

TEST_CASE("FANN data is told from a table of three columns") {
  CHECK(shown("2 2 1\n0 -.5 \n1 \n1 1\n0\n") == "1|2|3/0|-0.5|1/1|1|0");
  CHECK(shown("2 1 3\n5\n0 0 1\n6\n1 0 0\n") == "1|2/5|3/6|1");
  CHECK(parse_table("1 1 2\n5\n0.2 0.3\n").columns() == 3);
  CHECK(parse_table("2 1 2\n5\n1 1\n6\n1 0\n").default_targets() == std::vector<std::size_t>{1, 2});
  CHECK(shown("4 2 1\n5 3 2\n6 1 1\n") == "1|2|3/4|2|1/5|3|2/6|1|1");
  CHECK(shown("4 2 1\n") == "1|2|3/4|2|1");
}

TEST_CASE("any text gives a table or a kbcc::error") {
  const std::vector<std::string> parts = {",",  ",",     ";",    "\t", " ", "\n", "\n",
                                          "\r", "\"",    "1",    "23", ".", "-",  "a",
                                          "NA", "1,234", "sep=", "#",  "'", "1:2"};
  std::mt19937 random(1);
  int tables = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (auto n = random() % 24; n > 0; --n) text += parts[random() % parts.size()];
    try {
      const kbcc::table data = parse_table(text);
      CHECK(data.origin().lines.size() == data.rows());
      ++tables;
    } catch (const kbcc::error& error) {
      CHECK_MESSAGE(std::string_view(error.what()).starts_with("table"), text);
    }
  }
  CHECK(tables > 500);
}

TEST_CASE("a text read in pieces gives the same table or error as a whole one") {
  const auto read = [](const std::string& text, std::size_t bytes) -> std::string {
    try {
      const kbcc::table data = support::read_in_steps(text, bytes);
      std::string all = data.name(0);
      for (std::size_t row = 0; row < data.rows(); ++row)
        all += data.place(row) + data.text(row, 0) + data.text(row, data.columns() - 1);
      return all;
    } catch (const kbcc::error& error) {
      return error.what();
    }
  };
  const std::vector<std::string> rows{
      "1.5,x\n", "2,\"a\r\n\"\"b\"\"\"\r\n", "3,\u00e9\r", "\n", ",\n", "# remark\n"};
  std::mt19937 random(1);
  for (const std::string ending : {"", "4,z", "5,\"open\n6,y\n", "7\n", "8,\xE9\n"}) {
    std::string text = "\xEF\xBB\xBFn,t\n", fann = "400 3 3\r\n";
    for (int i = 0; i < 800; ++i) {
      text += rows[random() % rows.size()];
      fann += std::to_string(random() % 999) + " 0.5 7\r\n";
    }
    for (const std::string& each : {text + ending, fann + ending, "600 2 2" + fann.substr(7)})
      for (const std::size_t bytes : {1U, 2U, 7U, 64U, 1000U})
        CHECK(read(each, bytes) == read(each, 1 << 20));
  }
}

TEST_CASE("a column gives back exactly what it was given, however it stores it") {
  std::mt19937 random(1);
  const auto decimal = [&] {
    return std::stod(std::to_string(static_cast<int>(random() % 199999999) - 99999999) + "e-" +
                     std::to_string(random() % 16));
  };
  std::vector<double> values(20000);
  for (double& value : values) value = decimal();
  for (const double odd : {0.0, 134217727.0, -134217728.0, 1e-16, 5e-324, 1e308, 0.1 + 0.2})
    for (int i = 0; i < 16384; ++i)
      values.push_back(i == 9000  ? odd
                       : i < 5000 ? static_cast<float>(i)
                                  : static_cast<float>(decimal()));
  kbcc::table data;
  data.add_column("x", values);
  std::size_t wrong = 0;
  for (std::size_t row = 0; row < values.size(); ++row) wrong += data.number(row, 0) != values[row];
  CHECK(wrong == 0);
}

TEST_CASE("a written cell stays text") {
  CHECK(kbcc::csv_cell("-1.5e3") == "-1.5e3");
  CHECK(kbcc::csv_cell("-") == "-");
  for (const std::string label : {"+ve", "-ve", "-10 to -5", "+5%", "++"})
    CHECK(kbcc::csv_cell(label) == label);
  for (const std::string formula : {"=1+2", "@SUM(A1)", "+SUM(A1)", "-2+cmd|x!A0"})
    CHECK(kbcc::csv_cell(formula) == "'" + formula);
  CHECK(kbcc::csv_cell("a,\"b\"") == "\"a,\"\"b\"\"\"");
}

TEST_CASE("files are replaced whole, and errors name the path and the cause") {
  namespace fs = std::filesystem;
  const fs::path folder =
      fs::temp_directory_path() / ("kbcc-files-" + std::to_string(std::random_device{}()));
  fs::create_directory(folder);
  kbcc::detail::write_file(folder / "a", "old");
  fs::create_symlink("a", folder / "link");
  kbcc::detail::write_file(folder / "link", "new");
  kbcc::check_writable(folder / "a");
  kbcc::check_writable(folder / "b");
  CHECK(kbcc::detail::read_file(folder / "a") == "new");
  CHECK(std::distance(fs::directory_iterator(folder), {}) == 2);
  check_error([&] { kbcc::check_writable(folder / "no" / "a"); }, {"no/a", "does not exist"});
  check_error([&] { kbcc::check_writable(folder); }, {"folder"});
  check_error([&] { return kbcc::read_table(folder); }, {"folder"});
  check_error([&] { return kbcc::read_table(folder / "b"); }, {"/b'", "No such file"});
  // The same three numbers are a row to one reader, and counts to the other.
  kbcc::detail::write_file(folder / "a", "1 2 1\n4 5 6\n");
  CHECK(kbcc::read_csv(folder / "a").rows() == 2);
  CHECK(kbcc::read_fann_data(folder / "a").rows() == 1);
  fs::remove_all(folder);
}

TEST_CASE("the dashes under a header are no row") {
  CHECK(shown("x | y\n--- | --:\n1 | 2\n3 | 4\n") == "x|y/1|2/3|4");
  CHECK(shown(" x | y\n---+---\n 1 | 2\n 3 | 4\n") == "x|y/1|2/3|4");
  CHECK(parse_table("| x | y |\n|---|:--|\n| 1 | a |\n| 3 | b |\n").rows() == 2);
  CHECK(parse_table("x|y\n-|-\n1|2\n3|4\n").rows() == 3);
}
