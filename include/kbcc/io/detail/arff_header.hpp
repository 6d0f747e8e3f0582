#pragma once

// ARFF's declarations, after "ARFF (stable version)" in Weka's manual.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <kbcc/io/detail/arff_line.hpp>

namespace kbcc::detail {

enum class arff_type { numeric, nominal, string, date };

struct arff_attribute {
  std::string name{};
  arff_type type = arff_type::numeric;
  std::unordered_set<std::string> values{};  // of a nominal attribute
  std::string first_value{};                 // which a sparse row leaves out
  std::string date_pattern{};
};

/// A date in a pattern of Java's SimpleDateFormat, as ISO 8601 spells it. Nothing, unless it fits
/// and the pattern has only the digits of yyyy, MM, dd, HH, mm and ss.
inline std::optional<std::string> as_iso_date(std::string_view text, std::string_view pattern) {
  constexpr std::string_view letters = "yMdHms", before = "--T::";
  std::array<std::string, 6> fields{"", "01", "01", "00", "00", "00"};
  bool literal = false;
  while (!pattern.empty()) {
    const char letter = pattern[0];
    if (letter == '\'' || literal || !is_letter(letter)) {
      if (letter != '\'' && !text.starts_with(letter)) return {};
      literal ^= letter == '\'';
      text.remove_prefix(letter == '\'' ? 0 : 1);
      pattern.remove_prefix(1);
      continue;
    }
    const std::size_t field = letters.find(letter), width = field == 0 ? 4 : 2;
    const std::size_t run = std::min(pattern.find_first_not_of(letter), pattern.size());
    const std::size_t digits = std::min({text.find_first_not_of("0123456789"), text.size(), width});
    if (field == std::string_view::npos || run > width || digits < (field == 0 ? width : 1))
      return {};
    fields[field] = std::string(width - digits, '0').append(text.substr(0, digits));
    text.remove_prefix(digits);
    pattern.remove_prefix(run);
  }
  if (!text.empty() || fields[0].empty()) return {};
  for (std::size_t k = 1; k < fields.size(); ++k) fields[0] += before[k - 1] + fields[k];
  return fields[0];
}

/// What follows "@attribute".
inline arff_attribute read_attribute(arff_line& line) {
  arff_attribute result{.name = std::string(trim(line.word("an attribute's name")))};
  if (result.name.empty()) line.refuse("an attribute needs a name");
  if (line.take('{')) {
    result.type = arff_type::nominal;
    for (; !line.take('}'); line.take(',')) {
      const std::string value(trim(line.word("a nominal value or '}'")));
      if (result.values.empty()) result.first_value = value;
      result.values.insert(value);
    }
    line.require_end();
    return result;
  }
  const std::string type = fold_case(line.word("an attribute's type"));
  if (type == "string") {
    result.type = arff_type::string;
  } else if (type == "date") {
    result.type = arff_type::date;
    result.date_pattern = line.at_end() ? "yyyy-MM-dd'T'HH:mm:ss" : line.word("a date's format");
  } else if (!is_among(type, {"numeric", "real", "integer"})) {
    line.refuse("the attribute ", in_quotes(result.name), " has the type ", in_quotes(type),
                "; kbcc reads numeric, nominal, string and date attributes");
  }
  return result;  // Weka too passes over a range such as [0, 1] after the type
}

/// Reads down to "@data".
inline std::vector<arff_attribute> read_arff_header(line_reader& lines, std::string_view file) {
  std::vector<arff_attribute> attributes;
  for (std::string_view text; lines.next(text);) {
    arff_line line(text, file, lines.number());
    if (line.at_end()) continue;
    const std::string keyword = fold_case(line.word("a declaration"));
    if (keyword == "@attribute") {
      attributes.push_back(read_attribute(line));
      check_size(file, 0, attributes.size());
    } else if (keyword == "@data" && !attributes.empty()) {
      line.require_end();
      return attributes;
    } else if (keyword != "@relation") {
      line.refuse("expected @attribute", attributes.empty() ? "" : " or @data", " in ARFF, got ",
                  in_quotes(keyword));
    }
  }
  fail(file, " has no @data line, which ARFF needs");
}

/// Whether the first line that is no comment declares a relation.
inline bool is_arff(text_window& window) {
  constexpr std::string_view keyword = "@relation";
  line_reader lines(window);
  for (std::string_view line; lines.peek(line);) {
    line = trim(line);
    if (line.empty() || line[0] == '%') continue;
    return fold_case(line.substr(0, keyword.size())) == keyword &&
           (line.size() == keyword.size() || is_blank(line[keyword.size()]));
  }
  return false;
}

}  // namespace kbcc::detail
