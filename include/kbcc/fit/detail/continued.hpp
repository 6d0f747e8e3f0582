#pragma once

// The columns of a table, as an earlier model that goes on learning from it sees them.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/encode.hpp>
#include <kbcc/data/infer_encoding.hpp>

namespace kbcc::detail {

inline bool same_outputs(const encoding& one, const encoding& other) {
  return one.targets == other.targets && one.classes == other.classes;
}

inline bool same_targets(const encoding& earlier, const encoding& now) {
  return now.task() == earlier.task() && now.targets.size() == earlier.targets.size() &&
         (!earlier.has_header || !now.has_header ||
          std::ranges::equal(now.targets, earlier.targets, {}, &target_column::name,
                             &target_column::name));
}

inline std::vector<std::string> classes_only_in(const encoding& one, const encoding& other) {
  const lookup known(other.classes, fold_label);
  std::vector<std::string> only;
  for (const std::string& label : one.classes)
    if (known(label) == not_found) only.push_back(label);
  return only;
}

inline bool same_task(const encoding& earlier, const encoding& now) {
  return same_targets(earlier, now) && classes_only_in(now, earlier).empty();
}

/// A table that shares some classes with the model adds to them. With none it is another task.
inline void keep_absent_classes(const encoding& earlier, inferred_encoding& inferred) {
  encoding& how = inferred.encoding;
  const std::vector<std::string> absent = classes_only_in(earlier, how);
  if (!same_targets(earlier, how) || absent.empty() || absent == earlier.classes) return;
  how.classes.insert(how.classes.end(), absent.begin(), absent.end());
  inferred.notes.push_back(
      concat("Kept the class ", in_quotes(absent[0]),
             absent.size() > 1 ? concat(" and ", absent.size() - 1, " more") : "",
             " of the model to start from. A class with no rows here may be forgotten."));
}

/// The table's column for each of the earlier model's inputs. Another number of targets changes
/// the table's width, and then a model without names finds its inputs by their numbers.
inline index_list columns_read(const encoding& earlier, const table& rows, const encoding& now) {
  if (earlier.has_header || same_task(earlier, now) || match_by_position(earlier, rows, false))
    return match_columns(earlier, rows, false);
  index_list reads;
  for (const std::string& number : wanted_names(earlier, false)) reads.push_back(rows.find(number));
  return reads;
}

/// Whether over an eighth of a column lies beyond the bounds, codes apart.
inline bool outgrows(const column& cells, const index_list& rows, const interval& bounds) {
  const index_list beyond = rows_beyond(cells, rows, bounds);
  return 8 * (beyond.size() - codes_among(cells, beyond).size()) > rows.size();
}

/// The earlier model's inputs. They gain bounds where only this table has wild values, with room
/// for what the model has seen, and give up those that the table has outgrown.
inline std::vector<input_column> continued_inputs(const encoding& earlier, const table& rows,
                                                  const index_list& reads, const encoding& now,
                                                  const index_list& own) {
  std::vector<input_column> inputs = earlier.inputs;
  const index_list all = all_rows_of(rows);
  for (std::size_t n = 0; n < now.inputs.size(); ++n) {
    const std::optional<interval>& bounds = now.inputs[n].bounds;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      input_column& input = inputs[i];
      if (reads[i] != own[n] || !input.categories.empty()) continue;
      const auto [centre, spread] = input.scale;
      if (const auto old = input.bounds; old && outgrows(rows.cells(own[n]), all, *old))
        input.bounds =
            bounds ? std::optional(bounds->with(old->low).with(old->high)) : std::nullopt;
      else if (bounds && !old && spread > 0 && input.scale != scaling{})
        input.bounds = bounds->with(centre - 3 * spread).with(centre + 3 * spread);
    }
  }
  return inputs;
}

/// The earlier model's inputs, and its targets too unless the task has changed.
inline void continue_encoding(const encoding& earlier, const table& rows,
                              const encoding_options& wanted, inferred_encoding& inferred) {
  encoding& how = inferred.encoding;
  const index_list reads = columns_read(earlier, rows, how);
  const auto is_read = [&](std::size_t c) { return std::ranges::find(reads, c) != reads.end(); };
  const auto refuse_if_read = [&](std::size_t c, const char* use) {
    if (is_read(c))
      fail(rows.origin().name, ": ", column_label(rows, c), " cannot be ", use,
           ", since the model to start from reads it; offer that model as a source instead");
  };
  const index_list own = own_columns(how);
  for (std::size_t o = how.inputs.size(); o < own.size(); ++o) refuse_if_read(own[o], "a target");
  for (const std::string& name : wanted.ignore) refuse_if_read(rows.find(name), "ignored");
  if (!wanted.weight_column.empty()) refuse_if_read(rows.find(wanted.weight_column), "the weight");
  for (std::size_t i = 0; i < how.inputs.size(); ++i)
    if (!is_read(own[i]) && how.inputs[i].letter <= 1)
      inferred.notes.push_back(concat("Left out ", column_label(rows, own[i]),
                                      ": the model to start from does not read it."));

  how.inputs = continued_inputs(earlier, rows, reads, how, own);
  for (std::size_t i = 0; i < reads.size(); ++i)
    if (!how.inputs[i].bounds && reads[i] < rows.columns())
      forget_drawing_in(inferred.notes, rows, reads[i]);
  if (same_task(earlier, how)) {
    how.targets = earlier.targets;
    how.classes = earlier.classes;
    how.columns = earlier.columns;
    how.has_header = earlier.has_header;
    return;
  }
  inferred.notes.emplace_back(
      "The target or its classes are not those of the model to start from, so it got new outputs.");
  keep_absent_classes(earlier, inferred);
  for (std::size_t i = 0; i < reads.size() && reads[i] < rows.columns(); ++i) {
    input_column& input = how.inputs[i];
    input.name = rows.name(reads[i]) + input.name.substr(source_name(input).size());
  }
}

}  // namespace kbcc::detail
