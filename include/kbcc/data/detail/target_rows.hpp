#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/detail/input_encoder.hpp>

namespace kbcc::detail {

/// The rows of a table that have their targets. Some can be dropped before any is encoded.
struct target_rows {
  const encoding& how;
  const table& data;
  index_list columns;  // the table's for each input, and then for each target
  note_list notes = notes_of(data);
  index_list rows{};
  index_list class_of{};          // as in `encoded_rows`
  std::vector<double> weights{};  // one a row, or none

  target_rows(const encoding& wanted, const table& given, index_list matched)
      : how(wanted), data(given), columns(std::move(matched)) {
    if (how.targets.empty()) fail("the encoding has no target");
    const index_list targets(columns.begin() + std::ssize(how.inputs), columns.end());
    for (const std::size_t c : targets)
      if (c >= data.columns())
        fail(data.origin().name, ": no row has a value for the target, column ", c + 1);
    bool na_is_label = false;
    for (const std::string& label : how.classes) na_is_label |= label == "NA";
    rows = rows_with_targets(data, targets, na_is_label, notes);
    if (how.classes.empty()) return;
    label_finder find(how.classes, 0);
    class_of.resize(rows.size());
    for (std::size_t r = 0; r < rows.size(); ++r)
      class_of[r] = std::min(find(data.cells(targets[0]), rows[r]), how.classes.size());
    find.note_unseen(notes, data, targets[0], "class", "which the model cannot predict");
  }

  [[nodiscard]] std::size_t target_column(std::size_t o) const {
    return columns[how.inputs.size() + o];
  }

  /// Takes weights that a Real can hold from a column, if one is named.
  template <real Real>
  void weigh_by(std::string_view name) {
    if (name.empty()) return;
    const std::size_t c = data.find(name);
    bool any = false;
    for (const std::size_t row : rows) {
      Real weight = 0;
      if (!encode_number({}, data.number(row, c), &weight)) refuse_cell(data, row, c);
      if (weight < 0) fail(data.place(row, c), ": a weight cannot be negative");
      weights.push_back(weight);
      any |= weight > 0;
    }
    if (!any) fail(data.origin().name, ": every weight in ", column_label(data, c), " is 0");
  }

  /// `unwanted` gets each index of `rows` in turn.
  template <std::predicate<std::size_t> Unwanted>
  void drop(const Unwanted& unwanted) {
    std::size_t kept = 0;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      if (unwanted(r)) continue;
      if (!class_of.empty()) class_of[kept] = class_of[r];
      if (!weights.empty()) weights[kept] = weights[r];
      rows[kept++] = rows[r];
    }
    rows.resize(kept);
    if (!class_of.empty()) class_of.resize(kept);
    if (!weights.empty()) weights.resize(kept);
  }

  /// Writes the network's targets for every row. Classes come out as 0 and 1.
  template <real Real>
  void write_targets(Real* out) const {
    const std::size_t width = how.network_outputs();
    for (std::size_t r = 0; r < rows.size(); ++r, out += width) {
      if (how.classes.empty()) {
        for (std::size_t o = 0; o < width; ++o)
          if (!encode_number(how.targets[o].scale, data.number(rows[r], target_column(o)), out + o))
            refuse_cell(data, rows[r], target_column(o));
      } else if (width == 1) {
        *out = class_of[r] == 1 && how.classes.size() == 2 ? Real{1} : Real{0};
      } else {
        encode_category(class_of[r], width, out);
      }
    }
  }
};

}  // namespace kbcc::detail
