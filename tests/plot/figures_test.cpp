#include <doctest/doctest.h>

#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include <kbcc/io/dot.hpp>
#include <kbcc/io/svg.hpp>
#include <kbcc/network/layered.hpp>
#include <kbcc/plot/all.hpp>
#include <kbcc/unit/sigmoid.hpp>

#include "support/errors.hpp"
#include "support/models.hpp"

namespace plot = kbcc::plot;
using support::check_error;

namespace {

const kbcc::unit::sigmoid sigmoid;
const std::string awkward = "<b x=\"1\">&'\x01";

std::size_t count(std::string_view text, std::string_view part) {
  std::size_t found = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++found;
  return found;
}

/// Checks that tags balance, that the awkward name stayed text, and that numbers are finite.
std::string sound(const std::string& figure) {
  std::vector<std::string> open;
  bool balanced = true;
  for (auto at = figure.find('<'); at != std::string::npos; at = figure.find('<', at + 1)) {
    const std::string name = figure.substr(at + 1, figure.find_first_of(" >", at) - at - 1);
    if (name.starts_with('/')) {
      balanced = balanced && !open.empty() && '/' + open.back() == name;
      if (balanced) open.pop_back();
    } else if (figure[figure.find('>', at) - 1] != '/') {
      open.push_back(name);
    }
  }
  CHECK((balanced && open.empty()));
  for (const char* bad : {"<b ", "x=\"1\">", "&'", "\x01", "nan", "inf"})
    CHECK(count(figure, bad) == 0);
  return figure;
}

kbcc::network<> cascade(std::size_t inputs, const std::vector<kbcc::function<>>& recruits,
                        std::size_t outputs = 1) {
  kbcc::network<> net(inputs);
  kbcc::random_generator random(1);
  const auto add = [&](const kbcc::function<>& applied, std::size_t width) {
    kbcc::block<> added(applied, {0, net.columns()}, width);
    added.randomize(random, 1);
    net.add(added);
  };
  for (const auto& recruit : recruits) add(recruit, recruit->inputs());
  add(sigmoid, outputs);
  return net;
}

}  // namespace

TEST_CASE("users' text stays text") {
  CHECK(plot::escape(awkward) == "&lt;b x=&quot;1&quot;&gt;&amp;&#39; ");
  const auto net = cascade(2, {kbcc::source(awkward, cascade(2, {}))});
  const std::vector<std::string> figures{
      plot::curves({{awkward, {}, {1, 2}}}, {awkward, {awkward}, {awkward}, {{2, awkward}}}),
      plot::histogram({{awkward, {1, 2}}}, {.title = awkward}),
      plot::activation_map(net, {}, {awkward, awkward, 0, 0.4, plot::box{0, 0, 1, 1}}),
      plot::diagram(net, {awkward, {awkward, awkward}, {awkward}})};
  for (const std::string& figure : figures) CHECK(count(sound(figure), "&lt;b") >= 3);
  sound(plot::panels(figures, 3, awkward));
}

TEST_CASE("characters that XML forbids are replaced, and no others") {
  const std::string replacement = "\xEF\xBF\xBD";
  for (const char* forbidden : {"\xEF\xBF\xBF", "\xEF\xBF\xBE", "\xFF", "\xC3"})
    CHECK(plot::escape(kbcc::detail::concat('a', forbidden, 'z')) == 'a' + replacement + 'z');
  CHECK(plot::escape("\xED\xA0\x80") == replacement + replacement + replacement);  // a surrogate
  CHECK(plot::escape(std::string_view("\0\x1B\x7F\xC2\x9B", 5)) == "    ");
  const std::string allowed = "\xC2\xA0é中\xEF\xBF\xBC\xF0\x9F\x98\x80";
  CHECK(plot::escape(allowed) == allowed);
  const kbcc::model<> named(cascade(1, {}), {.inputs = {{"\xEF\xBF\xBF"}}, .targets = {{"y"}}});
  for (const std::string& figure : {kbcc::format_svg(named), kbcc::format_dot(named)})
    CHECK((count(figure, replacement) == 1 && count(figure, "\xEF\xBF\xBF") == 0));
}

