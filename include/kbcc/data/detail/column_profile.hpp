#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/notes.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/data/table.hpp>

namespace kbcc::detail {

/// One distinct value of a column.
struct level {
  std::string label{};
  std::size_t count = 0;
  std::size_t first_row = 0;
};

/// NA among two-letter codes, such as EU and AS, is one of them.
inline bool has_na_code(const column& cells) {
  std::size_t codes = 0;
  bool has_na = false;
  for (const column::word& word : cells.words) {
    has_na |= word.text == "NA";
    if (word.kind == cell_kind::missing) continue;
    if (word.text.size() != 2 || !is_upper(word.text[0]) || !is_upper(word.text[1]) ||
        word.text == "NO" || word.text == "OK")
      return false;
    ++codes;
  }
  return has_na && codes >= 2;
}

/// What one column holds in the training rows.
struct column_profile {
  std::vector<double> numbers;  // in the order of the rows
  std::vector<level> texts;     // in the order in which they first appear
  std::size_t text_cells = 0;
  std::size_t missing = 0;
  bool whole = true;

  column_profile(const column& cells, const index_list& rows) {
    const bool na_is_text = has_na_code(cells);
    index_list level_of(cells.words.size() + 1);
    numbers.reserve(rows.size());
    for (const std::size_t row : rows) {
      const cell_kind kind = cells.kind(row);
      if (kind == cell_kind::number) {
        numbers.push_back(cells.numbers[row]);
        whole = whole && is_whole(numbers.back());
      } else if (kind == cell_kind::text || (na_is_text && cells.text(row) == "NA")) {
        std::size_t& index = level_of[cells.code(row)];
        if (index == 0) {
          texts.push_back({.label = cells.text(row), .first_row = row});
          index = texts.size();
        }
        ++texts[index - 1].count;
        ++text_cells;
      } else {
        ++missing;
      }
    }
  }

  [[nodiscard]] std::size_t filled() const { return numbers.size() + text_cells; }

  /// Whether at least four filled cells in five are texts that pass `test`.
  [[nodiscard]] bool mostly(bool (*test)(std::string_view), std::size_t head_start = 0) const {
    std::size_t count = head_start;
    for (const level& text : texts) count += test(text.label) ? text.count : 0;
    return count * 5 >= filled() * 4;
  }
};

/// The distinct numbers in rising order. Stops once there are more than `limit`.
inline std::vector<level> number_levels(const column& cells, const index_list& rows,
                                        std::size_t limit) {
  std::map<double, level> found;
  for (const std::size_t row : rows) {
    if (cells.kind(row) != cell_kind::number) continue;
    level& entry = found[cells.numbers[row]];
    if (entry.count++ == 0) entry = {.label = cells.text(row), .count = 1, .first_row = row};
    if (found.size() > limit) break;
  }
  std::vector<level> levels;
  levels.reserve(found.size());
  for (const auto& entry : found) levels.push_back(entry.second);
  return levels;
}

/// All distinct values: the numbers in rising order, then the texts in the order of their bytes.
[[gnu::cold]] inline std::vector<level> sorted_levels(std::vector<level> numbers,
                                                      const std::vector<level>& texts) {
  std::map<std::string_view, const level*> sorted;
  for (const level& text : texts) sorted.emplace(text.label, &text);
  for (const auto& entry : sorted) numbers.push_back(*entry.second);
  return numbers;
}

/// Mean and standard deviation. Values are shifted by the first and brought near 1, so that
/// neither 1e300, 1e-300 nor a timestamp overflows or cancels. A constant encodes as exactly 0.
inline scaling standard_scaling(const std::vector<double>& values) {
  const double first = values.front(), count = static_cast<double>(values.size());
  double half_range = 0, mean = 0, squares = 0;
  for (const double value : values)
    half_range = std::max(half_range, std::abs(value / 2 - first / 2));
  if (half_range < 1e-305) return {first, std::max(1.0, std::abs(first))};
  const auto reduced = [&](double value) { return (value / 2 - first / 2) / half_range; };
  for (const double value : values) mean += reduced(value);
  mean /= count;
  for (const double value : values) squares += (reduced(value) - mean) * (reduced(value) - mean);
  return {2 * (first / 2 + mean * half_range), 2 * std::sqrt(squares / count) * half_range};
}

}  // namespace kbcc::detail
