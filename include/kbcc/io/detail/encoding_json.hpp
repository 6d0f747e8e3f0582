#pragma once

#include <kbcc/data/encoding.hpp>
#include <kbcc/io/detail/json_field.hpp>

namespace kbcc::detail {

inline json write_encoding(const encoding& how) {
  const auto column = [](const std::string& name, const scaling& scale) {
    return json{{"name", name}, {"centre", scale.centre}, {"spread", scale.spread}};
  };
  json inputs = json::array();
  for (const input_column& each : how.inputs) {
    json& written = inputs.emplace_back(column(each.name, each.scale));
    written["fill"] = each.fill;
    if (!each.categories.empty()) written["categories"] = each.categories;
    if (each.letter > 0) written["letter"] = each.letter;
    if (each.bounds) written["bounds"] = {{"low", each.bounds->low}, {"high", each.bounds->high}};
  }
  json targets = json::array();
  for (const target_column& each : how.targets) targets.push_back(column(each.name, each.scale));
  return {{"inputs", inputs},
          {"targets", targets},
          {"classes", how.classes},
          {"columns", how.columns},
          {"has_header", how.has_header}};
}

inline encoding read_encoding(const json_field& from) {
  const auto scale = [](const json_field& column) {
    return scaling{column["centre"].number(), column["spread"].number()};
  };
  encoding how{.classes = from["classes"].texts(),
               .columns = from["columns"].texts(),
               .has_header = from["has_header"].flag()};
  for (const json_field& each : from["inputs"].items()) {
    input_column& column = how.inputs.emplace_back(input_column{
        .name = each["name"].text(), .scale = scale(each), .fill = each["fill"].numbers()});
    if (each.has("categories")) column.categories = each["categories"].texts();
    if (!column.fill.empty() && each["fill"].numbers<float>().size() != column.width())
      each["fill"].refuse("expected ", column.width(), " values, got ", column.fill.size());
    if (each.has("letter")) column.letter = each["letter"].count();
    if (each.has("bounds"))
      column.bounds = {each["bounds"]["low"].number(), each["bounds"]["high"].number()};
  }
  for (const json_field& each : from["targets"].items())
    how.targets.push_back({each["name"].text(), scale(each)});
  return how;
}

}  // namespace kbcc::detail
