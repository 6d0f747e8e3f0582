#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <kbcc/io/detail/separator.hpp>

namespace kbcc::detail {

/// Where a table starts, below any title.
struct table_top {
  std::optional<record> header{};
  std::size_t first_line = 1;          // of the data
  std::vector<std::size_t> skipped{};  // lines of titles, comments and units
  bool guessed = false;                // the header's names are numbers
};

/// Tells titles, header and data apart by comparing the first lines with the columns below them.
class top_finder {
 public:
  top_finder(const text_sample& sample, char separator)
      : sample_(sample), lines_(sample.records), spaced_(separator == ' '), kinds_(sample.needed) {
    std::vector<const record*> fitting;
    for (const record& line : lines_)
      if (sample.fits(line)) fitting.push_back(&line);
    // The lower half is taken to be data.
    for (std::size_t i = fitting.size() / 2; i < fitting.size(); ++i)
      for (std::size_t c = 0; c < kinds_.size(); ++c) kinds_[c].add(fitting[i]->cells[c]);
  }

  [[nodiscard]] table_top find() const {
    std::size_t first = 0;
    while (first < lines_.size() && !is_full(first)) ++first;
    while (first + 1 < lines_.size() && is_above_header(first)) ++first;
    table_top top;
    std::size_t header = lines_.size();
    if (first < lines_.size() && is_header(first)) {
      header = first++;
    } else {
      while (first > 0 && is_data(first - 1)) --first;
      if (first > 0) top.header = unusual_header(first - 1);
      if (top.header) header = first - 1;
    }
    if (header < lines_.size()) {
      if (!top.header) top.header = lines_[header];
      top.guessed = !compare(header).numbers.empty() && compare(header).texts == 0;
      if (first + 1 < lines_.size() && is_units(first)) ++first;
    }
    for (std::size_t i = 0; i < first; ++i)
      if (i != header && !lines_[i].cells[0].starts_with("sep="))
        top.skipped.push_back(lines_[i].line);
    if (first > 0) top.first_line = lines_[first - 1].line + 1;
    return top;
  }

 private:
  struct column_kind {
    std::size_t numbers = 0, texts = 0;
    double low = 0, high = 0;
    bool whole = true;
    std::unordered_set<std::string_view> words;

    void add(std::string_view cell) {
      const auto number = read_typed_number(cell);
      if (!number) {
        if (is_missing_mark(cell)) return;
        words.insert(cell);
        ++texts;
        return;
      }
      low = numbers == 0 ? number->value : std::min(low, number->value);
      high = numbers++ == 0 ? number->value : std::max(high, number->value);
      whole = whole && is_whole(number->value);
    }
    [[nodiscard]] bool is_numeric() const { return numbers > 0 && numbers >= texts; }
  };

  /// A line set against the columns.
  struct comparison {
    std::vector<double> numbers{};  // in numeric columns, as are the next five
    std::size_t texts = 0, marks = 0, blanks = 0;
    std::size_t unlike = 0;   // numbers that are whole above fractions, or far from the others
    std::size_t damaged = 0;  // texts that start like a number
    std::size_t labels = 0, repeated = 0;  // cells of text columns; those that recur below
    std::size_t novel = 0;                 // those that do not, though the column's other texts do
  };

  [[nodiscard]] comparison compare(std::size_t i) const {
    comparison result;
    for (std::size_t c = 0; c < kinds_.size() && sample_.fits(lines_[i]); ++c) {
      const std::string_view cell = lines_[i].cells[c];
      const column_kind& kind = kinds_[c];
      const auto number = read_typed_number(cell);
      if (cell.empty()) {
        result.blanks += c > 0 && kind.is_numeric() ? 1U : 0U;
      } else if (is_missing_mark(cell)) {
        ++result.marks;
      } else if (!kind.is_numeric()) {
        ++result.labels;
        if (recurs(i, c))
          ++result.repeated;
        else if (kind.words.size() * 4 <= kind.texts)
          ++result.novel;
      } else if (number) {
        const double value = number->value, size = std::max(-kind.low, kind.high);
        result.numbers.push_back(value);
        if (is_whole(value) && (!kind.whole || std::abs(value) > 10 * size + 10)) ++result.unlike;
      } else {
        ++result.texts;
        result.damaged +=
            is_digit(cell[0]) || is_digit(cell[cell.size() > 1 && !is_letter(cell[0])]) ? 1U : 0U;
      }
    }
    return result;
  }

  [[nodiscard]] bool recurs(std::size_t i, std::size_t c) const {
    for (std::size_t below = i + 1; below < lines_.size(); ++below)
      if (sample_.fits(lines_[below]) && lines_[below].cells[c] == lines_[i].cells[c] &&
          lines_[below].cells != lines_[i].cells)
        return true;
    return false;
  }

  /// Years, wavelengths or 0, 1, 2: in even steps, or many and in order.
  static bool is_series(const std::vector<double>& values) {
    bool even = values.size() >= 2, ordered = values.size() >= 8;
    for (std::size_t k = 1; k < values.size(); ++k) {
      const double step = values[k] - values[k - 1], first = values[1] - values[0];
      even = even && step == first && step > 0;
      ordered = ordered && step * first > 0;
    }
    return even || ordered;
  }

