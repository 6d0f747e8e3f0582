#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/encoding.hpp>
#include <kbcc/io/detail/json_field.hpp>

// An encoding in the model file. A key that would hold its default is left out.
namespace kbcc::detail {

/// In the order of their enumerators.
inline constexpr std::array<std::string_view, 3> date_order_names{"day_first", "month_first",
                                                                  "year_first"};
inline constexpr std::array<std::string_view, 5> date_number_names{
    "none", "compact", "spreadsheet_day", "seconds", "milliseconds"};

inline json write_interval(const interval& span) {
  return {{"low", span.low}, {"high", span.high}};
}

inline interval read_interval(const json_field& from) {
  return {from["low"].number(), from["high"].number()};
}

inline std::size_t read_choice(const json_field& from, std::span<const std::string_view> names) {
  for (std::size_t i = 0; i < names.size(); ++i)
    if (names[i] == from.text()) return i;
  from.refuse("expected a word such as \"", names[1], "\"");
}

inline char read_mark(const json_field& from) {
  if (from.text().size() != 1) from.refuse("expected one character");
  return from.text()[0];
}

/// What inputs and targets have in common.
inline json write_column(const std::string& name, const scaling& scale, const cell_format& format) {
  json written{{"name", name}, {"centre", scale.centre}, {"spread", scale.spread}};
  if (format.decimal != 0) written["decimal"] = std::string(1, format.decimal);
  if (!format.unit.empty()) written["unit"] = format.unit;
  if (!format.missing.empty()) written["missing"] = format.missing;
  if (!format.missing_numbers.empty()) written["missing_numbers"] = format.missing_numbers;
  if (const auto& date = format.date) {
    written["date"]["numbers"] = date_number_names[static_cast<std::size_t>(date->numbers)];
    if (date->order)
      written["date"]["order"] = date_order_names[static_cast<std::size_t>(*date->order)];
  }
  return written;
}

inline scaling read_scale(const json_field& from) {
  return {from["centre"].number(), from["spread"].number()};
}

inline cell_format read_format(const json_field& from) {
  cell_format format;
  if (from.has("decimal")) format.decimal = read_mark(from["decimal"]);
  if (format.decimal != 0 && format.decimal != '.' && format.decimal != ',')
    from["decimal"].refuse("expected a point or a comma");
  if (from.has("unit")) format.unit = from["unit"].text();
  if (from.has("missing")) format.missing = from["missing"].texts();
  if (from.has("missing_numbers")) format.missing_numbers = from["missing_numbers"].numbers();
  if (!from.has("date")) return format;
  const json_field date = from["date"];
  format.date = {.numbers =
                     static_cast<date_number>(read_choice(date["numbers"], date_number_names))};
  if (date.has("order"))
    format.date->order = static_cast<date_order>(read_choice(date["order"], date_order_names));
  return format;
}

inline json write_input(const input_column& input) {
  json written = write_column(input.name, input.scale, input.format);
  written["fill"] = input.fill;
  if (!input.categories.empty()) written["categories"] = input.categories;
  if (input.letter > 0) written["letter"] = input.letter;
  if (input.bounds) written["bounds"] = write_interval(*input.bounds);
  if (input.range) written["range"] = write_interval(*input.range);
  if (input.two_valued) written["two_valued"] = true;
  if (input.blank_flag) written["blank_flag"] = true;
  if (!input.periods.empty()) written["periods"] = input.periods;
  if (!input.codes.empty()) written["codes"] = input.codes;
  if (input.vector_width > 0) written["vector_width"] = input.vector_width;
  if (!input.vectors.empty()) written["vectors"] = input.vectors;
  return written;
}

inline input_column read_input(const json_field& from) {
  input_column input{.name = from["name"].text(),
                     .scale = read_scale(from),
                     .fill = from["fill"].numbers(),
                     .format = read_format(from)};
  if (from.has("categories")) input.categories = from["categories"].texts();
  if (from.has("letter")) input.letter = from["letter"].count();
  if (from.has("bounds")) input.bounds = read_interval(from["bounds"]);
  if (from.has("range")) input.range = read_interval(from["range"]);
  if (from.has("two_valued")) input.two_valued = from["two_valued"].flag();
  if (from.has("blank_flag")) input.blank_flag = from["blank_flag"].flag();
  if (from.has("periods")) input.periods = from["periods"].numbers();
  if (from.has("codes")) input.codes = from["codes"].numbers();
  if (from.has("vector_width")) input.vector_width = from["vector_width"].count();
  if (from.has("vectors")) input.vectors = from["vectors"].numbers<float>();
  const std::size_t wanted = input.kind() == column_kind::category ? input.categories.size() : 1;
  if (!input.fill.empty() && from["fill"].numbers<float>().size() != wanted)
    from["fill"].refuse("expected ", wanted, " values, got ", input.fill.size());
  return input;
}

inline json write_encoding(const encoding& how) {
  json written{{"inputs", json::array()},
               {"targets", json::array()},
               {"classes", how.classes},
               {"columns", how.columns},
               {"has_header", how.has_header}};
  if (how.separator != 0) written["separator"] = std::string(1, how.separator);
  if (how.one_of_n) written["one_of_n"] = write_interval(*how.one_of_n);
  for (const input_column& each : how.inputs) written["inputs"].push_back(write_input(each));
  for (const target_column& each : how.targets) {
    json& target =
        written["targets"].emplace_back(write_column(each.name, each.scale, each.format));
    if (each.never_negative) target["never_negative"] = true;
  }
  return written;
}

/// This is also the whole migration from format version 1: version 2 only adds keys, and the
/// absence of each means what version 1 did.
inline encoding read_encoding(const json_field& from) {
  encoding how{.classes = from["classes"].texts(),
               .columns = from["columns"].texts(),
               .has_header = from["has_header"].flag()};
  if (from.has("separator")) how.separator = read_mark(from["separator"]);
  if (from.has("one_of_n")) how.one_of_n = read_interval(from["one_of_n"]);
  for (const json_field& each : from["inputs"].items()) how.inputs.push_back(read_input(each));
  for (const json_field& each : from["targets"].items())
    how.targets.push_back({each["name"].text(), read_scale(each),
                           each.has("never_negative") && each["never_negative"].flag(),
                           read_format(each)});
  return how;
}

}  // namespace kbcc::detail
