#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/detail/cell_reader.hpp>
#include <kbcc/data/detail/match_columns.hpp>
#include <kbcc/data/encode_row.hpp>

namespace kbcc {
namespace detail {

/// One for each input. They take time to build, so a model keeps them.
using category_lookups = std::shared_ptr<const std::vector<lookup>>;

inline category_lookups lookups_for(const encoding& how) {
  const std::vector<std::string> none;
  std::vector<lookup> all;
  all.reserve(how.inputs.size());
  for (const input_column& input : how.inputs)
    all.emplace_back(input.kind() == column_kind::category ? input.categories : none, fold_label);
  return std::make_shared<const std::vector<lookup>>(std::move(all));
}

}  // namespace detail

/// Writes a table's rows as a network's inputs. The table may come in chunks, which are all read
/// by the columns of the first, and whose notes add up.
class table_encoder {
 public:
  /// The encoding must outlive the encoder.
  explicit table_encoder(const encoding& how) : table_encoder(how, detail::lookups_for(how)) {}

  table_encoder(const encoding& how, detail::category_lookups lookups)
      : how_(&how), lookups_(std::move(lookups)), tallies_(how.inputs.size()) {}

  [[nodiscard]] const kbcc::encoding& encoding() const { return *how_; }

  /// Turns to the next chunk, which must last while it is written, and returns its number of rows.
  /// That of the first is one more or less if the encoding shows that its header was misjudged.
  std::size_t start(const table& chunk) {
    if (!columns_.empty()) return start(chunk, columns_);
    first_ = std::make_shared<const detail::matched_table>(*how_, chunk, false);
    return start(first_->data, first_->columns);
  }

  /// The same, where `columns` already starts with the table's column for each input.
  std::size_t start(const table& chunk, detail::index_list columns) {
    data_ = &chunk;
    columns_ = std::move(columns);
    readers_.assign(how_->inputs.size(), std::nullopt);
    for (std::size_t i = 0; i < readers_.size(); ++i) {
      const input_column& input = how_->inputs[i];
      if (columns_[i] >= chunk.columns()) continue;  // all blank, or all 0
      readers_[i].emplace(chunk.cells(columns_[i]), input.format,
                          input.kind() == column_kind::category ? &(*lookups_)[i] : nullptr,
                          input.letter);
    }
    keep_notes(chunk.origin().notes);
    return chunk.rows();
  }

  /// Writes `encoding().network_inputs()` numbers for each of the chunk's `rows`, row after row.
  template <real Real>
  void write(std::span<const std::size_t> rows, Real* out) {
    const std::size_t width = how_->network_inputs();
    for (std::size_t first = 0; first < rows.size(); first += detail::rows_at_once) {
      const auto some = rows.subspan(first, std::min(detail::rows_at_once, rows.size() - first));
      Real* to = out + first * width;
      std::fill_n(to, some.size() * width, Real{0});
      for (std::size_t i = 0; i < how_->inputs.size(); to += how_->inputs[i++].width())
        write_column(i, some, to, width);
    }
  }

  /// On all that has been written.
  [[nodiscard]] std::vector<note> notes() const {
    std::vector<note> all = on_file_;
    for (std::size_t i = 0; i < tallies_.size(); ++i) {
      const input_column& input = how_->inputs[i];
      for (note said : {tallies_[i].far, tallies_[i].unseen, tallies_[i].filled}) {
        if (said.count == 0 || (said.kind == note_kind::filled && input.letter > 1)) continue;
        said.column = input.name;
        if (said.kind == note_kind::far_value) said.other = range_text(input);
        all.push_back(std::move(said));
      }
    }
    return all;
  }

 private:
  struct tally {
    note filled{note_kind::filled}, unseen{note_kind::unseen_category}, far{note_kind::far_value};
  };

  static std::string range_text(const input_column& input) {
    const auto text = input.format.date ? detail::date_text : detail::number_text;
    return text(input.range->low) + " to " + text(input.range->high);
  }

  /// The reader's guess at a number style matters only for an input with no style of its own.
  void keep_notes(const std::vector<note>& notes) {
    detail::text_index unstyled;
    for (std::size_t i = 0; i < readers_.size() && !notes.empty(); ++i)
      if (readers_[i] && how_->inputs[i].format.decimal == 0)
        unstyled.insert(data_->name(columns_[i]));
    for (const note& said : notes) {
      if (said.kind == note_kind::number_style && unstyled.find(said.column) == detail::not_found)
        continue;
      const std::size_t index =
          subjects_.insert(detail::concat(static_cast<int>(said.kind), ' ', said.column));
      if (index == on_file_.size())
        on_file_.push_back(said);
      else
        on_file_[index].count += said.count;
    }
  }

  template <real Real>
  void write_column(std::size_t i, std::span<const std::size_t> rows, Real* out,
                    std::size_t stride) {
    using detail::cell_state;
    constexpr double widths_to_far = 1;
    const input_column& input = how_->inputs[i];
    const bool is_category = input.kind() == column_kind::category;
    const detail::cell_value absent{
        data_->origin().omits_zeros && !is_category ? cell_state::known : cell_state::blank};
    const interval usual = input.range.value_or(interval{}).widened(widths_to_far);
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const auto count = [&](note& said) {
        detail::count_cell(said, *data_, rows[r], columns_[i]);
      };
      const detail::input_writer<Real> to{input, out + r * stride};
      const auto write_category = [&](std::size_t index) {
        if (index == input.categories.size()) count(tallies_[i].unseen);
        to.category(index);
      };
      const auto [state, value] = readers_[i] ? (*readers_[i])(rows[r]) : absent;
      if (state == cell_state::blank) {
        if (!input.knows_blanks()) count(tallies_[i].filled);
        to.blank();
      } else if (is_category) {
        write_category(state == cell_state::known ? static_cast<std::size_t>(value)
                                                  : input.categories.size());
      } else {
        if (state == cell_state::unknown)
          detail::fail(detail::refusal_of(*data_, rows[r], columns_[i], input.format));
        if (!to.number(value)) detail::refuse_as_too_large(*data_, rows[r], columns_[i]);
        if (input.range && !usual.contains(value)) count(tallies_[i].far);
        if (!input.codes.empty()) write_category(detail::index_of_code(input, value));
      }
    }
  }

  const kbcc::encoding* how_;
  detail::category_lookups lookups_;
  std::vector<tally> tallies_;
  std::vector<note> on_file_;
  detail::text_index subjects_;  // the kind and column of each of those

  std::shared_ptr<const detail::matched_table> first_;
  const table* data_ = nullptr;
  detail::index_list columns_;
  std::vector<std::optional<detail::cell_reader>> readers_;
};

}  // namespace kbcc
