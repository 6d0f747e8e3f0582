// Bundle: data

#include <cmath>

#include <kbcc/random.hpp>

#include "support/columns.hpp"

using kbcc::infer_encoding;
using kbcc::note_kind;
using kbcc::parse_csv;
using kbcc::detail::concat;
using namespace support;

namespace {

constexpr int inputs_drawn = 8;

/// `draw` fills a row's inputs and returns its target.
template <std::invocable<kbcc::random_generator&, numbers&> Draw>
std::size_t classes_drawn(std::uint64_t seed, int rows, const Draw& draw, const char* name = "y") {
  kbcc::random_generator random(seed);
  std::vector<numbers> columns(inputs_drawn + 1);
  for (int i = 0; i < rows; ++i) {
    numbers row(inputs_drawn);
    for (double& x : row) x = random.normal();
    row.push_back(draw(random, row));
    for (std::size_t c = 0; c < row.size(); ++c) columns[c].push_back(row[c]);
  }
  kbcc::table data;
  for (std::size_t c = 0; c < columns.size(); ++c)
    data.add_column(c < inputs_drawn ? concat("x", c) : name, columns[c]);
  return infer_encoding(data).encoding.classes.size();
}

double poisson(kbcc::random_generator& random, double mean) {
  double count = -1;
  for (double waited = 0; waited < mean; ++count) waited -= std::log(1 - random.uniform());
  return count;
}

/// Each class has a centre of its own. With a `skew` above 1, the higher codes are rarer.
auto clusters(std::uint64_t seed, int count, double skew, int step = 1) {
  return [=](kbcc::random_generator& random, numbers& row) {
    const auto k = static_cast<std::uint64_t>(std::pow(random.uniform(), skew) * count);
    kbcc::random_generator centre(seed * 1000 + k);
    for (double& x : row) x += 2 * centre.normal();
    return static_cast<double>(k) * step;
  };
}

texts labels_of(const std::string& text, const kbcc::encoding_options& options = {}) {
  return infer_encoding(parse_csv(text), options).encoding.classes;
}

}  // namespace

TEST_CASE("counts and ratings are numbers") {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    CAPTURE(seed);
    for (const double mean : {0.3, 2.0, 20.0})
      CHECK(classes_drawn(seed, 1000, [&](auto& random, numbers& x) {
              return poisson(random, mean * std::exp(0.5 * x[0]));
            }) == 0);
    CHECK(classes_drawn(seed, 1000, [](auto& random, numbers&) { return poisson(random, 1); }) ==
          0);
    for (const double width : {0.8, 1.7})  // ratings with a peak, and evenly filled ones
      CHECK(classes_drawn(seed, 1000, [&](auto& random, numbers& x) {
              return std::clamp(std::round(3 + width * (x[0] + x[1] + random.normal()) / 1.7), 1.0,
                                5.0);
            }) == 0);
  }
}

TEST_CASE("digit labels and class codes are classes, balanced or not") {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    CAPTURE(seed);
    for (const int count : {3, 6, 10, 60})
      for (const double skew : {1.0, 2.5})
        CHECK(classes_drawn(seed, 1500, clusters(seed, count, skew)) == count);
    CHECK(classes_drawn(seed, 600, clusters(seed, 6, 1, 100)) == 6);
  }
}

TEST_CASE("a target's name, its role and the task each overrule its values") {
  CHECK(classes_drawn(1, 600, clusters(1, 5, 1), "claim count") == 0);
  const auto ordered = [](auto&, numbers& x) { return std::clamp(std::round(x[0]), -2.0, 2.0); };
  CHECK(classes_drawn(1, 600, ordered) == 0);
  CHECK(classes_drawn(1, 600, ordered, "riskClass") == 5);
  const std::string two = "x,y\n1,0\n2,100\n3,0\n", three = "x,y\n1,0.5\n2,7\n3,1\n";
  CHECK(labels_of(two) == texts{"0", "100"});
  CHECK(labels_of(two, {.numbers = {"y"}}).empty());
  CHECK(labels_of(three).empty());
  CHECK(labels_of(three, {.categories = {"y"}}) == texts{"0.5", "1", "7"});
  CHECK(labels_of(three, {.task = kbcc::task::classify}).size() == 3);
  check_error([&] { return labels_of(two, {.task = kbcc::task::regress, .categories = {"y"}}); },
              {"contradicts"});
}

