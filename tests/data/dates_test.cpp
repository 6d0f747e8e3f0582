// Bundle: data

#include <cmath>
#include <numbers>

#include <kbcc/data/network_inputs.hpp>

#include "support/columns.hpp"

using kbcc::date_order;
using kbcc::infer_encoding;
using kbcc::note_kind;
using kbcc::detail::concat;
using namespace support;

namespace {

constexpr double one_day = 86400, last_of_january = 1706659200;  // in 2024, by `date +%s`

/// The seconds that a column of one text is read as, or -1 if it is not a date.
double seconds_in(const std::string& text, const kbcc::encoding_options& options = {}) {
  const auto how =
      infer_encoding(with_column("t", [&](int /*row*/) { return text; }, 4), options).encoding;
  return how.inputs[0].format.date ? read_as(how, {text})[0] : -1;
}

std::size_t cycles_of(double step, int rows) {
  const auto data = with_column("t", [&](int i) { return last_of_january + i * step; }, rows);
  return infer_encoding(data, {.dates = {"t"}}).encoding.inputs[0].periods.size();
}

}  // namespace

TEST_CASE("dates and times are read however they are commonly spelled") {
  for (const char* text : {"2024-01-31", "2024/1/31", "31.01.2024", "31.1.2024", "31.01.24",
                           "1/31/24", "31/01/2024", "31-Jan-24", "31JAN2024", "Jan 31, 2024",
                           "January 31st, 2024", "Wednesday, 31 January 2024", "31. Januar 2024",
                           "31 janv. 2024", "31 de enero de 2024", "2024年1月31日", "20240131"})
    CHECK_MESSAGE(seconds_in(text) == last_of_january, std::string(text));
  for (const char* text :
       {"2024-01-31 15:30", "2024-01-31T15:30:00Z", "2024-01-31T15:30:00.000+02:00",
        "1/31/2024 3:30 PM", "1/31/2024 3:30:00 p.m.", "Wed, 31 Jan 2024 15:30:00 GMT",
        "Wed Jan 31 15:30:00 CET 2024", "31/Jan/2024:15:30:00 -0700", "20240131T153000"})
    CHECK_MESSAGE(seconds_in(text) == last_of_january + 15.5 * 3600, std::string(text));
  for (const char* text :
       {"2024-01", "1/2024", "Jan 2024", "Jan-24", "2024Q1", "Q1 2024", "2024-W01"})
    CHECK_MESSAGE(seconds_in(text) == last_of_january - 30 * one_day, std::string(text));
  CHECK(seconds_in("2021-W01") == 1609718400);  // 4 January
  CHECK(seconds_in("12:05 AM") == 300);
  CHECK(seconds_in("3pm") == 15 * 3600);
  CHECK(seconds_in("10:30:15.5") == 37815.5);
  CHECK(seconds_in("31/12/69") == -one_day);
}

TEST_CASE("what only looks like a date is not one") {
  for (const char* text : {"1.2.3", "1.2.10", "2023-02-29", "25:00", "2:1", "1234-05", "10-20",
                           "May", "10.0.0.1", "555-123-4567", "A-2024-01", "12 apples", "20241301"})
    CHECK_MESSAGE(seconds_in(text) == -1, std::string(text));
}

TEST_CASE("day and month are told apart by the column, or else by a setting") {
  const auto early = with_column("t", [](int i) { return concat(1 + i % 12, "/3/2024"); });
  const auto guessed = infer_encoding(early);
  CHECK(note_of(guessed.notes, note_kind::date_order).other == "month");
  CHECK(read_as(guessed.encoding, {"2/1/2024"}) == numbers{last_of_january + one_day});
  const auto told = infer_encoding(early, {.date_order = date_order::day_first});
  CHECK(!says(told.notes, note_kind::date_order));
  CHECK(read_as(told.encoding, {"1/2/2024"}) == numbers{last_of_january + one_day});
  check_error([&] { return read_as(told.encoding, {"1/31/2024"}); }, {"row 1", "day first"});

  const auto shown =
      infer_encoding(with_column("t", [](int i) { return concat(1 + i % 13, "/3/24"); }));
  CHECK(shown.encoding.inputs[0].format.date->order == date_order::day_first);
  CHECK(!says(shown.notes, note_kind::date_order));
  CHECK(seconds_in("24/01/31", {.date_order = date_order::year_first}) == last_of_january);

  // A model that has only seen 2024-01-31 does not guess.
  const auto iso =
      infer_encoding(with_column("t", [](int i) { return concat("2024-01-1", i % 9); }));
  CHECK(read_as(iso.encoding, {"31/1/2024", "1/31/2024"}) == numbers(2, last_of_january));
  check_error([&] { return read_as(iso.encoding, {"3/4/2024"}); }, {"'3/4/2024'", "2024-01-31"});
}