TEST_CASE("a long label is cut between characters") {
  std::string label;
  for (int i = 0; i < 50; ++i) label += "é";
  const std::string cut = kbcc::detail::fit_text(label, 100);
  CHECK((cut.ends_with("é...") && cut.size() < 30));
}

TEST_CASE("a curve's points lie where its axes say") {
  const auto pixel = [](const std::string& figure, std::size_t tag, const char* key) {
    return std::stod(figure.substr(figure.find(key, tag) + std::string_view(key).size()));
  };
  const std::string figure =
      plot::curves({{.x = {0, 5, 10}, .y = {1, 100, 1000}, .dots = true}}, {.y = {.log = true}});
  const std::size_t dot = figure.find("<circle", figure.find("<circle") + 1);
  const auto tick = [&](const char* label) { return figure.rfind("<text", figure.find(label)); };
  CHECK(pixel(figure, dot, "cx=\"") == pixel(figure, tick(">5<"), " x=\""));
  CHECK(pixel(figure, dot, "cy=\"") + 4 == doctest::Approx(pixel(figure, tick(">100<"), " y=\"")));
}

TEST_CASE("a long curve makes a small figure, and keeps its spike") {
  std::vector<double> y(200'000, 0.0);
  const std::string flat = plot::curves({{.y = y}}, {.y = {.include = {1}}});
  y[123'457] = 1;
  const std::string spiked = plot::curves({{.y = y}});
  CHECK(sound(spiked).size() < 40'000);
  CHECK(spiked.size() > flat.size());
}

TEST_CASE("charts take awkward numbers") {
  const std::vector<std::vector<double>> samples{
      {}, {0}, {3, 3}, {-1e299, 1e299}, {1e-310, 2e-310}, {1e15, 1e15 + 1}, {1, 1 + 1e-12}};
  for (const auto& values : samples) {
    sound(plot::curves({{.x = values, .y = values}}));
    sound(plot::curves({{.y = values}}, {.y = {.log = true}}));
    sound(plot::histogram({{.values = values}}));
  }
  CHECK(count(sound(plot::curves({{.y = {1, NAN, 2, 3, INFINITY}}})), "<circle") == 1);
  check_error([] { return plot::curves({{"loss", {1}, {1, 2}}}); }, {"loss", "1 x", "2 y"});
  check_error([] { return plot::curves({}, {.width = 0}); }, {"width"});
  check_error([] { return plot::histogram({{.values = {NAN}}}); }, {"cannot show"});
  check_error([] { return plot::panels({"text"}, 1); }, {"<svg>"});
}

TEST_CASE("a histogram counts") {
  const std::string whole = plot::histogram({{"a", {2, 3, 3, 3}}, {"b", {3, 5}}});
  for (const char* bar : {">2: 1<", ">3: 3<", ">3: 1<", ">5: 1<"}) CHECK(count(whole, bar) == 1);
  const std::string real = plot::histogram({{"a", {0, 0.3, 0.35, 0.99}}}, {.max_bins = 11});
  for (const char* bar : {">0 to 0.1: 1<", ">0.3 to 0.4: 2<", ">0.9 to 1: 1<"})
    CHECK(count(real, bar) == 1);
}

TEST_CASE("a map is black where the output is off, with y upward") {
  kbcc::network<> net = kbcc::layered<float>(2, {{sigmoid, 1}}, 1, 0.0);
  net.weight(0, 0, 0) = net.weight(0, 0, 1) = 1;  // the net inputs of the cells are whole numbers
  const std::string figure =
      plot::activation_map(net, {}, {.window = plot::box{-2, -2, 4, 4}, .cells = 4});
  CHECK(count(sound(figure), "\"#111\" d=\"M0 1h1M0 2h2M0 3h3\"") == 1);
  CHECK(count(figure, "\"#999\" d=\"M0 0h1M0 1h2M0 2h3M0 3h4\"") == 1);

  const std::string cut = plot::activation_map(
      net, {}, {.window = plot::box{0, 0, 4, 4}, .cuts = {{0, 1, -1}, {1, 0, 9}}, .size = 100});
  CHECK(count(cut, "#00b386") == 1);
  CHECK(count(cut, "M100 75L0 75") == 1);
  CHECK(plot::cuts_of(cascade(2, {sigmoid, sigmoid})).size() == 1);
  check_error([&] { return plot::activation_map(net, {}); }, {"window"});
  check_error([] { return plot::activation_map(cascade(3, {}), {}); }, {"2 inputs", "3"});
}

TEST_CASE("a diagram shows each weight, and opens a source once") {
  const auto inner = kbcc::source("inner", cascade(2, {sigmoid}));
  const auto outer = kbcc::source("outer", cascade(2, {inner}));
  auto net = cascade(2, {outer, outer});
  net.weight(2, 0, 1) = -12.5;
  const std::string figure = plot::diagram(net, {.inputs = {"age", "height"}});
  for (const char* part : {">inner<", ">age<", ">-12.5<", "as above"})
    CHECK(count(sound(figure), part) == 1);
  CHECK(count(plot::diagram(net, {.open_depth = 1}), "1 hidden") == 1);
  CHECK(count(plot::diagram(cascade(2, {sigmoid, sigmoid})), "<title>") == 3 + 4 + 5);
  check_error([&] { return plot::diagram(net, {.outputs = {"a", "b"}}); },
              {"1 outputs", "2 names"});
}

TEST_CASE("large networks stay readable") {
  std::vector<std::string> letters;
  for (char c = 'A'; c <= 'Z'; ++c) letters.emplace_back(1, c);
  for (const auto& net : {cascade(16, std::vector<kbcc::function<>>(300, sigmoid), 26),
                          kbcc::layered<float>(16, {{sigmoid, 300}, {sigmoid, 26}})}) {
    const std::string figure = plot::diagram(net, {.outputs = letters});
    CHECK(plot::size_of(sound(figure)).x < 800);
    CHECK(plot::size_of(figure).y < 700);
    CHECK(count(figure, "Z<") == 1);
  }
  auto shared = cascade(2, {});
  for (int level = 0; level < 10; ++level) {
    const auto part = kbcc::source("part", shared);
    shared = cascade(2, {part, part});
  }
  CHECK(plot::diagram(shared).size() < 30'000);
}

TEST_CASE("members side by side are drawn with the weights that they have") {
  const kbcc::model<> small(support::side_by_side<float>(2, 1, 1));
  CHECK(count(kbcc::format_dot(small), " -> ") ==
        small.network().weight_count() - small.network().hidden_units() - 1);
  CHECK(plot::cuts_of(small.network()).empty());

  const kbcc::model<> large(support::side_by_side<float>(100, 48, 3));
  const std::string figure = sound(kbcc::format_svg(large)), graph = kbcc::format_dot(large);
  CHECK((plot::size_of(figure).x < 800 && plot::size_of(figure).y < 900));
  CHECK(graph.size() < 10'000);
  for (const std::string& drawn : {figure, graph}) {
    CHECK(count(drawn, "300 per-input tanh units") == 3);
    CHECK(count(drawn, "300 weights") >= 5);
    CHECK(count(drawn, "30000 weights") == 0);
  }
}

TEST_CASE("figures name each input of a column, or the column where they are many") {
  kbcc::encoding columns{.inputs = {{.name = "age", .blank_flag = true}, {"colour", {"red", ""}}},
                         .targets = {{"y"}}};
  const auto check_names = [&](std::initializer_list<std::string_view> names) {
    const kbcc::model<> model(
        kbcc::layered(columns.network_inputs(), {{sigmoid, 400}, {sigmoid, 1}}), columns);
    for (const std::string& figure : {kbcc::format_svg(model), kbcc::format_dot(model)})
      for (const std::string_view name : names) CHECK(count(figure, name) == 1);
  };
  columns.inputs.push_back({.name = "t", .periods = {43200, 604800}});
  check_names(
      {"age is blank", "colour = red", "colour is blank", "cos 1 (12 hours)", "sin 2 (7 days)"});
  columns.inputs.push_back({.name = "store",
                            .categories = {"a"},
                            .vector_width = 16,
                            .vectors = std::vector<float>(32)});
  check_names({"age (2), colour (2), t (5), store (16)"});
}
