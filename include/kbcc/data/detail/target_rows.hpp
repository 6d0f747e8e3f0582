#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/data/detail/cell_reader.hpp>
#include <kbcc/data/detail/notes.hpp>
#include <kbcc/data/encode_row.hpp>

namespace kbcc::detail {

/// The rows of a table that have a target. Some can be dropped before any is encoded.
struct target_rows {
  const encoding& how;
  const table& data;
  index_list columns;  // the table's for each input, and then for each target
  index_list rows;
  note_list notes{};
  index_list class_of{};          // as in `encoded_rows`
  std::vector<double> weights{};  // one a row, or none

  target_rows(const encoding& wanted, const table& given, index_list matched)
      : target_rows(wanted, given, std::move(matched), all_rows_of(given)) {}

  /// Looks at the `candidates` alone.
  target_rows(const encoding& wanted, const table& given, index_list matched, index_list candidates)
      : how(wanted), data(given), columns(std::move(matched)), rows(std::move(candidates)) {
    if (how.targets.empty()) fail("the encoding has no target");
    for (std::size_t o = 0; o < how.targets.size(); ++o)
      if (target_column(o) >= data.columns())
        fail(data.origin().name, ": no row has a value for the target, column ",
             target_column(o) + 1);
    const index_list filled = how.classes.empty() ? count_numbers() : find_classes();
    note lost{note_kind::rows_without_target};
    drop([&](std::size_t r) {
      if (filled[r] == 0) count_cell(lost, data, rows[r], target_column(0));
      return filled[r] == 0;
    });
    if (rows.empty())
      fail(data.origin().name, ": no row has a value for the target, ",
           column_label(data, target_column(0)), how.targets.size() > 1 ? " or the others" : "");
    add_if_counted(notes, lost);
  }

  [[nodiscard]] std::size_t target_column(std::size_t o) const {
    return columns[how.inputs.size() + o];
  }
  /// For a target of numbers. In `rows`, each cell is known or blank.
  [[nodiscard]] cell_reader reader_of(std::size_t o) const {
    return {data.cells(target_column(o)), how.targets[o].format};
  }

  /// Labels that are all unseen are spelled another way, or come from another column.
  void require_a_known_class() const {
    if (class_of.empty() || std::ranges::min(class_of) < how.classes.size()) return;
    text_index seen;
    std::vector<std::string> labels;
    for (const std::size_t row : rows)
      if (std::string label = data.text(row, target_column(0)); seen.insert(label) == labels.size())
        labels.push_back(std::move(label));
    fail(data.origin().name, ": no label in ", column_label(data, target_column(0)),
         " is a class of the training rows. Its labels are ", some_of(labels),
         ", and the classes are ", some_of(how.classes));
  }

  /// Takes weights that a Real can hold from a column, if one is named.
  template <real Real>
  void weigh_by(std::string_view name) {
    if (name.empty()) return;
    const std::size_t c = data.find(name);
    bool any = false;
    for (const std::size_t row : rows) {
      Real weight = 0;
      if (!encode_number({}, data.number(row, c), &weight)) refuse_as_too_large(data, row, c);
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
    if (how.classes.empty()) {
      for (std::size_t o = 0; o < width; ++o) write_numbers(o, out + o, width);
      return;
    }
    std::fill_n(out, rows.size() * width, Real{0});
    for (std::size_t r = 0; r < rows.size(); ++r) {
      if (class_of[r] == how.classes.size()) continue;
      if (width > 1)
        out[r * width + class_of[r]] = 1;
      else
        out[r] = static_cast<Real>(class_of[r]);
    }
  }

 private:
  template <real Real>
  void write_numbers(std::size_t o, Real* out, std::size_t stride) const {
    cell_reader read = reader_of(o);
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const cell_value cell = read(rows[r]);
      if (cell.state == cell_state::blank)
        out[r * stride] = no_target<Real>;
      else if (!encode_number(how.targets[o].scale, cell.value, out + r * stride))
        refuse_as_too_large(data, rows[r], target_column(o));
    }
  }

  /// How many targets each row has.
  index_list count_numbers() {
    index_list filled(rows.size()), blanks(how.targets.size());
    for (std::size_t o = 0; o < how.targets.size(); ++o) {
      cell_reader read = reader_of(o);
      for (std::size_t r = 0; r < rows.size(); ++r) {
        const cell_state state = read(rows[r]).state;
        if (state == cell_state::unknown)
          fail(refusal_of(data, rows[r], target_column(o), how.targets[o].format));
        ++(state == cell_state::known ? filled[r] : blanks[o]);
      }
    }
    const auto empty_rows = static_cast<std::size_t>(std::ranges::count(filled, 0U));
    for (std::size_t o = 0; o < how.targets.size(); ++o)
      add_if_counted(notes,
                     {note_kind::blank_targets, how.targets[o].name, blanks[o] - empty_rows});
    return filled;
  }

  /// 1 for each row that has a label.
  index_list find_classes() {
    const lookup labels(how.classes, fold_label);
    cell_reader read(data.cells(target_column(0)), how.targets[0].format, &labels);
    note unseen{note_kind::unseen_class, how.targets[0].name};
    index_list filled(rows.size());
    class_of.assign(rows.size(), how.classes.size());
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const cell_value cell = read(rows[r]);
      filled[r] = cell.state == cell_state::blank ? 0 : 1;
      if (cell.state == cell_state::known) class_of[r] = static_cast<std::size_t>(cell.value);
      if (cell.state == cell_state::unknown) count_cell(unseen, data, rows[r], target_column(0));
    }
    add_if_counted(notes, unseen);
    return filled;
  }
};

}  // namespace kbcc::detail
