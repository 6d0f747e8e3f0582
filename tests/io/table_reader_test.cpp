// Bundle: io

#include <filesystem>
#include <random>
#include <sstream>
#include <string>

#include <kbcc/data/infer_encoding.hpp>
#include <kbcc/io/file.hpp>
#include <kbcc/io/read_table.hpp>
#include <kbcc/predict.hpp>

#include "support/errors.hpp"
#include "support/table_text.hpp"

using support::check_error;

namespace {

kbcc::encoding encoding_of(const std::string& header, const std::string& rows) {
  std::string text = header;
  for (int copy = 0; copy < 10; ++copy) text += rows;
  return kbcc::infer_encoding(kbcc::parse_table(text)).encoding;
}

/// The table as `support::shown` gives it, checked to be the same in pieces of any size.
std::string streamed(const kbcc::encoding& model, const std::string& text) {
  const std::string whole =
      support::shown(*kbcc::table_reader(kbcc::byte_source::of_text(text), model).rest());
  for (const std::size_t rows : {1U, 2U, 1000U}) {
    kbcc::table_reader reader(kbcc::byte_source::of_text(text), model);
    std::string joined = support::shown(*reader.next(rows));
    while (const auto piece = reader.next(rows)) joined += support::shown_rows(*piece);
    CHECK(joined == whole);
  }
  return whole;
}

}  // namespace

TEST_CASE("a table is read from a stream, or from a function that gives a few bytes at a time") {
  std::istringstream stream("a,b\n1,2\n");
  const kbcc::table small = kbcc::read_table({stream, "a name for messages"});
  CHECK(support::shown(small) == "a|b/1|2");
  std::string_view text = "\xEF\xBB\xBF x,y\r\n3,4";
  const auto one_byte = [&](std::span<char> to) {
    const std::size_t count = text.copy(to.data(), 1);
    text.remove_prefix(count);
    return count;
  };
  CHECK(support::shown(kbcc::read_table({one_byte, "bytes"})) == "x|y/3|4");
  std::istringstream failed;
  failed.setstate(std::ios::failbit);
  check_error([&] { return kbcc::read_table({failed, "f.csv"}); }, {"cannot read 'f.csv'"});
}

TEST_CASE("a model's names settle the header and the separator") {
  const kbcc::encoding model = encoding_of("home town,hue,y\n", "New York,red,1\nRome,blue,2.5\n");
  CHECK(streamed(model, "Rome,red\n") == "1|2/Rome|red");
  CHECK(streamed(model, "Oslo,red\nRome,blue\n") == "1|2/Oslo|red/Rome|blue");
  CHECK(streamed(model, "New,rows\nhue,Home Town\nhue,Rome\n") == "hue|Home Town/hue|Rome");
  const kbcc::encoding one = encoding_of("home town,y\n", "New York,1\nSan Jose,2.5\n");
  CHECK(streamed(one, "home town\nNew York\n\nSan Jose\n") == "home town/New York/_/San Jose");
  CHECK(streamed(one, "New York\nSan Jose\n") == "1/New York/San Jose");
}

TEST_CASE("without names, a model's kinds of column settle the header") {
  const kbcc::encoding model = encoding_of("", "0.5,1.5,2.5,a\n1.5,0.25,3.5,b\n");
  CHECK(streamed(model, "0,1,2\n0.5,0.1,1.5\n") == "1|2|3/0|1|2/0.5|0.1|1.5");
  CHECK(streamed(model, "p,q,r\n0.5,0.1,1.5\n") == "p|q|r/0.5|0.1|1.5");
  CHECK(streamed(model, "1,2,3\n4,5,\n6,,\n") == "1|2|3/1|2|3/4|5|_/6|_|_");
  CHECK(streamed(model, "1,2,3,\n4,5,6,\n") == "1|2|3|4/1|2|3|_/4|5|6|_");
}

TEST_CASE("every format comes in pieces") {
  const kbcc::encoding model = encoding_of("x,z,y\n", "0.5,1.5,a\n1.5,0.25,b\n");
  CHECK(streamed(model, "x,z,n\n1,2,a\n3,4,b\n5,6,c\n9,12,Total\n") == "x|z|n/1|2|a/3|4|b/5|6|c");
  CHECK(streamed(model, "x,z,n\n1,2,a\n3,4,b\n4,6,sum\n1,1,c\n").ends_with("/4|6|sum/1|1|c"));
  CHECK(streamed(model, "x;z\n0,5;1\n1.500;2\n") == "x|z/0.5|1/1500|2");
  CHECK(streamed(model, "3 2 1\n1 2\n0\n3 4\n1\n5 6\n0\n") == "1|2|3/1|2|0/3|4|1/5|6|0");
  CHECK(streamed(model, "@relation r\n@attribute z real\n@attribute x real\n@data\n1,2\n{}\n") ==
        "z|x/1|2/0|0");
  CHECK(streamed(model, "0 1:1.5\n0\n0 2:3\n") == "x|z|y/1.5|0|0/0|0|0/0|3|0");
  check_error([&] { return streamed(model, "0 0:1.5\n"); }, {"line 1", "1 to 2"});
  check_error([&] { return streamed(model, "x,z\n"); }, {"no rows"});
}

TEST_CASE("LIBSVM rows for a model may name fewer columns, or others") {
  const kbcc::encoding model = encoding_of("", "1 0:0.5 4:1\n-1 2:1.5\n");
  const std::string text = "1 2:7\n1 3:1 4:2\n";
  CHECK(streamed(model, text) == "x0|x2|x4|label/0|7|0|1/0|0|2|1");
  CHECK(support::has_note(*kbcc::table_reader(kbcc::byte_source::of_text(text), model).rest(),
                          kbcc::note_kind::unseen_features));
}

TEST_CASE("pieces come before the text has ended") {
  const kbcc::encoding model = encoding_of("", "0.5,1.5,a\n1.5,0.25,b\n");
  std::size_t given = 0;
  const auto endless = [&](std::span<char> to) {
    for (char& c : to) c = "1.5,2.5\n"[given++ % 8];
    return to.size();
  };
  kbcc::table_reader reader({endless, "endless"}, model);
  for (int piece = 0; piece < 20; ++piece) CHECK(reader.next(1000)->rows() == 1000);
  CHECK(given < 400'000);
}

TEST_CASE("a file predicted in pieces gets the answers of the whole table") {
  const std::filesystem::path path = std::filesystem::temp_directory_path() /
                                     ("kbcc-pieces-" + std::to_string(std::random_device{}()));
  std::string text;
  for (int row = 0; row < 10'000; ++row) text += std::to_string(row % 997) + ",125;1.500\n";
  kbcc::write_file(path, text);
  const kbcc::table rows =
      kbcc::read_table(path, {.header = false, .separator = ';', .decimal = ','});
  CHECK(rows.number(1, 0) == 1.125);
  CHECK(rows.number(1, 1) == 1500);

  const kbcc::encoding columns = kbcc::infer_encoding(rows).encoding;
  const kbcc::network<> net = kbcc::layered(columns.network_inputs(), {{kbcc::unit::linear{}, 1}});
  const kbcc::model<> model(net, columns);
  std::ostringstream out, expected;
  kbcc::table_reader reader(kbcc::byte_source::of_file(path), model.encoding());
  while (const auto piece = reader.next())
    for (const double answer : model.predict(*piece)) out << answer << '\n';
  for (const double answer : model.predict(rows)) expected << answer << '\n';
  CHECK(out.str() == expected.str());
  std::filesystem::remove(path);
}
