#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/lookup.hpp>
#include <kbcc/data/detail/notes.hpp>
#include <kbcc/data/encode_row.hpp>

namespace kbcc::detail {

/// Finds a column's cells among labels, and counts those that it does not find.
class label_finder {
 public:
  static constexpr std::size_t missing = not_found - 1;

  label_finder(const std::vector<std::string>& labels, std::size_t letter)
      : find_(labels, fold_label), letter_(letter) {}

  /// The index among the labels, or `missing`, or not_found.
  std::size_t operator()(const column& cells, std::size_t row) {
    const std::size_t code = cells.code(row);
    const bool worth_keeping = code > 0 && code <= 4096;
    if (worth_keeping && code >= of_word_.size()) of_word_.resize(code + 1, unasked);
    if (worth_keeping && of_word_[code] == unasked) of_word_[code] = search(cells, row);
    const std::size_t index = worth_keeping ? of_word_[code] : search(cells, row);
    if (index == not_found && unseen_++ == 0) first_unseen_ = row;
    return index;
  }

  void note_unseen(note_list& notes, const table& data, std::size_t column, std::string_view what,
                   std::string_view outcome) const {
    if (unseen_ == 0) return;
    notes.push_back(concat("Unseen ", what, " in ", count_of(unseen_, "row"), " of ",
                           column_label(data, column), ", ", outcome, ": ",
                           in_quotes(data.text(first_unseen_, column)), " on ",
                           data.place(first_unseen_), unseen_ > 1 ? " is the first." : "."));
  }

 private:
  static constexpr std::size_t unasked = not_found - 2;

  [[nodiscard]] std::size_t search(const column& cells, std::size_t row) const {
    const std::string text = cells.text(row);
    if (cells.kind(row) == cell_kind::missing)
      return find_.exactly(text) == not_found || letter_ > 0 ? missing : find_.exactly(text);
    if (letter_ == 0) return find_(text);
    return letter_ <= text.size() ? find_(text.substr(letter_ - 1, 1)) : not_found;
  }

  lookup find_;
  std::size_t letter_, unseen_ = 0, first_unseen_ = 0;
  index_list of_word_;
};

/// For a cell that is no number, or none that fits.
[[noreturn]] inline void refuse_cell(const table& data, std::size_t row, std::size_t column) {
  const double value = data.number(row, column);
  fail(data.place(row, column), ": ", value, " is too large for this model");
}

/// Writes a table's rows as a network's inputs, all at once or a piece at a time.
class input_encoder {
 public:
  /// `columns` starts with the table's column for each input. All three must outlive the encoder.
  input_encoder(const encoding& how, const table& data, const index_list& columns)
      : how_(how), data_(data), columns_(columns), filled_(how.inputs.size()) {
    finders_.reserve(how.inputs.size());
    for (const input_column& input : how.inputs)
      finders_.emplace_back(input.categories, input.letter);
  }

  template <real Real>
  void write(std::span<const std::size_t> rows, Real* out) {
    const std::size_t width = how_.network_inputs();
    for (std::size_t first = 0; first < rows.size(); first += rows_at_once) {
      const auto some = rows.subspan(first, std::min(rows_at_once, rows.size() - first));
      Real* to = out + first * width;
      for (std::size_t i = 0; i < how_.inputs.size(); to += how_.inputs[i++].width())
        write_input(i, some, to, width);
    }
  }

  /// On all that has been written.
  void add_notes(note_list& notes) const {
    for (std::size_t i = 0; i < how_.inputs.size(); ++i) {
      const std::size_t c = columns_[i], letter = how_.inputs[i].letter;
      if (c >= data_.columns()) {
        notes.push_back(concat("Filled the blank column ", c + 1, " from the training rows."));
        continue;
      }
      finders_[i].note_unseen(notes, data_, c, letter == 0 ? "category" : concat("letter ", letter),
                              "taken as missing");
      if (letter <= 1) note_filled(notes, data_, c, filled_[i]);
    }
  }

 private:
  template <real Real>
  void write_input(std::size_t i, std::span<const std::size_t> rows, Real* out,
                   std::size_t stride) {
    const input_column& input = how_.inputs[i];
    const column* const cells = columns_[i] < data_.columns() ? &data_.cells(columns_[i]) : nullptr;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      Real* const to = out + r * stride;
      std::size_t index = label_finder::missing;
      if (cells && !input.categories.empty()) {
        index = finders_[i](*cells, rows[r]);
      } else if (cells && cells->kind(rows[r]) != cell_kind::missing) {
        if (cells->kind(rows[r]) == cell_kind::text || !cells->doubt.empty() ||
            !encode_number(input.scale, drawn_in(input, cells->numbers[rows[r]]), to))
          refuse_cell(data_, rows[r], columns_[i]);
        continue;
      }
      if (index < input.width()) {
        encode_category(index, input.width(), to);
        continue;
      }
      for (std::size_t k = 0; k < input.width(); ++k)
        to[k] = k < input.fill.size() ? static_cast<Real>(input.fill[k]) : Real{0};
      if (index == label_finder::missing) ++filled_[i];
    }
  }

  const encoding& how_;
  const table& data_;
  const index_list& columns_;
  index_list filled_;
  std::vector<label_finder> finders_;
};

}  // namespace kbcc::detail
