#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace papers {

/// A number with so many decimals or, without them, in the shortest form that reads back exactly.
inline std::string text(double value, int decimals = -1) {
  if (std::isnan(value)) return "nan";
  std::array<char, 400> digits{};
  char* const end = digits.data() + digits.size();
  return {digits.data(),
          decimals < 0
              ? std::to_chars(digits.data(), end, value).ptr
              : std::to_chars(digits.data(), end, value, std::chars_format::fixed, decimals).ptr};
}

inline double number(std::size_t count) { return static_cast<double>(count); }

inline std::string join(const std::vector<std::string>& parts, const std::string& between) {
  std::string joined;
  for (const std::string& part : parts) joined += (&part == parts.data() ? "" : between) + part;
  return joined;
}

/// What was measured of one network.
struct run {
  std::string group;
  std::uint64_t seed;
  std::map<std::string, double> measures;
};

/// One experiment's raw numbers, which become NAME.csv.
struct runs {
  std::string name;
  std::vector<run> rows{};

  void add(const std::vector<run>& more) { rows.insert(rows.end(), more.begin(), more.end()); }

  /// A group's values of a measure; with `only`, from the runs in which that measure is not 0.
  [[nodiscard]] std::vector<double> of(const std::string& group, const std::string& measure,
                                       const std::string& only = "") const {
    std::vector<double> values;
    for (const run& row : rows)
      if (row.group == group && (only.empty() || row.measures.at(only) != 0))
        values.push_back(row.measures.at(measure));
    return values;
  }

  [[nodiscard]] double total(const std::string& measure) const {
    double sum = 0;
    for (const run& row : rows) sum += row.measures.at(measure);
    return sum;
  }

  [[nodiscard]] std::string csv() const {
    std::string lines = "group,seed";
    for (const auto& measure : rows.at(0).measures) lines += ',' + measure.first;
    for (const run& row : rows) {
      lines += '\n' + row.group + ',' + std::to_string(row.seed);
      for (const auto& measure : row.measures) lines += ',' + text(measure.second);
    }
    return lines + '\n';
  }
};

}  // namespace papers
