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
  const auto meaning = [](const target_column& each) { return std::pair(each.name, each.scale); };
  return std::ranges::equal(one.targets, other.targets, {}, meaning, meaning) &&
         one.classes == other.classes;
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
      {.kind = note_kind::kept_classes, .count = absent.size(), .example = absent[0]});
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

/// The earlier spelling stays. The new table adds its markers, and settles what was unknown.
inline void extend_format(cell_format& kept, const cell_format& now) {
  add_absent(kept.missing, now.missing);
  add_absent(kept.missing_numbers, now.missing_numbers);
  if (kept.decimal == 0) kept.decimal = now.decimal;
  if (kept.unit.empty()) kept.unit = now.unit;
  if (kept.date && now.date && !kept.date->order) kept.date->order = now.date->order;
}

/// Widens a number's range, and its bounds too if they would clip an eighth more of the new table
/// than that table's own would. The scaling stays, since the weights depend on it.
inline void extend_input(input_column& kept, const input_column& now, const column_profile& p) {
  extend_format(kept.format, now.format);
  if (kept.kind() == column_kind::category || !now.range) return;
  const std::vector<double> numbers = p.read(kept.format).numbers;
  if (kept.range && !numbers.empty()) kept.range = kept.range->with(range_of(numbers));
  if (!kept.bounds || !now.bounds) return;
  const auto inside = [&](const interval& bounds) {
    return std::ranges::count_if(numbers, [&](double x) { return bounds.contains(x); });
  };
  if (8 * (inside(*now.bounds) - inside(*kept.bounds)) > std::ssize(numbers))
    kept.bounds = kept.bounds->with(*now.bounds);
}

/// What inference said of the inputs is void, but for the columns that the model does not read.
inline void note_unread_columns(const table& rows, const index_list& reads, const index_list& own,
                                inferred_encoding& inferred) {
  const encoding& now = inferred.encoding;
  text_index inputs;
  for (const input_column& input : now.inputs) inputs.insert(source_name(input));
  std::vector<bool> is_read(rows.columns());
  for (const std::size_t c : reads)
    if (c < rows.columns()) is_read[c] = true, inputs.insert(rows.name(c));
  std::erase_if(inferred.notes, [&](const note& said) {
    const bool is_kept =
        said.kind == note_kind::missing_marker || said.kind == note_kind::repeated_name;
    return !is_kept && inputs.find(said.column) != not_found;
  });
  for (std::size_t i = 0; i < now.inputs.size(); ++i)
    if (!is_read[own[i]] && now.inputs[i].letter <= 1)
      inferred.notes.push_back({note_kind::unread_column, rows.name(own[i])});
}

/// The earlier model's inputs, and its targets too unless the task has changed.
inline void continue_encoding(const encoding& earlier, const table& rows,
                              const encoding_options& wanted, inferred_encoding& inferred) {
  encoding& how = inferred.encoding;
  const index_list reads = columns_read(earlier, rows, how), own = own_columns(how);
  const auto refuse_if_read = [&](std::size_t c, const char* use) {
    if (contains(reads, c))
      fail(rows.origin().name, ": ", column_label(rows, c), " cannot be ", use,
           ", since the model to start from reads it; offer that model as a source instead");
  };
  for (std::size_t o = how.inputs.size(); o < own.size(); ++o) refuse_if_read(own[o], "a target");
  for (const std::string& name : wanted.ignore) refuse_if_read(rows.find(name), "ignored");
  if (!wanted.weight_column.empty()) refuse_if_read(rows.find(wanted.weight_column), "the weight");
  note_unread_columns(rows, reads, own, inferred);

  const index_list trained = weighted_rows(rows, wanted);
  index_list input_of(rows.columns(), not_found);
  for (std::size_t n = 0; n < how.inputs.size(); ++n) input_of[own[n]] = n;
  std::vector<input_column> inputs = earlier.inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i)
    if (reads[i] < rows.columns() && input_of[reads[i]] != not_found && inputs[i].letter == 0)
      extend_input(inputs[i], how.inputs[input_of[reads[i]]], {rows, reads[i], trained, {}});
  how.inputs = std::move(inputs);

  if (same_task(earlier, how)) {
    const std::vector<target_column> now = std::exchange(how.targets, earlier.targets);
    for (std::size_t o = 0; o < now.size(); ++o) {
      how.targets[o].never_negative &= now[o].never_negative;
      extend_format(how.targets[o].format, now[o].format);
    }
    how.classes = earlier.classes;
    how.columns = earlier.columns;
    how.has_header = earlier.has_header;
    return;
  }
  inferred.notes.push_back({note_kind::new_outputs});
  keep_absent_classes(earlier, inferred);
  for (std::size_t i = 0; i < reads.size() && reads[i] < rows.columns(); ++i) {
    input_column& input = how.inputs[i];
    input.name = rows.name(reads[i]) + input.name.substr(source_name(input).size());
  }
}

}  // namespace kbcc::detail
