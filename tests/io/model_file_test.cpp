// Bundle: io
// The JSON model file, and what the exports refuse. scripts/check-exports runs the exports.

#include <doctest/doctest.h>

#include <array>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <kbcc/data/infer_encoding.hpp>
#include <kbcc/io/c.hpp>
#include <kbcc/io/csv.hpp>
#include <kbcc/io/dot.hpp>
#include <kbcc/io/fann_network.hpp>
#include <kbcc/io/json.hpp>
#include <kbcc/io/onnx.hpp>

#include "support/errors.hpp"
#include "support/models.hpp"
#include "support/numbers.hpp"
#include "support/reference.hpp"

namespace {

using nlohmann::json;

template <kbcc::real Real>
void check_survives(const kbcc::model<Real>& model) {
  std::stringstream stream;
  kbcc::save(model, stream);
  const kbcc::model<Real> loaded = kbcc::load<Real>(stream);
  CHECK(loaded.encoding() == model.encoding());
  const auto rows = support::any_rows(model.encoding(), 9);
  CHECK(loaded.predict(rows).storage() == model.predict(rows).storage());
  CHECK(kbcc::format_model(loaded) == stream.str());
}

/// Each network uses the one before it `uses` times; the first has `width` hidden units.
std::string tower(std::size_t height, std::size_t uses, std::size_t width = 1) {
  const kbcc::unit::tanh unit;
  json file = json::parse(kbcc::format_model(
      kbcc::model<>(kbcc::layered(1, {{unit, width}, {unit, width}, {unit, 1}}))));
  for (std::size_t level = 0; level < height; ++level) {
    const json use{{"first_column", 0}, {"offsets", {0}}, {"weights", {{1}}}, {"source", level}};
    file["sources"].push_back({{"name", "below"}, {"network", level}, {"tap", "outputs"}});
    file["networks"].push_back({{"inputs", 1}, {"blocks", std::vector(uses, use)}});
  }
  file["network"] = height;
  return file.dump();
}

/// A user's unit under the name of one of the library's.
struct false_relu : kbcc::unit::sine {
  static constexpr std::string_view name = "relu";
};

}  // namespace

TEST_CASE("random models survive save and load exactly") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    check_survives(support::any_model<float>(seed));
    if (seed < 20) check_survives(support::any_model<double>(seed));
  }
}

TEST_CASE("files of format version 1 predict what they did when they were saved") {
  // A line each: the file, a raw row, and its probabilities or targets.
  std::ifstream list(KBCC_MODELS_DIR "/expected.txt");
  std::size_t files = 0;
  for (std::string name; list >> name; ++files) {
    CAPTURE(name);
    const auto model = kbcc::load(KBCC_MODELS_DIR "/" + name);
    std::vector<double> row(model.encoding().inputs.size());
    for (double& value : row) list >> value;
    const auto answers = model.classes().empty() ? model.predict(row) : model.probabilities(row);
    for (const double answer : answers.storage()) {
      double expected = 0;
      list >> expected;
      support::check_close(answer, expected, 1e-5);
    }
  }
  CHECK(files == 4);
}

TEST_CASE("a version-1 model keeps its bounds, fills and source, also once it is saved again") {
  const kbcc::table rows =
      kbcc::parse_csv("size,colour\n11.5,red\n-9999,green\n1e9,None\n,red\n9,\n8,pink\n60,green\n");
  const std::vector<double> released{3.54116,  0.6537928, 30.966373, 2.958292,
                                     1.729806, 2.353765,  11.752299};
  const auto old = kbcc::load(KBCC_MODELS_DIR "/bounded.json");
  REQUIRE(old.encoding().inputs[0].bounds);
  const std::string saved = kbcc::format_model(old);
  CHECK(json::parse(saved)["version"] == 2);
  CHECK(json::parse(saved)["sources"].size() == 1);
  for (const kbcc::model<>& each : {old, kbcc::parse_model(saved)})
    for (std::size_t r = 0; r < released.size(); ++r)
      support::check_close(each.predict(rows)(r, 0), released[r], 1e-5);
}