  [[nodiscard]] bool is_header(std::size_t i) const {
    const comparison line = compare(i);
    const std::size_t numbers = line.numbers.size();
    if (numbers == 0 && line.texts > line.damaged) return line.repeated == 0 || line.texts > 1;
    if (numbers == 0 && line.texts > 0) return line.texts > 1;
    if (numbers == 0)
      return line.labels > 0 && line.marks + line.blanks == 0 && line.repeated <= line.novel;
    if (line.repeated > 0 || line.marks > 0 || i + 1 == lines_.size()) return false;
    if (line.texts - line.damaged > numbers) return true;
    // Names that are numbers: they must differ from the data in more than one way.
    const bool series = is_series(line.numbers) && !is_series(compare(i + 1).numbers);
    const bool unlike = line.unlike * 4 >= numbers * 3;
    const bool from_zero =
        line.numbers[0] == 0 && line.numbers.back() + 1 == static_cast<double>(numbers);
    const bool years = line.numbers[0] >= 1900 && line.numbers.back() <= 2100 && unlike;
    if (line.texts > line.damaged)
      return (series && (unlike || from_zero || numbers >= 4)) || (years && numbers == 1);
    if (line.labels > 0 && years && is_series(line.numbers)) return true;
    if (line.labels > 0 && series && numbers >= (unlike ? 3 : 6)) return true;
    return series && ((from_zero && numbers >= 6) || (unlike && numbers >= (from_zero ? 3 : 5)));
  }

  [[nodiscard]] std::size_t distinct_cells(std::size_t i) const {
    std::unordered_set<std::string_view> cells(lines_[i].cells.begin(), lines_[i].cells.end());
    cells.erase("");
    return cells.size();
  }
  [[nodiscard]] std::size_t filled_cells(std::size_t i) const {
    const auto& cells = lines_[i].cells;
    return cells.size() - static_cast<std::size_t>(std::count(cells.begin(), cells.end(), ""));
  }
  [[nodiscard]] bool is_remark(std::size_t i) const {
    const std::string_view first = lines_[i].cells[0];
    return first.starts_with("# ") || first.starts_with("sep=") || first.ends_with(':') ||
           (spaced_ && first == "#");
  }
  [[nodiscard]] bool is_full(std::size_t i) const {
    return sample_.fits(lines_[i]) && filled_cells(i) * 2 > sample_.needed && !is_remark(i);
  }

  /// A title or a row of group names that happens to be as wide as the table.
  [[nodiscard]] bool is_above_header(std::size_t i) const {
    const comparison line = compare(i), next = compare(i + 1);
    if (line.texts == 0 || next.texts == 0 || !next.numbers.empty() || !is_header(i + 1))
      return false;
    return !line.numbers.empty() || distinct_cells(i + 1) + (spaced_ ? 1 : 0) > distinct_cells(i);
  }

  /// Of a line above the first full one. A short or long row of numbers is data, and an error
  /// later.
  [[nodiscard]] bool is_data(std::size_t i) const {
    if (is_remark(i)) return false;
    if (sample_.fits(lines_[i]))
      return compare(i).texts == 0 && (!lines_[i].cells[0].empty() || !is_header(i));
    std::size_t numbers = 0;
    for (const std::string_view cell : lines_[i].cells)
      numbers += read_typed_number(cell) ? 1U : 0U;
    return numbers >= 2 && numbers * 2 > filled_cells(i);
  }

  /// A header as a comment (NumPy), with few names, or without one for the row names (R). One of
  /// another width is returned too, to be refused rather than lost.
  [[nodiscard]] std::optional<record> unusual_header(std::size_t i) const {
    record line = lines_[i];
    auto& cells = line.cells;
    if (line.is_comment()) {
      cells[0] = trim(cells[0].substr(1));
      if (spaced_ && cells[0].empty()) cells.erase(cells.begin());
      if (cells.size() < 2 || !sample_.fits(line)) return {};
      return line;
    }
    if (is_remark(i) || (filled_cells(i) < 2 && !cells[0].empty())) return {};
    if (cells.size() + 1 == sample_.needed && i + 2 < lines_.size() &&
        lines_[i + 1].cells[0] == "1" && lines_[i + 2].cells[0] == "2")
      cells.insert(cells.begin(), "");
    if (sample_.fits(line) || (!spaced_ && filled_cells(i) * 2 > sample_.needed)) return line;
    return {};
  }

  /// "mm", "kg" or "(s)" over the columns of numbers, and no label over the others.
  [[nodiscard]] bool is_units(std::size_t i) const {
    const comparison line = compare(i);
    if (line.texts == 0 || !line.numbers.empty() || line.damaged + line.marks > 0) return false;
    for (std::size_t c = 0; c < kinds_.size(); ++c) {
      const std::string_view cell = lines_[i].cells[c];
      if (cell.size() > 12 || (!kinds_[c].is_numeric() && !cell.empty() && cell != "-"))
        return false;
    }
    return true;
  }

  const text_sample& sample_;
  const std::vector<record>& lines_;
  bool spaced_;
  std::vector<column_kind> kinds_;
};

}  // namespace kbcc::detail
