// Bundle: data

#include <array>
#include <cmath>

#include <kbcc/random.hpp>

#include "support/columns.hpp"

using kbcc::column_kind;
using kbcc::infer_encoding;
using kbcc::note_kind;
using kbcc::detail::concat;
using namespace support;

namespace {

/// The first column's inputs for one cell.
numbers inputs_of(kbcc::encoding how, const std::string& cell) {
  how.inputs.resize(1);
  const auto row = kbcc::table().add_column(how.inputs[0].name, texts{cell});
  return flat(kbcc::encode_inputs<double>(how, row).data.inputs);
}

/// 2,000 rows of a whole number from 100 to 149, and its effect under noise.
template <std::invocable<int> Effect>
kbcc::table whole_numbers(const Effect& effect, double noise) {
  kbcc::random_generator random(2);
  return lines("store,y", 2000, [&](int /*row*/) {
    const auto k = static_cast<int>(random.below(50));
    return concat(100 + k, ",", effect(k) + noise * random.normal());
  });
}

double arbitrary(int k) { return kbcc::random_generator(static_cast<std::uint64_t>(k)).normal(); }

}  // namespace

TEST_CASE("one value with blanks is a tick box") {
  for (const char* tick : {"yes", "1", "x"}) {
    const auto [how, notes] =
        infer_encoding(with_column("t", [&](int i) { return i % 4 ? "" : tick; }));
    CHECK(note_of(notes, note_kind::tick_box).example == tick);
    CHECK(inputs_of(how, tick) == numbers{1, 0});
    CHECK(inputs_of(how, "") == numbers{0, 1});
    CHECK(inputs_of(how, "NA") == numbers{0, 1});
  }
  const auto fee = infer_encoding(with_column("t", [](int i) {
    return i % 4 ? "" : i % 8 ? "$5" : "$5.00";
  }));
  CHECK(inputs_of(fee.encoding, "$5") == inputs_of(fee.encoding, "$5.00"));
  CHECK(inputs_of(fee.encoding, "$5") != inputs_of(fee.encoding, ""));
  const auto dashed = infer_encoding(with_column("t", [](int i) { return i % 4 ? "-" : "1"; }));
  CHECK(inputs_of(dashed.encoding, "-") == numbers{0, 1});
}

TEST_CASE("identifiers and free text are left out, and an option keeps them") {
  const auto reason = [](const std::string& name, auto cell) {
    const auto data = with_column(name, cell);
    CHECK(infer_encoding(data, {.categories = {name}}).encoding.inputs.size() == 2);
    const auto notes = infer_encoding(data).notes;
    return notes.size() == 1 && leaves_column_out(notes[0]) ? notes[0].kind : note_kind::remark;
  };
  CHECK(reason("PassengerId", [](int i) { return i * 37 % 101; }) == note_kind::row_numbers);
  CHECK(reason("Row", [](int i) { return i % 20; }) == note_kind::row_numbers);
  CHECK(reason("who", [](int i) { return concat("P", i); }) == note_kind::identifiers);
  CHECK(reason("say", [](int i) { return concat("so it was no. ", i); }) == note_kind::free_text);
  CHECK(reason("c", [](int /*row*/) { return "same"; }) == note_kind::constant_column);
  for (const char* name : {"x", "Reynolds number", "acid"})
    CHECK(reason(name, [](int i) { return i + 1; }) == note_kind::remark);
  const auto only = kbcc::parse_csv("hue,y\nred,1\nblue,2\ngreen,4\n");
  CHECK(inputs_of(infer_encoding(only).encoding, "red") == numbers{0, 0, 1});

  const auto grouped = with_column("g", [](int i) { return i / 4; });
  CHECK(infer_encoding(grouped, {.groups = "g"}).encoding.inputs.size() == 1);
  check_error([&] { return infer_encoding(grouped, {.categories = {"g"}, .numbers = {"1"}}); },
              {"'g'", "only one"});
}

TEST_CASE("a first column that counts is left out for classes, in a file without names") {
  std::string classes, values;
  for (int i = 0; i < 30; ++i) {
    classes += concat(i, ",", i % 7, ",", i / 15, "\n");
    values += concat(i, ",", i % 7, ",", i * 0.3, "\n");
  }
  CHECK(infer_encoding(kbcc::parse_csv(classes)).encoding.inputs.size() == 1);
  CHECK(infer_encoding(kbcc::parse_csv(values)).encoding.inputs.size() == 2);
}