TEST_CASE("every part of a schema survives save and load") {
  using kbcc::detail::concat;
  std::string text = "price;day;store;sku;depth;y\n";
  for (int i = 0; i < 2100; ++i)
    text += concat(i % 9 == 0 ? "n.d." : concat(i, ",5 €"), ";", 1 + i % 28, ".3.2024;", i % 40,
                   ";S", i % 1050, ";", i % 50 == 0 ? -999 : i % 2 * 3 + i % 3, ";",
                   i % 40 * (i % 40) % 11, ",25\n");
  kbcc::encoding how = kbcc::infer_encoding(kbcc::parse_csv(text), {.missing = {"n.d."}}).encoding;
  REQUIRE(how.inputs[0].format.unit == "€");
  REQUIRE(how.inputs[1].format.date);
  REQUIRE(!how.inputs[2].codes.empty());
  REQUIRE(!how.inputs[3].vectors.empty());
  REQUIRE(!how.inputs[4].format.missing_numbers.empty());
  how.inputs[4].two_valued = true;
  how.one_of_n = {-1, 1};
  const kbcc::model<> model(kbcc::layered(how.network_inputs(), {{kbcc::unit::linear{}, 1}}), how);
  CHECK(kbcc::parse_model(kbcc::format_model(model)).encoding() == how);
}

TEST_CASE("a model file cut at any byte is refused") {
  const std::string whole = kbcc::detail::read_file(KBCC_MODELS_DIR "/fann.json");
  for (std::size_t size = 0; size <= whole.rfind('}'); ++size)
    support::check_error([&] { kbcc::parse_model(whole.substr(0, size), {}, "a.json"); },
                         {"a.json is not a whole kbcc model"});
}

TEST_CASE("wrong counts, indices and versions are refused with their place") {
  const auto refused = [](const std::string& place, const json& value, std::string_view cause) {
    json file = json::parse(tower(2, 2, 2));
    file[json::json_pointer(place)] = value;
    support::check_error([&] { kbcc::parse_model(file.dump(), {}, "a.json"); }, {cause, "a.json"});
  };
  refused("/format", "other", "not a kbcc model");
  refused("/version", 3, "versions 1 to 2, not 3");
  refused("/version", 0, "versions 1 to 2, not 0");
  refused("/version", "1", "at /version");
  refused("/network", 3, "at /network");
  refused("/networks/0/inputs", 0, "at /networks/0");
  refused("/networks/0/inputs", 1ULL << 63, "number of inputs");
  refused("/networks/0/blocks", json::array(), "at least one block");
  refused("/networks/0/blocks/1/first_column", 2, "only 3 before it");
  refused("/networks/0/blocks/1/first_column", ~0ULL, "at /networks/0/blocks/1");
  refused("/networks/0/blocks/1/first_column", -1, "whole number");
  refused("/networks/0/blocks/1/offsets", {0}, "1 offsets and 2 lists");
  refused("/networks/0/blocks/1/weights/1", {0}, "expected 2 weights, got 1");
  refused("/networks/0/blocks/1/weights/1/0", 1e300, "a float can hold");
  refused("/networks/0/blocks/1/weights/1/0", nullptr, "/weights/1/0");
  refused("/networks/0/blocks/1/function", "mine", "'mine'");
  refused("/networks/0/blocks/1/function", "fann", "takes an activation");
  refused("/networks/1/blocks/0/source", 2, "no entry 2");
  refused("/sources/0/network", 1, "not among the 1 before it");
  refused("/sources/0/tap", "middle", "/sources/0/tap");
  refused("/encoding/inputs/0/spread", 0, "spread of 0");
  refused("/encoding/inputs/0/fill", {0, 0}, "/encoding/inputs/0/fill");
  refused("/encoding/inputs/0/fill", {1e300}, "/encoding/inputs/0/fill");
  refused("/encoding/inputs/0/vectors", {1, 2}, "vectors");
  refused("/encoding/inputs/0/codes", {1}, "codes");
  refused("/encoding/inputs/0/periods", {0}, "period");
  refused("/encoding/inputs/0/blank_flag", true, "2 inputs");
  refused("/encoding/inputs/0/decimal", ";", "/encoding/inputs/0/decimal");
  refused("/encoding/inputs/0/date", {{"numbers", "years"}}, "/date/numbers");
  refused("/encoding/classes", {"a", "b", "c"}, "3 outputs");
}

