// Bundle: io

#include <doctest/doctest.h>

#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/io/html.hpp>
#include <kbcc/network/layered.hpp>

#include "support/models.hpp"

namespace {

std::vector<std::string> numbered_names(const std::string& stem, std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t k = 0; k < count; ++k) names[k] = kbcc::detail::concat(stem, k);
  return names;
}

/// The numbers "a" and "b", from -1 to 1.
kbcc::table plane_rows(std::size_t count) {
  kbcc::random_generator random(count);
  kbcc::table rows;
  for (const char* name : {"a", "b"}) {
    std::vector<double> values(count);
    for (double& value : values) value = random.within(1);
    rows.add_column(name, values);
  }
  return rows;
}

}  // namespace

TEST_CASE("a report stays small, however many classes there are and however long their names") {
  for (const std::size_t count : {50U, 1000U}) {
    const auto classes = numbered_names(std::string(count == 50 ? 10'000 : 5, 'c'), count);
    const kbcc::model<> model(
        kbcc::layered(2, {{kbcc::unit::tanh{}, 2}, {kbcc::unit::softmax{}, count}}),
        {.inputs = {{"a"}, {"b"}}, .targets = {{"y"}}, .classes = classes, .has_header = true});
    const kbcc::table rows = plane_rows(count).add_column("y", classes);
    const std::string page = kbcc::format_report(model, {.test = &rows});
    CHECK(page.size() < 100'000);
    CHECK(page.find(count == 50 ? "class=\"grid\"" : "commonest mistakes") != std::string::npos);
  }
}

TEST_CASE("a report stays small with very many categories, and members side by side") {
  constexpr std::size_t count = 20'000, width = 4;
  const kbcc::input_column store{.name = "store\xEF\xBF\xBF",
                                 .categories = numbered_names("s", count),
                                 .vector_width = width,
                                 .vectors = std::vector<float>((count + 1) * width)};
  const kbcc::model<> model(support::side_by_side<float>(width + 1, 8, 1),
                            {.inputs = {{"a"}, store}, .targets = {{"b"}}, .has_header = true});
  const kbcc::table rows = plane_rows(20).add_column(store.name, numbered_names("s", 20));
  const std::string page = kbcc::format_report(model, {.test = &rows});
  CHECK(page.size() < 60'000);
  CHECK(page.find("<td>15 per-input sine units</td>") != std::string::npos);
  CHECK(page.find("\xEF\xBF\xBF") == std::string::npos);
}

TEST_CASE("a report's figures leave out blanks and clipped numbers") {
  const kbcc::model<> model(kbcc::layered(3, {{kbcc::unit::tanh{}, 2}, {kbcc::unit::linear{}, 2}}),
                            {.inputs = {{.name = "a", .blank_flag = true},
                                        {.name = "b", .scale = {1, 0.3}, .bounds = {{0.1, 3}}}},
                             .targets = {{"y"}, {"z"}},
                             .has_header = true});
  using texts = std::vector<std::string>;
  kbcc::table rows;
  rows.add_column("a", texts{"1", "2", "", "4", "5", "6"});
  rows.add_column("b", texts{"0.1", "3", "1", "1e9", "2", "2"});
  rows.add_column("y", texts{"1", "2", "3", "4", "", "6"});
  rows.add_column("z", texts{"1", "2", "3", "4", "5", "6"});
  const std::string page = kbcc::format_report(model, {.test = &rows});
  CHECK(page.find("The dots are 3 rows") != std::string::npos);
  for (const char* wild : {"e+", "nan", "inf"}) CHECK(page.find(wild) == std::string::npos);
}
