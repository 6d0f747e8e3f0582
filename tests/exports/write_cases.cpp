// For scripts/check-exports. Usage: write_cases FOLDER MODEL...
// Exports each model, and seeded ones of every shape, beside rows and what kbcc answers for them.

#include <cmath>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include <kbcc/io/c.hpp>
#include <kbcc/io/dot.hpp>
#include <kbcc/io/json.hpp>
#include <kbcc/io/onnx.hpp>

#include "support/models.hpp"

namespace {

using kbcc::detail::concat;
constexpr double blank = std::numeric_limits<double>::quiet_NaN();
constexpr double day = 86400;

/// The numbers for which a column has a rule of its own, and their neighbours.
std::vector<double> special_values(const kbcc::input_column& column) {
  const bool is_number = column.kind() == kbcc::column_kind::number;
  std::vector<double> values;
  if (is_number || column.knows_blanks()) values.push_back(blank);
  if (column.kind() == kbcc::column_kind::category)
    return {blank, -1, 0, static_cast<double>(column.categories.size() - 1)};
  for (const double marker : column.format.missing_numbers)
    values.insert(values.end(), {marker, marker + 1});
  if (column.kind() == kbcc::column_kind::date)
    values.insert(values.end(), {0, -2e9 - 0.5, 253402300799});  // 1970, 1906 and 9999
  else if (column.bounds)
    values.insert(values.end(), {column.bounds->low, column.bounds->high, -9999, 3e38, -3e38, 0});
  if (!column.codes.empty())
    for (const double code : {column.codes.front(), column.codes.back()})
      values.insert(values.end(), {code - 1, code, code + 0.5, code + 1});
  return values;
}

/// `predict` refuses a blank in a column that had none, where an export takes the column's fill.
xt::xtensor<double, 2> with_fills(const kbcc::encoding& columns, xt::xtensor<double, 2> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const kbcc::input_column& column = columns.inputs[i % rows.shape(1)];
    if (!std::isnan(rows.data()[i]) || column.knows_blanks()) continue;
    rows.data()[i] =
        column.kind() == kbcc::column_kind::category
            ? -1
            : column.scale.centre + column.scale.spread * kbcc::detail::blank_fill(column);
  }
  return rows;
}

/// A fifth of the cells are special.
template <kbcc::real Real>
void write_case(const kbcc::model<Real>& model, const std::string& stem) {
  const kbcc::encoding& columns = model.encoding();
  auto rows = support::any_rows(columns, 400);
  kbcc::random_generator random(1);
  const auto any_of = [&](const std::vector<double>& all) { return all[random.below(all.size())]; };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    double& cell = rows.data()[i];
    if (random.below(5) == 0) cell = any_of(special_values(columns.inputs[i % rows.shape(1)]));
    if (!kbcc::detail::needs_double(model)) cell = static_cast<float>(cell);
  }
  const auto filled = with_fills(columns, rows);
  nlohmann::json expected{{"rows", rows.storage()},
                          {"prediction", model.predict(filled).storage()},
                          {"classes", columns.classes}};
  for (const kbcc::input_column& column : columns.inputs) expected["inputs"].push_back(column.name);
  if (!columns.classes.empty()) expected["probabilities"] = model.probabilities(filled).storage();
  kbcc::detail::write_file(stem + ".expected", expected.dump());
  kbcc::save_onnx(model, stem + ".onnx");
  kbcc::save_c(model, stem + ".c", {.prefix = "net"});
  kbcc::save_dot(model, stem + ".dot");
}

/// With a width of 0, each category is a 0/1 input.
kbcc::input_column categories(std::string name, std::size_t count, std::size_t width) {
  kbcc::random_generator random(count);
  kbcc::input_column column{.name = std::move(name), .vector_width = width};
  for (std::size_t k = 0; k < count; ++k) column.categories.push_back(concat('c', k));
  for (std::size_t i = 0; i < (count + 1) * width; ++i)
    column.vectors.push_back(static_cast<float>(random.normal()));
  return column;
}

kbcc::input_column codes(double first, std::size_t count, std::size_t width) {
  kbcc::input_column column = categories(concat("code from ", first), count, width);
  for (std::size_t k = 0; k < count; ++k) {
    column.codes.push_back(first + static_cast<double>(3 * k + k % 2));
    column.categories[k] = concat(column.codes.back());
  }
  const auto span = static_cast<double>(3 * count);
  column.scale = {first + span / 2, span};
  column.bounds = {first, first + span};
  column.fill = {0.125};
  column.blank_flag = count % 2 == 0;
  return column;
}

/// Every kind of column. Those that need doubles come last.
std::vector<kbcc::input_column> kinds_of_column() {
  kbcc::input_column colour = categories("colour", 5, 0), town = categories("town", 40, 3);
  colour.fill = {0.1, 0.2, 0.3, 0.3, 0.1};
  town.categories.back() = "";
  return {
      {.name = "age",
       .scale = {40.1, 12},
       .fill = {-0.25},
       .bounds = {{5, 80}},
       .blank_flag = true,
       .format = {.missing_numbers = {-9999, -999}}},
      {.name = "ticked", .categories = {"yes", ""}},
      codes(-7, 8, 0),
      town,
      {.name = "depth", .scale = {3, 2}, .bounds = {{1, 4}}, .format = {.missing_numbers = {99}}},
      colour,
      codes(1000, 37, 4),
      codes(5, 1, 0),
      {.name = "when",
       .scale = {1.7e9, 300 * day},
       .bounds = {{1.6e9, 1.8e9}},
       .periods = {day, 7 * day, 365.2425 * day},
       .blank_flag = true,
       .format = {.date = kbcc::date_format{}}},
      codes(4006381333931, 6, 2)};
}

/// Two targets with and without a floor, or three classes.
template <kbcc::real Real>
kbcc::model<Real> model_of(std::vector<kbcc::input_column> inputs, bool classifies) {
  kbcc::encoding columns{.inputs = std::move(inputs),
                         .targets = {{"count", {0.2, 3}, true}, {"change", {0.2, 3}}}};
  kbcc::function<Real> output = kbcc::unit::linear{};
  if (classifies) {
    columns.targets = {{"kind"}};
    columns.classes = {"a", "b", "c"};
    output = kbcc::unit::softmax{};
  }
  return {support::side_by_side(columns.network_inputs(), 4, columns.network_outputs(), output),
          columns};
}

}  // namespace

int main(int argc, char** argv) {
  const std::filesystem::path folder = argv[1];
  for (int i = 2; i < argc; ++i)
    write_case(kbcc::load(argv[i]), folder / std::filesystem::path(argv[i]).stem());
  for (std::uint64_t seed = 0; seed < 40; ++seed)
    write_case(support::any_model<float>(seed), folder / concat("float", seed));
  for (std::uint64_t seed = 40; seed < 60; ++seed)
    write_case(support::any_model<double>(seed), folder / concat("double", seed));

  const std::vector<kbcc::input_column> kinds = kinds_of_column();
  for (std::size_t k = 0; k < kinds.size(); ++k)
    write_case(model_of<float>({kinds[k]}, k % 2 == 1), folder / concat("alone", k));
  write_case(model_of<float>({kinds.begin(), kinds.end() - 2}, false), folder / "together0");
  write_case(model_of<float>(kinds, true), folder / "together1");
  write_case(model_of<double>(kinds, false), folder / "together2");
  write_case(model_of<float>({categories("product", 50'000, 16)}, false), folder / "wide0");
  write_case(model_of<float>({codes(1, 50'000, 2)}, false), folder / "wide1");
}