TEST_CASE("letter cases are joined, NA among codes is one, and sequences split") {
  const auto categories = [](auto cell) {
    return infer_encoding(with_column("c", cell)).encoding.inputs[0].categories;
  };
  CHECK(categories([](int i) {
          return i == 0 ? "MALE" : i % 2 ? "male" : "f";
        }) == texts{"f", "male"});
  CHECK(categories([](int i) { return i % 2 ? "i" : "I"; }) == texts{"I", "i"});
  CHECK(categories([](int i) {
          return i % 3 == 0 ? "NA" : i % 2 ? "EU" : "AS";
        }) == texts{"AS", "EU", "NA"});
  CHECK(categories([](int i) {
          return i % 3 == 0 ? "NA" : i % 2 ? "on" : "off";
        }) == texts{"off", "on", ""});
  const auto dna = with_column("c", [](int i) {
    return concat("ACGT"[i % 4], "ACGT"[i / 4 % 4], "ACGT"[i / 16], "GATTACA");
  });
  const auto how = infer_encoding(dna).encoding;
  CHECK(how.inputs.size() == 11);
  CHECK(kbcc::encode(how, dna).data.inputs(2, 2) == 1);
}

TEST_CASE("rare categories share a vector, which unseen ones join") {
  for (const int count : {40, 3000}) {
    const auto data = with_column(
        "sku", [&](int i) { return concat(i < 2 * count ? "S" : "rare", i % count); },
        2 * count + 9);
    const auto [how, notes] = infer_encoding(data);
    CHECK(note_of(notes, note_kind::rare_categories).count == 9);
    CHECK(std::ssize(how.inputs[0].categories) == count);
    CHECK(how.inputs[0].width() == (count == 40 ? 40 : 16));
    CHECK(inputs_of(how, "rare3") == inputs_of(how, "new"));
    CHECK(inputs_of(how, "S3") != inputs_of(how, "new"));
    CHECK(inputs_of(how, "S3") != inputs_of(how, "S4"));
    CHECK(inputs_of(how, "s3") == inputs_of(how, "S3"));
  }
}

TEST_CASE("whole numbers are codes only where the target jumps between them") {
  const auto kind = [](const kbcc::table& data, const kbcc::encoding_options& options = {}) {
    return infer_encoding(data, options).encoding.inputs[0].kind();
  };
  const auto stores = whole_numbers(arbitrary, 2);
  CHECK(kind(stores) == column_kind::code);
  CHECK(kind(whole_numbers([](int k) { return k / 15.0 + arbitrary(k); }, 1)) == column_kind::code);
  CHECK(kind(stores, {.numbers = {"store"}}) == column_kind::number);
  CHECK(kind(stores, {.categories = {"store"}}) == column_kind::category);
  for (const double noise : {0.0, 0.1, 3.0}) {
    CHECK(kind(whole_numbers([](int k) { return std::sin(k / 5.0); }, noise)) ==
          column_kind::number);
    CHECK(kind(whole_numbers([](int k) { return k < 20 ? 0.5 : 2.5; }, noise + 0.01)) ==
          column_kind::number);
  }
  CHECK(kind(whole_numbers([](int /*k*/) { return 0; }, 1)) == column_kind::number);

  const auto how = infer_encoding(stores).encoding;
  const numbers known = inputs_of(how, "103"), unseen = inputs_of(how, "150");
  CHECK(known[1 + 3] == 1);
  CHECK(unseen[0] > known[0]);
  CHECK(std::ranges::count(unseen, 0.0) == 50);
}

TEST_CASE("a matrix's categories are found by their values, not as indices") {
  const xt::xtensor<double, 2> x = {{20}, {1}, {0}, {20}};
  const auto data = kbcc::make_table(x, numbers{0.5, 1.5, 2.5, 4});
  const auto how = infer_encoding(data, {.categories = {"1"}}).encoding;
  std::array<double, 4> out{};
  kbcc::encode_row<double, double>(how, numbers{20}, out);
  CHECK(numbers(out.begin() + 1, out.end()) == numbers{0, 0, 1});
}