TEST_CASE("labels keep their spelling, and odd ones are pointed out") {
  CHECK(labels_of("x;y\n1;10\n2;2\n3;2.0\n4;2,0\n") == texts{"2", "10"});
  CHECK(labels_of("x,y\n1,007\n2,010\n3,007\n4,None\n") == texts{"007", "010"});
  CHECK(labels_of("x,y\n1,i\n2,I\n3,NA\n") == texts{"I", "i"});
  CHECK(labels_of("x,y\n1,EU\n2,AS\n3,NA\n") == texts{"AS", "EU", "NA"});
  CHECK(labels_of("x,y\n1,+\n2,-\n3,None\n") == texts{"+", "-", "None"});
  const auto [how, notes] = infer_encoding(parse_csv("x,y\n1,Yes\n2,no\n3,yes\n4,no\n"));
  CHECK(how.classes.size() == 3);
  CHECK(note_of(notes, note_kind::similar_classes).other == "yes");
  check_error([&, &known = how] { return kbcc::encode(known, parse_csv("x,y\n1,yes.\n2,no.\n")); },
              {"'yes.', 'no.'", "'Yes', 'no', 'yes'"});
  check_error([] { return labels_of("x,y\n1,2024-01-01\n2,2024-01-02\n"); }, {"holds dates"});
}

TEST_CASE("there may be 10,000 classes, and no more") {
  const auto labelled = [](int count) {
    return lines("x,y", 2 * count, [&](int i) { return concat(i, ".5,c", i % count); });
  };
  CHECK(infer_encoding(labelled(10000)).encoding.classes.size() == 10000);
  check_error([&] { return infer_encoding(labelled(10001)); }, {"limit of 10000"});
}

TEST_CASE("a blank among several targets masks that cell alone") {
  const auto data = parse_csv("x,a,b\n1,1,\n2,,\n3,3,-2\n4,NA,2\n");
  const auto [how, notes] = infer_encoding(data, {.targets = {"a", "b"}});
  CHECK(note_of(notes, note_kind::rows_without_target).place == "line 3");
  CHECK(note_of(notes, note_kind::blank_targets).count == 1);
  constexpr double none = kbcc::no_target<double>;
  CHECK(flat(kbcc::encode<double>(how, data).data.targets) == numbers{-1, none, 1, -1, none, 1});
  CHECK(how.targets[0].never_negative);
  CHECK(!how.targets[1].never_negative);
}

TEST_CASE("rows of weight 0 affect nothing") {
  const std::string kept = "x,c,w,y\n1,a,1,2.5\n2,b,2,3\n4,a,1,7\n";
  const std::string more = kept + "1e9,z,0,-1e9\n,,0,1\noops,a,0,oops\n";
  const auto clean = infer_encoding(parse_csv(kept), {.weight_column = "w"}).encoding;
  CHECK(infer_encoding(parse_csv(more), {.weight_column = "w"}).encoding == clean);
  CHECK(
      infer_encoding(parse_csv(more), {.ignore = {"w"}, .weights = {1, 2, 1, 0, 0, 0}}).encoding ==
      clean);
}

TEST_CASE("a target's value that rules the squared error is pointed out") {
  const auto far_note = [](const auto& target, const kbcc::encoding_options& options = {}) {
    const auto data =
        lines("w,x,y", 200, [&](int i) { return concat(i % 3, ',', i % 17, ',', target(i)); });
    return note_of(infer_encoding(data, options).notes, note_kind::far_target);
  };
  const auto slipped = [](int i) { return i == 7 ? 9999 : 1 + i / 128.0; };
  const kbcc::note said = far_note(slipped);
  CHECK(said.count == 1);
  CHECK(said.place == "line 9");
  CHECK(said.example == "9999");
  CHECK(said.other == "1 to 2.5546875");
  CHECK(to_string(said).find("--missing") != std::string::npos);
  CHECK(far_note(slipped, {.missing = {"9999"}}).count == 0);
  CHECK(far_note(slipped, {.targets = {"x", "y"}}).column == "y");

  const kbcc::note two = far_note([&](int i) { return i == 90 ? -1e300 : slipped(i); });
  CHECK(two.count == 2);
  CHECK(two.place == "line 92");
  // A long tail, a rare event, a class code, and a value that is apart but does not rule.
  CHECK(far_note([](int i) { return std::exp(i / 10.0); }).count == 0);
  CHECK(far_note([](int i) { return i < 3 ? 5.5 + i : 0; }).count == 0);
  CHECK(far_note([](int i) { return i == 7 ? 9999 : i % 3; }, {.categories = {"y"}}).count == 0);
  CHECK(far_note([](int i) { return i == 7 ? 600 : i + 0.5; }).count == 0);
}

TEST_CASE("a target of one value and blanks is pointed out") {
  const auto note_for = [](const texts& cells) {
    const auto data =
        lines("x,y", 30, [&](int i) { return concat(i, ',', cells[std::size_t(i % 3)]); });
    return note_of(infer_encoding(data).notes, note_kind::ticked_target);
  };
  CHECK(note_for({"", "yes", "yes"}).example == "yes");
  CHECK(note_for({"", "1", ""}).count == 10);
  CHECK(note_for({"", "1", "0"}).count == 0);
  CHECK(note_for({"1", "1", "1"}).count == 0);
}
