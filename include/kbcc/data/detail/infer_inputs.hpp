#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <kbcc/data/detail/bulk.hpp>
#include <kbcc/data/detail/column_role.hpp>
#include <kbcc/data/detail/notes.hpp>
#include <kbcc/data/encoding.hpp>

namespace kbcc::detail {

/// Whether letter case is only a way of typing this text: "male" or "NO", but not "i" or "AaBb".
inline bool is_ordinary_word(std::string_view text) {
  std::string letters;
  for (const char c : fold_case(text))
    if (letters.find(c) == std::string::npos) letters += c;
  return letters.size() >= 3 || letters == "no";
}

/// Joins "Male" and "MALE" under the commoner spelling.
[[gnu::cold]] inline std::vector<level> join_letter_cases(const column_view& view,
                                                          note_list& notes) {
  std::vector<level> joined;
  std::unordered_map<std::string, std::size_t> index_of;
  std::string example;
  for (const level& text : view.profile.texts) {
    const auto [entry, is_new] = index_of.try_emplace(fold_case(text.label), joined.size());
    if (is_new || !is_ordinary_word(text.label)) {
      joined.push_back(text);
      continue;
    }
    level& kept = joined[entry->second];
    if (example.empty()) example = in_quotes(kept.label) + " and " + in_quotes(text.label);
    if (text.count > kept.count) kept.label = text.label;
    kept.count += text.count;
  }
  if (!example.empty())
    notes.push_back(
        concat("Took ", example, " in ", column_label(view.data, view.index), " as one category."));
  return joined;
}

/// Points out values that may not be meant: a lone one among common ones, or NA.
[[gnu::cold]] inline void note_odd_levels(const column_view& view, const std::vector<level>& levels,
                                          note_list& notes) {
  const std::string where = column_label(view.data, view.index);
  bool told = view.profile.filled() < 3 * levels.size();
  for (const level& value : levels) {
    if (value.label == "NA")
      notes.push_back(concat("Took NA in ", where, " as a code like the others, not as missing."));
    if (value.count == 1 && !plain_number(value.label) && !std::exchange(told, true))
      notes.push_back(concat(in_quotes(value.label), " occurs only once in ", where, " (",
                             view.data.place(value.first_row), "); check its spelling."));
  }
}

[[gnu::cold]] inline input_column category_input(std::string name, const std::vector<level>& levels,
                                                 std::size_t cells) {
  input_column input{.name = std::move(name)};
  for (const level& value : levels) {
    input.categories.push_back(value.label);
    input.fill.push_back(static_cast<double>(value.count) / static_cast<double>(cells));
  }
  return input;
}

[[gnu::cold]] inline void add_sequence_inputs(const column_view& view, encoding& how,
                                              note_list& notes) {
  const std::size_t length = view.profile.texts.front().label.size();
  for (std::size_t i = 0; i < length; ++i) {
    std::array<std::size_t, 128> counts{};
    for (const level& text : view.profile.texts)
      counts[static_cast<unsigned char>(text.label[i])] += text.count;
    std::vector<level> letters;
    for (std::size_t c = 0; c < counts.size(); ++c)
      if (counts[c] > 0) letters.push_back({std::string(1, static_cast<char>(c)), counts[c]});
    how.inputs.push_back(
        category_input(concat(view.cells().name, '[', i + 1, ']'), letters, view.profile.filled()));
    how.inputs.back().letter = i + 1;
  }
  notes.push_back(concat("Took ", column_label(view.data, view.index), " as sequences of ", length,
                         " letters, each letter a category."));
}

[[gnu::cold]] inline void add_input(const column_view& view, column_role role, bool scale,
                                    encoding& how, note_list& notes, index_list& suspects) {
  const column_profile& p = view.profile;
  if (role == column_role::number) {
    if (!view.cells().doubt.empty()) fail(view.cells().doubt);
    const scaling standard = standard_scaling(p.numbers);
    how.inputs.push_back({.name = view.cells().name,
                          .scale = scale ? standard : scaling{},
                          .fill = {scale ? 0 : standard.centre}});
    if (scale && find_bulk(p.numbers, standard)) suspects.push_back(how.inputs.size() - 1);
  } else if (role == column_role::sequence) {
    add_sequence_inputs(view, how, notes);
  } else {
    const auto levels = sorted_levels(view.numbers(max_categories), join_letter_cases(view, notes));
    how.inputs.push_back(category_input(view.cells().name, levels, p.filled()));
    if (!p.numbers.empty())
      notes.push_back(concat("Took ", column_label(view.data, view.index),
                             " as categories: it holds numbers and texts such as ",
                             in_quotes(p.texts.front().label), "."));
    note_odd_levels(view, levels, notes);
  }
  note_filled(notes, view.data, view.index, p.missing);
}

/// Empty for a role that makes an input.
inline std::string_view reason_to_leave_out(column_role role) {
  switch (role) {
    case column_role::empty:
      return "it has no values";
    case column_role::constant_text:
      return "it has only one value";
    case column_role::date:
      return "it holds dates or times";
    case column_role::free_text:
      return "it holds free text";
    case column_role::identifier:
      return "it holds identifiers, or too many different texts";
    case column_role::row_number:
      return "it holds identifiers or row numbers";
    default:
      return "";
  }
}

/// Returns the inputs that may have wild values.
[[gnu::cold]] inline index_list infer_inputs(const table& data, const index_list& columns,
                                             const index_list& rows, bool scale, encoding& how,
                                             note_list& notes) {
  index_list suspects;
  std::vector<std::pair<std::size_t, column_role>> left_out;
  for (const std::size_t c : columns) {
    const column_view view{data, c, rows};
    const column_role role = input_role(view, how.task());
    if (reason_to_leave_out(role).empty())
      add_input(view, role, scale, how, notes, suspects);
    else
      left_out.emplace_back(c, role);
  }
  // With nothing else to learn from, x = 1, 2, 3 or a short list of names is the input.
  const bool nothing_else = how.inputs.empty();
  std::string reasons;
  for (const auto& [c, role] : left_out) {
    if (nothing_else && role == column_role::row_number) {
      add_input({data, c, rows}, column_role::number, scale, how, notes, suspects);
    } else if (nothing_else && role == column_role::identifier && rows.size() <= 50) {
      add_input({data, c, rows}, column_role::category, scale, how, notes, suspects);
    } else {
      notes.push_back(
          concat("Left out ", column_label(data, c), ": ", reason_to_leave_out(role), "."));
      if (reasons.size() < 400) reasons += " " + notes.back();
    }
  }
  if (how.inputs.empty())
    fail(data.origin().name, " has no column to use as an input.", reasons,
         data.columns() == 1 ? " Separate columns by commas, semicolons, tabs or spaces." : "");
  return suspects;
}

}  // namespace kbcc::detail
