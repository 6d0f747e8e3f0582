#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/amount.hpp>
#include <kbcc/data/detail/date_value.hpp>
#include <kbcc/data/detail/lookup.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/data/table.hpp>

// What a cell means, given its column's format. Training and prediction both read through this.
namespace kbcc::detail {

enum class cell_state : std::uint8_t { unread, known, blank, unknown };

/// No NaN stands for a blank here, since -ffast-math could not be trusted with it.
struct cell_value {
  cell_state state = cell_state::unread;
  double value = 0;
};

template <class Item, std::equality_comparable_with<Item> Wanted>
bool contains(const std::vector<Item>& items, const Wanted& wanted) {
  return std::find(items.begin(), items.end(), wanted) != items.end();
}

template <std::equality_comparable Item>
void add_absent(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more)
    if (!contains(items, item)) items.push_back(item);
}

/// Reads a column as numbers, as dates in seconds, or as indices among labels. A cell that is
/// none of these is `unknown`. Each distinct text is worked out once.
class cell_reader {
 public:
  /// With `labels`, a `letter` from 1 picks that letter of each cell. All must outlive the reader.
  cell_reader(const column& cells, const cell_format& format, const lookup* labels = nullptr,
              std::size_t letter = 0)
      : cells_(&cells),
        format_(&format),
        labels_(labels),
        letter_(letter),
        restyles_(cells.yields_to(format.decimal)),
        plain_(!restyles_ && !labels && !format.date && format.missing_numbers.empty() &&
               cells.doubt.empty()),
        of_word_(letter == 0 ? cells.words.size() : 0) {}

  cell_value operator()(std::size_t row) {
    const std::uint32_t code = cells_->code(row);
    if (code == 0) return plain_ ? known(cells_->numbers[row]) : read_number(row);
    if (letter_ > 0) return read_word(row);
    cell_value& kept = of_word_[code - 1];
    if (kept.state == cell_state::unread) kept = read_word(row);
    return kept;
  }

 private:
  static constexpr cell_value blank{cell_state::blank}, unknown{cell_state::unknown};

  static cell_value known(double value) { return {cell_state::known, value}; }
  static cell_value known_if(std::optional<double> value) {
    return value ? known(*value) : unknown;
  }
  static cell_value found(std::size_t index) {
    return index == not_found ? unknown : known(static_cast<double>(index));
  }

  [[nodiscard]] cell_value read_number(std::size_t row) const {
    if (!labels_ && !restyles_ && !cells_->doubt.empty() && cells_->doubtful_mark(row) != 0)
      return unknown;
    const double value =
        restyles_ ? cells_->number_with(format_->decimal, row) : cells_->numbers[row];
    if (contains(format_->missing_numbers, value)) return blank;
    if (labels_) return letter_ > 0 ? unknown : found((*labels_)(number_text(value)));
    return format_->date ? known_if(read_date(value, format_->date->numbers)) : known(value);
  }

  [[nodiscard]] cell_value read_word(std::size_t row) const {
    const column::word& word = cells_->words[cells_->code(row) - 1];
    if (word.text.empty() || contains(format_->missing, word.text)) return blank;
    if (labels_) return read_label(word, row);
    if (word.kind == cell_kind::number) return read_number(row);
    if (word.kind == cell_kind::missing || is_missing_among_numbers(word.text)) return blank;
    if (format_->date) return known_if(read_date(word.text, format_->date->order));
    const auto number = read_amount(word.text);
    if (!number || (!number->unit.empty() && singular(number->unit) != singular(format_->unit)))
      return unknown;
    const double value =
        number->value(cells_->decimal_is_certain ? cells_->decimal : format_->decimal);
    return contains(format_->missing_numbers, value) ? blank : known(value);
  }

  /// A mark such as NA or None is a label where the model has it as one.
  [[nodiscard]] cell_value read_label(const column::word& word, std::size_t row) const {
    const std::string_view text = word.text;
    if (letter_ > 0 && word.kind == cell_kind::missing) return blank;
    if (letter_ > 0)
      return letter_ > text.size() ? unknown : found((*labels_)(text.substr(letter_ - 1, 1)));
    if (const std::size_t index = labels_->exactly(text); index != not_found) return found(index);
    if (word.kind == cell_kind::number) return read_number(row);
    if (word.kind == cell_kind::missing) return blank;
    const std::size_t index = (*labels_)(text);
    return index == not_found && is_missing_among_numbers(text) ? blank : found(index);
  }

  const column* cells_;
  const cell_format* format_;
  const lookup* labels_;
  std::size_t letter_;
  bool restyles_, plain_;
  std::vector<cell_value> of_word_;
};

/// Why a cell is no number, or no date.
[[gnu::cold]] inline std::string refusal_of(const table& data, std::size_t row, std::size_t column,
                                            const cell_format& format) {
  if (data.cells(column).doubtful_mark(row) != 0 && !data.cells(column).doubt.empty())
    return data.cells(column).doubt;
  const std::string wanted =
      !format.date ? concat("a number", format.unit.empty() ? "" : " in " + in_quotes(format.unit))
      : format.date->order == date_order::day_first   ? "a date with the day first"
      : format.date->order == date_order::month_first ? "a date with the month first"
                                                      : "a date such as 2024-01-31";
  return concat(data.place(row, column), ": expected ", wanted, ", got ",
                in_quotes(data.text(row, column)));
}

[[noreturn]] inline void refuse_as_too_large(const table& data, std::size_t row,
                                             std::size_t column) {
  fail(data.place(row, column), ": ", data.text(row, column), " is too large for this model");
}

}  // namespace kbcc::detail