TEST_CASE("limits of nesting and of expansion") {
  const auto parse = [](const std::string& text) { return [text] { kbcc::parse_model(text); }; };
  support::check_error(parse(std::string(100000, '[')), {"nested more than 32"});
  support::check_error(parse(tower(kbcc::limits::nesting + 1, 1)), {"nested more than 1000"});
  support::check_error(parse(tower(60, 2)), {"each use of a source expanded"});
  check_survives(kbcc::parse_model(tower(kbcc::limits::nesting, 1)));

  // What can share a source does, and what cannot says so before it expands.
  const std::string text = tower(14, 2);
  const kbcc::model<> many = kbcc::parse_model(text);
  CHECK(kbcc::format_c(many).size() < 4 * text.size());
  CHECK(kbcc::format_dot(many).size() < 4 * text.size());
  support::check_error([&] { kbcc::format_onnx(many); }, {"ONNX", "blocks; the limit"});
  const kbcc::model<> heavy = kbcc::parse_model(tower(9, 2, 100));
  CHECK(kbcc::format_onnx(heavy).size() < 400000);
  support::check_error([&] { kbcc::format_fann_network(heavy); }, {"FANN", "weights; the limit"});
}

TEST_CASE("a program's own unit or source is supplied to load, and refused by the exports") {
  const kbcc::function<> swirl = kbcc::source(reference::swirl{});
  const kbcc::model<> with_source(kbcc::layered(
      2, {{kbcc::source("outer", kbcc::layered(2, {{swirl, 2}})), 2}, {kbcc::unit::linear{}, 1}}));
  const std::string text = kbcc::format_model(with_source);
  support::check_error([&] { kbcc::parse_model(text); }, {"'swirl'", "supply"});
  CHECK(kbcc::format_model(kbcc::parse_model(text, {swirl})) == text);
  CHECK(kbcc::format_dot(with_source).find("swirl") != std::string::npos);

  const kbcc::model<> with_unit(kbcc::layered(2, {{false_relu{}, 1}}));
  for (const auto& each : {std::pair{with_source, "'swirl'"}, std::pair{with_unit, "'relu'"}}) {
    support::check_error([&] { kbcc::format_c(each.first); }, {each.second, "as C"});
    support::check_error([&] { kbcc::format_onnx(each.first); }, {each.second, "ONNX"});
    support::check_error([&] { kbcc::format_fann_network(each.first); }, {each.second, "FANN"});
  }
}

TEST_CASE("names stay text in C and DOT") {
  const kbcc::model<> model(kbcc::layered(1, {{kbcc::unit::linear{}, 1}}),
                            {.inputs = {{"*/\n?\?/\"\\N&lt;\xFF"}}, .targets = {{"y"}}});
  CHECK(kbcc::format_c(model).find(R"("\052/\012\077?/\042\134N&lt;\377")") != std::string::npos);
  CHECK(kbcc::format_dot(model).find("\"*/ ?\?/\\\"\\\\N&amp;lt;\xEF\xBF\xBD\"") !=
        std::string::npos);
  support::check_error([&] { kbcc::format_c(model, {.prefix = "a;b"}); }, {"prefix", "a;b"});
}

TEST_CASE("vectors, spans and either layout of xtensor give the same rows") {
  const xt::xtensor<float, 2> plain{{1, 2, 3}, {4, 5, 6}};
  const kbcc::model<> model(kbcc::layered(3, {{kbcc::unit::linear{}, 2}}));
  const std::vector<int> y{7, 8};
  const auto check_same = [&](const auto& x) {
    CHECK(model.predict(x).storage() == model.predict(plain).storage());
    CHECK(model.network().predict(x).storage() == model.network().predict(plain).storage());
    CHECK(kbcc::make_dataset(x, y).inputs.storage() == plain.storage());
    CHECK(kbcc::make_table(x, std::span(y)).number(1, 3) == 8);
  };
  const std::vector<double> flat{1, 2, 3, 4, 5, 6};
  check_same(kbcc::as_rows(flat, 3));
  check_same(std::vector<std::vector<double>>{{1, 2, 3}, {4, 5, 6}});
  check_same(std::array{std::span(flat).first(3), std::span(flat).last(3)});
  check_same(xt::xtensor<float, 2, xt::layout_type::column_major>{{1, 2, 3}, {4, 5, 6}});
  CHECK(model.predict(std::span(flat).last(3))(0, 1) ==
        doctest::Approx(model.predict(plain)(1, 1)));

  support::check_error([&] { kbcc::as_rows(flat, 4); }, {"6 numbers", "rows of 4"});
  support::check_error([&] { static_cast<void>(model.predict(flat)); }, {"expected 3", "got 6"});
  support::check_error([&] { kbcc::make_dataset(std::vector<std::vector<int>>{{1, 2}, {3}}, y); },
                       {"row 2", "has 1"});
}
