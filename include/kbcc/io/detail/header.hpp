#pragma once

// Tells titles, header, units and data apart.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include <kbcc/io/detail/header_rules.hpp>
#include <kbcc/io/detail/known_columns.hpp>

namespace kbcc::detail {

/// Where a table starts, below any title.
struct table_top {
  std::optional<record> header{};
  std::size_t first_line = 1;  // of the data
  std::vector<note> notes{};
};

class top_finder {
 public:
  /// `known` may be null.
  top_finder(const text_sample& sample, const column_shapes& shapes, const known_columns* known)
      : sample_(sample),
        lines_(sample.records),
        shapes_(shapes),
        comments_(shapes.comments()),
        known_(known),
        known_width_(known ? known->width_of(sample) : std::nullopt) {}

  /// `given` is the user's word on whether there is a header.
  [[nodiscard]] table_top find(std::optional<bool> given) const {
    std::size_t first = 0;
    while (first < lines_.size() && !is_full(first)) ++first;
    if (given == false) return without_header(first_of_data(first));
    while (first + 1 < lines_.size() && is_above_header(first)) ++first;
    if (auto top = named_by_model(first)) return *top;

    if (first > 0 && lacks_row_name(sample_, shapes_, first - 1))
      return with_header(first - 1, lines_[first - 1]);
    if (first < lines_.size() && is_header(first)) return noted_header(first, given.has_value());
    first = first_of_data(first);
    if (first > 0)
      if (const auto names = unusual_header(first - 1)) return with_header(first - 1, *names);
    return given && first < lines_.size() ? with_header(first, lines_[first])
                                          : without_header(first);
  }

  /// The first line that names all of the model's inputs, down to the first row with numbers.
  [[nodiscard]] std::optional<table_top> named_by_model(std::size_t first_full = 0) const {
    for (std::size_t i = 0; known_ && i < lines_.size(); ++i) {
      const record bare = without_hash(lines_[i], sample_.separator);
      const bool comment = comments_.above_rows(lines_[i], sample_.fits(lines_[i]));
      if (comment && sample_.fits(bare) && known_->are_named_by(bare)) return with_header(i, bare);
      if ((sample_.fits(lines_[i]) || lacks_row_name(sample_, shapes_, i)) &&
          known_->are_named_by(lines_[i]))
        return with_header(i, lines_[i]);
      if (i >= first_full && is_full(i) && !shapes_.compare(i).numbers.empty()) break;
    }
    return {};
  }

 private:
  [[nodiscard]] table_top without_header(std::size_t first, std::size_t header = not_found) const {
    table_top top;
    for (std::size_t i = 0; i < first; ++i)
      if (i != header && !lines_[i].cells[0].starts_with("sep="))
        count_line(top.notes, note_kind::skipped_top, lines_[i].line);
    if (first > 0) top.first_line = lines_[first - 1].line + 1;
    return top;
  }

  [[nodiscard]] table_top with_header(std::size_t i, record names) const {
    table_top top = without_header(is_part_of_header(i + 1) ? i + 2 : i + 1, i);
    if (!sample_.fits(names) && lacks_row_name(sample_, shapes_, i))
      names.cells.insert(names.cells.begin(), "");
    top.header = std::move(names);
    return top;
  }

  /// Only words above numbers leave no doubt that the line is not a row.
  [[nodiscard]] table_top noted_header(std::size_t i, bool given) const {
    table_top top = with_header(i, lines_[i]);
    const line_evidence line = shapes_.compare(i);
    if (!given && (known_ || line.names == 0 || !line.numbers.empty() || line.missing > 0))
      count_line(top.notes, note_kind::guessed_header, lines_[i].line);
    return top;
  }

  [[nodiscard]] bool is_header(std::size_t i) const {
    return known_width_ ? known_->is_header(lines_[i], *known_width_)
                        : looks_like_header(sample_, shapes_, i);
  }

