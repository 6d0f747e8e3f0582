#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/detail/lookup.hpp>
#include <kbcc/data/detail/notes.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/data/table.hpp>

// Which of a table's columns is which of an encoding's.
namespace kbcc::detail {

inline std::string source_name(const input_column& input) {
  return input.letter == 0 ? input.name : input.name.substr(0, input.name.rfind('['));
}

/// The names of the inputs, then of the targets if they are wanted.
[[gnu::cold]] inline std::vector<std::string> wanted_names(const encoding& how, bool with_targets) {
  std::vector<std::string> names;
  names.reserve(how.inputs.size());
  for (const input_column& input : how.inputs) names.push_back(source_name(input));
  if (with_targets)
    for (const target_column& target : how.targets) names.push_back(target.name);
  return names;
}

/// The orders in which a table without names may hold the training columns, likeliest first.
inline std::vector<std::vector<std::string>> layouts(const encoding& how, bool with_targets) {
  const lookup used(wanted_names(how, true), fold_name), input(wanted_names(how, false), fold_name);
  std::vector<std::string> all = how.columns.empty() ? wanted_names(how, true) : how.columns;
  std::vector<std::string> no_targets, only_inputs, only_used;
  for (const std::string& name : all) {
    const bool is_input = input.exactly(name) != not_found;
    const bool is_used = used.exactly(name) != not_found;
    if (is_input || !is_used) no_targets.push_back(name);
    if (is_input) only_inputs.push_back(name);
    if (is_used) only_used.push_back(name);
  }
  if (with_targets) return {all, only_used};
  return {all, no_targets, only_inputs, only_used};
}

/// The table's column for each of wanted_names, or nothing when no layout has the table's width.
/// An index past the last column stands for a blank one that was taken for trailing separators.
inline std::optional<index_list> match_by_position(const encoding& how, const table& data,
                                                   bool with_targets) {
  auto choices = layouts(how, with_targets);
  // FANN data's one-of-n outputs are one column here, though its networks have n targets.
  if (!with_targets && data.columns() > 0 && how.targets.size() > 1 &&
      data.cells(data.columns() - 1).one_of == how.targets.size())
    choices.emplace_back(wanted_names(how, false)).push_back(how.targets[0].name);
  for (std::size_t blank = 0; blank <= data.origin().blank_columns; ++blank) {
    for (const auto& layout : choices) {
      if (layout.size() != data.columns() + blank) continue;
      const lookup position(layout, fold_name);
      index_list found;
      for (const std::string& name : wanted_names(how, with_targets)) {
        found.push_back(position.exactly(name));
        if (found.back() == not_found) fail("the encoding's columns lack ", in_quotes(name));
      }
      return found;
    }
  }
  return {};
}

/// The index among `names` for each of wanted_names, or not_found.
inline index_list match_by_name(const encoding& how, const std::vector<std::string>& names,
                                bool with_targets) {
  const lookup position(names, fold_name);
  const lookup trained(how.columns.empty() ? wanted_names(how, true) : how.columns, fold_name);
  index_list found;
  for (const std::string& name : wanted_names(how, with_targets)) {
    const std::size_t c = position(name);
    // "X" must not stand in for "x" when the training table had both.
    const bool is_another = c != not_found && trained(names[c]) != trained.exactly(name);
    found.push_back(is_another ? not_found : c);
  }
  return found;
}

/// As match_columns with targets, for the very table that the encoding was inferred from.
[[gnu::cold]] inline index_list own_columns(const encoding& how) {
  const lookup position(how.columns, fold_name);
  index_list found;
  for (const std::string& name : wanted_names(how, true)) found.push_back(position.exactly(name));
  return found;
}

inline index_list match_columns(const encoding& how, const table& data, bool with_targets) {
  if (how.has_header && data.has_header()) {
    std::vector<std::string> names(data.columns());
    for (std::size_t c = 0; c < names.size(); ++c) names[c] = data.name(c);
    index_list found = match_by_name(how, names, with_targets);
    for (std::size_t i = 0; i < found.size(); ++i)
      if (found[i] == not_found && (!data.origin().omits_zeros || i >= how.inputs.size()))
        data.fail_to_find(wanted_names(how, with_targets)[i]);
    return found;
  }
  if (auto found = match_by_position(how, data, with_targets)) return std::move(*found);
  const auto choices = layouts(how, false);
  fail(data.origin().name, " has ", count_of(data.columns(), "column"), ", but the model expects ",
       with_targets ? "" : concat(choices[1].size(), ", or "), choices[0].size(),
       " with the target; columns are matched by position, as ",
       data.has_header() ? "the training table had" : "there is", " no header");
}

inline table with_header_as_row(const table& data) {
  table_origin origin = data.origin();
  origin.lines.insert(origin.lines.begin(), std::exchange(origin.header_line, 0));
  origin.has_header = false;
  table result(std::move(origin));
  for (std::size_t c = 0; c < data.columns(); ++c) {
    column cells = data.cells(c).without_rows();
    cells.name = concat(c + 1);
    cells.add_word(data.name(c) == concat("column ", c + 1) ? "" : data.name(c));
    cells.append_word(cells.words.size() - 1);
    for (std::size_t row = 0; row < data.rows(); ++row) cells.append(data.cells(c), row);
    result.add_cells(std::move(cells));
  }
  return result;
}

inline table with_row_as_header(const table& data) {
  index_list rest(data.rows() - 1);
  for (std::size_t i = 0; i < rest.size(); ++i) rest[i] = i + 1;
  const table body = data.select(rest);
  table_origin origin = body.origin();
  origin.has_header = true;
  origin.header_line = data.origin().lines[0];
  table result(std::move(origin));
  for (std::size_t c = 0; c < data.columns(); ++c) {
    column cells = body.cells(c);
    cells.name = data.text(0, c);
    result.add_cells(std::move(cells));
  }
  return result;
}

/// A file alone cannot always show whether its first line is a header; the model's names and
/// categories can. Gives the corrected table when the reader guessed wrong.
inline std::optional<table> with_header_corrected(const encoding& how, const table& data) {
  if (data.origin().header_is_known) return {};
  if (data.origin().lines.empty() && data.origin().header_line == 0) return {};
  std::vector<std::string> first(data.columns());
  for (std::size_t c = 0; c < first.size(); ++c)
    first[c] = data.has_header() ? data.name(c) : data.text(0, c);
  bool names_fit = how.has_header;
  for (const std::size_t c : match_by_name(how, first, false)) names_fit &= c != not_found;
  if (names_fit && !data.has_header()) return with_row_as_header(data);
  if (names_fit || data.origin().header_line == 0) return {};

  const auto found = match_by_position(how, data, false);
  bool has_category = false;
  for (std::size_t i = 0; found && i < found->size(); ++i) {
    const std::size_t c = (*found)[i];
    if (c >= first.size() || first[c] == concat("column ", c + 1)) continue;
    const input_column& input = how.inputs[i];
    if (input.kind() != column_kind::category && !plain_number(first[c])) return {};
    if (input.kind() != column_kind::category) continue;
    has_category |= input.letter > 0 ? first[c].size() >= 8 && input.letter == first[c].size()
                                     : lookup(input.categories, fold_label)(first[c]) != not_found;
  }
  if (has_category) return with_header_as_row(data);
  return {};
}

/// A table as an encoding sees it.
struct matched_table {
  const std::optional<table> corrected;
  const table& data;
  index_list columns;  // as match_columns gives them

  matched_table(const encoding& how, const table& given, bool with_targets)
      : corrected(with_header_corrected(how, given)), data(corrected ? *corrected : given) {
    require_rows(data);
    columns = match_columns(how, data, with_targets);
  }
  matched_table(const matched_table&) = delete;
  matched_table& operator=(const matched_table&) = delete;
};

}  // namespace kbcc::detail
