#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/column_role.hpp>
#include <kbcc/data/detail/infer_inputs.hpp>
#include <kbcc/data/detail/notes.hpp>
#include <kbcc/data/detail/wild_values.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/data/schema.hpp>
#include <kbcc/data/table.hpp>

namespace kbcc {

struct inferred_encoding {
  kbcc::encoding encoding{};
  std::vector<std::string> notes{};      // sentences for the user on what was decided
  std::vector<std::size_t> wild_rows{};  // those not to train on, in rising order
};

// What runs once a column is marked cold, which makes it quicker to compile.
namespace detail {

[[gnu::cold]] inline void add_regression_target(const column_view& view, encoding& how) {
  const column_profile& p = view.profile;
  if (!view.cells().doubt.empty()) fail(view.cells().doubt);
  if (view.cells().one_of > 0)
    fail(view.data.origin().name, ": its one-of-n outputs are classes, not values for regression");
  if (!p.texts.empty())
    fail(view.data.place(p.texts.front().first_row, view.index),
         ": regression needs a number as its target, got ", in_quotes(p.texts.front().label));
  how.targets.push_back({.name = view.cells().name, .scale = standard_scaling(p.numbers)});
}

[[gnu::cold]] inline void add_class_target(const column_view& view, bool asked, encoding& how,
                                           note_list& notes) {
  const column_profile& p = view.profile;
  const std::string target = "the target, " + column_label(view.data, view.index) + ",";
  how.targets.push_back({.name = view.cells().name});
  if (view.cells().one_of > 0) {
    for (std::size_t k = 1; k <= view.cells().one_of; ++k) how.classes.push_back(concat(k));
    return;
  }
  if (!asked && !p.texts.empty()) {
    if (holds_dates(view))
      fail(view.data.origin().name, ": ", target, " holds dates; choose another target");
    refuse_damaged_numbers(view);
  }
  const std::vector<level> levels = sorted_levels(view.numbers(max_categories), p.texts);
  if (levels.size() > max_categories)
    fail(view.data.origin().name, ": ", target, " has more than the limit of ", max_categories,
         " classes; choose another target");
  if (!asked && p.filled() > 50 && levels.size() * 2 > p.filled())
    fail(view.data.origin().name, ": ", target, " has ", levels.size(), " different texts in ",
         p.filled(), " rows; choose another target, or set the task to classify");
  for (const level& value : levels) how.classes.push_back(value.label);
  if (!asked && p.texts.empty())
    notes.push_back(concat("Took ", target, " as ", levels.size(),
                           " classes; set the task to regress to predict a number."));
  if (levels.size() == 1)
    notes.push_back(concat("Every row has the class ", in_quotes(levels[0].label), "."));
  note_odd_levels(view, levels, notes);
}

[[gnu::cold]] inline void infer_targets(const table& data, const index_list& targets,
                                        const index_list& rows, std::optional<task> asked,
                                        encoding& how, note_list& notes) {
  if (targets.size() > 1 && asked == task::classify)
    fail("classes need exactly one target column, got ", targets.size());
  for (const std::size_t c : targets) {
    const column_view view{data, c, rows};
    const bool classes =
        asked ? asked == task::classify
              : targets.size() == 1 &&
                    (view.cells().one_of > 0 || !view.profile.texts.empty() || holds_classes(view));
    if (classes)
      add_class_target(view, asked.has_value(), how, notes);
    else
      add_regression_target(view, how);
  }
}

struct column_uses {
  index_list targets{}, inputs{};
};

[[gnu::cold]] inline column_uses assign_columns(const table& data,
                                                const encoding_options& options) {
  std::vector<std::string_view> use(data.columns());
  const auto claim = [&](std::size_t c, std::string_view purpose) {
    if (!use[c].empty() && (use[c] != purpose || purpose == "a target"))
      fail(column_label(data, c), " cannot be both ", use[c], " and ", purpose);
    use[c] = purpose;
  };
  column_uses result;
  for (const std::string& name : options.ignore) claim(data.find(name), "ignored");
  if (!options.weight_column.empty()) claim(data.find(options.weight_column), "the weight");
  for (const std::string& name : options.targets) result.targets.push_back(data.find(name));
  if (options.targets.empty()) {
    for (const std::size_t c : data.default_targets())
      if (use[c].empty()) result.targets.push_back(c);
    for (std::size_t c = data.columns(); c > 0 && result.targets.empty(); --c)
      if (use[c - 1].empty()) result.targets.push_back(c - 1);
    if (result.targets.empty()) fail(data.origin().name, " has no column left to be the target");
  }
  for (const std::size_t c : result.targets) claim(c, "a target");
  for (std::size_t c = 0; c < data.columns(); ++c)
    if (use[c].empty()) result.inputs.push_back(c);
  return result;
}

}  // namespace detail

/// Decides from the rows that have a target how each column becomes plain numbers.
[[gnu::cold]] inline inferred_encoding infer_encoding(const table& data,
                                                      const encoding_options& options = {}) {
  detail::require_rows(data);
  const auto [targets, inputs] = detail::assign_columns(data, options);
  inferred_encoding result{.notes = detail::notes_of(data)};
  auto& [how, notes, wild_rows] = result;
  how.has_header = data.has_header();
  for (std::size_t c = 0; c < data.columns(); ++c) how.columns.push_back(data.name(c));

  const bool na_is_label = targets.size() == 1 && detail::has_na_code(data.cells(targets[0]));
  const detail::index_list rows = detail::rows_with_targets(data, targets, na_is_label, notes);
  detail::infer_targets(data, targets, rows, options.task, how, notes);
  const detail::index_list suspects =
      detail::infer_inputs(data, inputs, rows, options.scale_inputs, how, notes);
  if (options.scale_inputs && options.tame_wild_values)
    wild_rows =
        detail::without_rows(rows, detail::wild_values(data, rows, how, notes).tame(suspects));
  return result;
}

}  // namespace kbcc
