#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/match_columns.hpp>
#include <kbcc/io/detail/column_shapes.hpp>

namespace kbcc::detail {

/// What a model knows of the table that it will read, which settles what a file alone cannot.
class known_columns {
 public:
  /// The encoding must outlive this.
  explicit known_columns(const encoding& model) : model_(model) {}

  [[nodiscard]] char separator() const { return model_.separator; }

  /// Whether the cells name every input.
  [[nodiscard]] bool are_named_by(const record& line) const {
    if (!model_.has_header) return false;
    const std::vector<std::string> names(line.cells.begin(), line.cells.end());
    return std::ranges::count(match_by_name(model_, names, false), not_found) == 0;
  }

  /// How many of a sample's cells the model reads by position, the rest being trailing separators.
  [[nodiscard]] std::optional<std::size_t> width_of(const text_sample& sample) const {
    std::set<std::size_t> widths;
    for (const auto& layout : layouts(model_, false))
      if (layout.size() >= sample.needed && layout.size() <= sample.width)
        widths.insert(layout.size());
    // The widest with the same inputs, since a target that is blank so far may be filled below.
    std::optional<std::size_t> found;
    for (const std::size_t width : widths)
      if (!found || positions(width) == positions(*found)) found = width;
    return found;
  }

  /// A line's cells in the inputs' positions.
  struct verdict {
    std::size_t values = 0;  // numbers, and categories that the model knows
    std::size_t words = 0;   // where it needs numbers
    std::size_t unseen = 0;  // other texts
  };

  [[nodiscard]] verdict judge(const record& line, std::size_t width) const {
    verdict result;
    const index_list found = *positions(width);
    for (std::size_t i = 0; i < found.size(); ++i) {
      const input_column& input = model_.inputs[i];
      const std::string_view cell = found[i] < line.cells.size() ? line.cells[found[i]] : "";
      const bool more_letters =
          input.letter > 0 && i + 1 < found.size() && found[i + 1] == found[i];
      if (more_letters || shape_of(cell) == cell_shape::missing ||
          std::ranges::count(input.format.missing, cell))
        continue;
      if (input.kind() == column_kind::category)
        ++(is_category(input, cell) ? result.values : result.unseen);
      else if (shape_of(cell) == cell_shape::word)
        ++(input.format.date ? result.unseen : result.words);
      else if (cell.find(',') == std::string_view::npos || input.format.decimal == ',')
        ++result.values;
    }
    return result;
  }

  /// For a line that does not name the inputs. Names other than the model's make a header too: it
  /// is passed over if the model has no names, and otherwise refused.
  [[nodiscard]] bool is_header(const record& line, std::size_t width) const {
    const verdict cells = judge(line, width);
    return cells.values == 0 && (cells.words > 0 || cells.unseen > (model_.has_header ? 0U : 1U));
  }

 private:
  [[nodiscard]] std::optional<index_list> positions(std::size_t width) const {
    table blank;
    for (std::size_t c = 0; c < width; ++c) blank.add_cells({});
    return match_by_position(model_, blank, false);
  }

  /// Of a sequence, only the length and the last letter are compared.
  static bool is_category(const input_column& input, std::string_view cell) {
    if (input.letter > 0 && cell.size() != input.letter) return false;
    const std::string label = fold_label(cell.substr(input.letter > 0 ? input.letter - 1 : 0));
    return std::ranges::any_of(input.categories,
                               [&](const std::string& each) { return fold_label(each) == label; });
  }

  const encoding& model_;
};

}  // namespace kbcc::detail
