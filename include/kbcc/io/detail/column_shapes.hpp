#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <kbcc/data/detail/date_value.hpp>
#include <kbcc/io/detail/separator.hpp>

namespace kbcc::detail {

/// A figure is no plain number, but starts like one: a date, "19%", "$5" or the slip "1O".
enum class cell_shape { missing, number, figure, word };

inline cell_shape shape_of(std::string_view cell) {
  if (is_missing_mark(cell) || is_missing_among_numbers(cell)) return cell_shape::missing;
  if (read_typed_number(cell)) return cell_shape::number;
  const std::size_t symbol = character_length(cell);
  const bool after_symbol = symbol < cell.size() && !is_letter(cell[0]) && is_digit(cell[symbol]);
  return is_digit(cell[0]) || after_symbol ? cell_shape::figure : cell_shape::word;
}

/// A line's cells, set against the columns below it.
struct line_evidence {
  std::vector<double> numbers{};  // in columns of numbers
  std::size_t unlike = 0;         // those that are whole above fractions, or far from the others
  std::size_t names = 0;          // words above numbers or figures
  std::size_t figures = 0;        // above numbers
  std::size_t missing = 0;
  std::size_t labels = 0;    // the other cells, which are like those below
  std::size_t repeated = 0;  // texts that recur in their column
  std::size_t novel = 0;     // labels that do not, though the column's other texts do
};

/// A line that starts with an unquoted # is a comment, unless it could be a row: "#12" or
/// "# 2 pencil" with the table's width.
struct comment_rule {
  std::vector<bool> numeric{};     // for each column, whether it holds numbers or figures
  bool starts_with_value = false;  // the first holds numbers or dates, which no # begins

  /// Among the rows, one word in place of a number may be a slip, and must not lose its row.
  [[nodiscard]] bool among_rows(const record& line, bool fits) const {
    return holds(line, fits, 2);
  }
  [[nodiscard]] bool above_rows(const record& line, bool fits) const {
    return holds(line, fits, 1);
  }

 private:
  [[nodiscard]] bool holds(const record& line, bool fits, std::size_t fewest_words) const {
    if (!line.starts_with_hash()) return false;
    if (!fits) return true;
    if (line.cells[0] != "#" && !line.cells[0].starts_with("# ")) return false;
    if (starts_with_value) return true;
    std::size_t words = 0;
    for (std::size_t c = 0; c < numeric.size(); ++c) {
      if (!numeric[c]) continue;
      const cell_shape shape = shape_of(line.cells[c]);
      if (shape == cell_shape::number) return false;
      words += shape == cell_shape::word ? 1U : 0U;
    }
    return words >= fewest_words;
  }
};

/// What each column holds, judged by the lower half of a sample, which is taken to be data.
class column_shapes {
 public:
  explicit column_shapes(const text_sample& sample) : sample_(sample), columns_(sample.needed) {
    std::vector<const record*> fitting;
    for (const record& line : sample.records)
      if (sample.fits(line)) fitting.push_back(&line);
    for (std::size_t i = fitting.size() / 2; i < fitting.size(); ++i)
      for (std::size_t c = 0; c < columns_.size(); ++c) columns_[c].add(fitting[i]->cells[c]);
  }

  [[nodiscard]] comment_rule comments() const {
    comment_rule rule{.starts_with_value = !columns_.empty() && columns_[0].holds_values()};
    for (const summary& each : columns_) rule.numeric.push_back(each.shape() != cell_shape::word);
    return rule;
  }

  /// Nothing, for a line of another width.
  [[nodiscard]] line_evidence compare(std::size_t i) const {
    using enum cell_shape;
    line_evidence result;
    for (std::size_t c = 0; c < columns_.size() && sample_.fits(sample_.records[i]); ++c) {
      const std::string_view cell = sample_.records[i].cells[c];
      const summary& below = columns_[c];
      const cell_shape shape = shape_of(cell), usual = below.shape();
      if (shape == missing) {
        result.missing += c > 0 || !cell.empty() ? 1U : 0U;  // row names have no name
      } else if (shape == number && usual == number) {
        result.numbers.push_back(read_typed_number(cell)->value);
        result.unlike += below.is_unlike(result.numbers.back()) ? 1U : 0U;
      } else if (recurs(i, c)) {
        ++result.repeated;
      } else if (shape > usual) {
        ++(shape == word ? result.names : result.figures);
      } else {
        ++result.labels;
        result.novel += below.repeats_itself() ? 1U : 0U;
      }
    }
    return result;
  }

 private:
  struct summary {
    std::size_t numbers = 0, figures = 0, words = 0;
    double largest = 0;
    bool whole = true;
    std::unordered_set<std::string_view> texts;

    void add(std::string_view cell) {
      const cell_shape shape = shape_of(cell);
      if (shape == cell_shape::number) {
        const double value = read_typed_number(cell)->value;
        ++numbers;
        largest = std::max(largest, std::abs(value));
        whole = whole && is_whole(value);
      } else if (shape != cell_shape::missing) {
        ++(shape == cell_shape::figure ? figures : words);
        texts.insert(cell);
      }
    }
    [[nodiscard]] cell_shape shape() const {
      if (numbers > 0 && numbers >= figures + words) return cell_shape::number;
      return numbers + figures > words ? cell_shape::figure : cell_shape::word;
    }
    [[nodiscard]] bool holds_values() const {
      const auto is_date = [](std::string_view text) {
        return read_date(text, date_order::day_first) || read_date(text, date_order::month_first);
      };
      return shape() == cell_shape::number ||
             (shape() == cell_shape::figure && std::ranges::any_of(texts, is_date));
    }
    [[nodiscard]] bool is_unlike(double value) const {
      constexpr double far = 10;
      return is_whole(value) && (!whole || std::abs(value) > far * (largest + 1));
    }
    [[nodiscard]] bool repeats_itself() const {
      constexpr std::size_t usual_repeats = 4;
      return texts.size() * usual_repeats <= figures + words;
    }
  };

  /// A copy of the whole line does not count: joined files repeat their header.
  [[nodiscard]] bool recurs(std::size_t i, std::size_t c) const {
    const std::vector<record>& lines = sample_.records;
    for (std::size_t below = i + 1; below < lines.size(); ++below)
      if (sample_.fits(lines[below]) && lines[below].cells[c] == lines[i].cells[c] &&
          lines[below].cells != lines[i].cells)
        return true;
    return false;
  }

  const text_sample& sample_;
  std::vector<summary> columns_;
};

}  // namespace kbcc::detail