TEST_CASE("numbers are dates by their column's name, or when the user says so") {
  for (const double first : {45322.0, last_of_january, last_of_january * 1000}) {
    const auto cell = [&](int i) { return kbcc::detail::number_text(first + i); };
    CHECK(!infer_encoding(with_column("t", cell)).encoding.inputs[0].format.date);
    CHECK(!infer_encoding(with_column("date", cell), {.numbers = {"date"}})
               .encoding.inputs[0]
               .format.date);
    for (const auto& made : {infer_encoding(with_column("start_date", cell)),
                             infer_encoding(with_column("t", cell), {.dates = {"t"}})})
      CHECK(read_as(made.encoding, {cell(0)}) == numbers{last_of_january});
  }
  check_error([] { return seconds_in("soon", {.dates = {"t"}}); }, {"line 2", "a date", "'soon'"});
}

TEST_CASE("a date has the cycles that its values resolve and span") {
  CHECK(cycles_of(3600, 24) == 4);
  CHECK(cycles_of(one_day, 60) == 3);
  CHECK(cycles_of(7 * one_day, 60) == 3);
  CHECK(cycles_of(365 * one_day, 20) == 0);
  CHECK(cycles_of(13 * 3600, 700) == 10);

  const auto data = with_column("t", [](int i) { return i == 0 ? "" : concat("2024-01-", i); }, 32);
  const auto how = infer_encoding(data).encoding;
  const auto inputs = kbcc::encode<double>(how, data).data.inputs;
  const auto names = kbcc::describe_inputs(how);
  REQUIRE(names.size() == 9);
  CHECK(names[0].kind == kbcc::input_kind::continuous);
  CHECK(names[1].kind == kbcc::input_kind::cycle);
  CHECK(names[7].name == "t is blank");
  CHECK(inputs(8, 0) > inputs(1, 0));
  // 4 January was a Thursday, as was the first day of 1970.
  CHECK(inputs(5, 1) == doctest::Approx(std::sin(2 * std::numbers::pi / 7)));
  for (std::size_t k = 1; k <= 6; ++k) {
    CHECK(inputs(8, k) == doctest::Approx(inputs(1, k)));
    CHECK(inputs(0, k) == 0);
  }
}

TEST_CASE("times are read as logs, file names and programs write them") {
  for (const char* text :
       {"2024-01-31_15-30-00", "20240131_153000", "31JAN24:15:30:00", "2024-01-31 15.30.00",
        "20240131 1530", "31/01/2024 15h30", "31.01.2024 15.30", "202401311530", "20240131153000",
        "2024-01-31 15:30 MSK", "2024-01-31T15:30+01:00[Europe/Paris]",
        "2024-01-31 15:30:00 America/New_York",
        "Wed Jan 31 2024 15:30:00 GMT+0100 (Central European Standard Time)"})
    CHECK_MESSAGE(seconds_in(text) == last_of_january + 15.5 * 3600, std::string(text));
  for (const char* text : {"2024-01-31T15", "2024013115"})
    CHECK_MESSAGE(seconds_in(text) == last_of_january + 15 * 3600, std::string(text));
  for (const char* text : {"Jan '24", "2024M01", "2024년 1월 1일"})
    CHECK_MESSAGE(seconds_in(text) == last_of_january - 30 * one_day, std::string(text));
  for (const char* text :
       {"2024-01-31-0012", "2024.1.2.3", "2024013125", "1801010112", "202401311560"})
    CHECK_MESSAGE(seconds_in(text) == -1, std::string(text));
  CHECK(seconds_in("Jan 70") == 0);
  CHECK(seconds_in("Jan 24", {.date_order = date_order::year_first}) ==
        last_of_january - 30 * one_day);
}

TEST_CASE("a short year may come first, and the note shows how dates were read") {
  for (const char* middle : {"-01-", "/01/", "-Jan-"}) {
    const auto spelled = [&](int first, int last) {
      return concat(first, middle, last / 10, last % 10);
    };
    const auto made = infer_encoding(
        with_column("t", [&](int i) { return spelled(23 + i % 2, 1 + i % 31); }, 62));
    CHECK(note_of(made.notes, note_kind::dates)
              .other.starts_with("a trend from 2023-01-01 to 2024-01-31"));
    // The same day of each year.
    const auto yearly =
        infer_encoding(with_column("t", [&](int i) { return spelled(31, 5 + i % 20); }));
    CHECK(yearly.encoding.inputs[0].range->high == last_of_january);
  }
}

TEST_CASE("the column shows whether Jan 24 is a month or a day") {
  const texts months{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul"};
  const auto reading = [&](const auto& number) {
    const auto data =
        with_column("t", [&](int i) { return concat(months[std::size_t(i % 7)], ' ', number(i)); });
    return kbcc::detail::date_text(read_as(infer_encoding(data).encoding, {"Jan 24"})[0]);
  };
  CHECK(reading([](int i) { return 19 + i / 7; }) == "2024-01-01");
  CHECK(reading([](int i) { return 1 + i % 28; }) == "2000-01-24");
  CHECK(reading([](int i) { return 10 + 3 * (i / 7); }) == "2000-01-24");
}