  [[nodiscard]] std::size_t distinct_cells(std::size_t i) const {
    std::unordered_set<std::string_view> cells(lines_[i].cells.begin(), lines_[i].cells.end());
    return cells.size() - cells.count("");
  }
  [[nodiscard]] std::size_t filled_cells(std::size_t i) const {
    const auto& cells = lines_[i].cells;
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
  }
  [[nodiscard]] bool is_remark(std::size_t i) const {
    const record& line = lines_[i];
    const bool named_hash = line.cells[0] == "#" && sample_.separator != ' ';
    return line.cells[0].starts_with("sep=") ||
           (!named_hash && comments_.above_rows(line, sample_.fits(line)));
  }
  [[nodiscard]] bool is_full(std::size_t i) const {
    return sample_.fits(lines_[i]) && filled_cells(i) * 2 > sample_.needed && !is_remark(i);
  }

  /// A title, a setting or a row of group names that happens to be as wide as the table.
  [[nodiscard]] bool is_above_header(std::size_t i) const {
    const line_evidence line = shapes_.compare(i), next = shapes_.compare(i + 1);
    if (next.names == 0 || !next.numbers.empty() || !is_header(i + 1)) return false;
    if (lines_[i].cells[0].ends_with(':')) return true;
    const std::size_t tie = sample_.separator == ' ' ? 1 : 0;  // a title has spaces too
    return line.names > 0 &&
           (!line.numbers.empty() || distinct_cells(i + 1) + tie > distinct_cells(i));
  }

  /// Rows with many blanks may stand above the first full one. So may a short or long row of
  /// numbers, which is refused later.
  [[nodiscard]] std::size_t first_of_data(std::size_t first) const {
    for (; first > 0 && !is_remark(first - 1); --first) {
      const record& line = lines_[first - 1];
      const auto numbers = static_cast<std::size_t>(std::ranges::count_if(
          line.cells, [](std::string_view cell) { return shape_of(cell) == cell_shape::number; }));
      const bool names_few = line.cells[0].empty() && is_header(first - 1);
      const bool is_row = sample_.fits(line)
                              ? shapes_.compare(first - 1).names == 0 && !names_few
                              : numbers >= 2 && numbers * 2 > filled_cells(first - 1);
      if (!is_row) break;
    }
    return first;
  }

  /// A header in a comment, or with few names. One of another width is returned too, to be refused
  /// rather than lost.
  [[nodiscard]] std::optional<record> unusual_header(std::size_t i) const {
    record line = without_hash(lines_[i], sample_.separator);
    if (lines_[i].starts_with_hash())
      return !known_ && line.cells.size() > 1 && sample_.fits(line) ? std::optional(line)
                                                                    : std::nullopt;
    if (is_remark(i) || (filled_cells(i) < 2 && !line.cells[0].empty())) return {};
    if (sample_.fits(line) || (sample_.separator != ' ' && filled_cells(i) * 2 > sample_.needed))
      return line;
    return {};
  }

  /// Units, or the dashes that Markdown and databases draw under the names.
  [[nodiscard]] bool is_part_of_header(std::size_t i) const {
    if (i >= lines_.size()) return false;
    std::string line;
    for (const std::string_view cell : lines_[i].cells) line += cell;
    const bool is_rule = sample_.separator == '|' && line.find("---") != std::string::npos &&
                         line.find_first_not_of("-:+") == std::string::npos;
    return is_rule || is_units(i);
  }

  /// "mm", "kg" or "(s)" over the columns of numbers, and no label over the others.
  [[nodiscard]] bool is_units(std::size_t i) const {
    constexpr std::size_t longest_unit = 12;
    const line_evidence line = shapes_.compare(i);
    return sample_.needed > 1 && line.names > 0 && line.numbers.empty() &&
           line.figures + line.repeated + line.labels == 0 &&
           std::ranges::max(lines_[i].cells, {}, &std::string_view::size).size() <= longest_unit;
  }

  const text_sample& sample_;
  const std::vector<record>& lines_;
  const column_shapes& shapes_;
  comment_rule comments_;
  const known_columns* known_;
  std::optional<std::size_t> known_width_;  // if the model can read the columns by position
};

}  // namespace kbcc::detail
