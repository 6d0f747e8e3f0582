#pragma once

// From the options of `fit` to the encoding and the rows that train.

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/fit/detail/continued.hpp>
#include <kbcc/fit/input_map.hpp>
#include <kbcc/fit/options.hpp>
#include <kbcc/training/data_checks.hpp>

namespace kbcc::detail {

/// A column that a model or a source knows by name keeps its role, unless the user gives another.
/// A few rows could not show by themselves that it holds categories or dates.
inline void adopt_roles(const encoding& known, const table& rows, encoding_options& wanted) {
  if (!known.has_header || !rows.has_header()) return;
  std::vector<std::string> names(rows.columns());
  for (std::size_t c = 0; c < names.size(); ++c) names[c] = rows.name(c);
  const index_list found = match_by_name(known, names, false);
  const std::vector<column_role> roles = given_roles(rows, wanted);
  const index_list targets = assign_columns(rows, wanted).targets;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const input_column& input = known.inputs[i];
    const std::size_t c = found[i];
    if (c == not_found || input.letter > 0 || contains(targets, c)) continue;
    add_absent(wanted.missing, input.format.missing);
    if (roles[c] != column_role::unsaid) continue;
    if (input.kind() == column_kind::category) wanted.categories.push_back(names[c]);
    if (!input.format.date) continue;
    wanted.dates.push_back(names[c]);
    if (!wanted.date_order) wanted.date_order = input.format.date->order;
  }
}

/// An earlier model's task goes on wherever the table has its targets.
inline void adopt_targets(const encoding& earlier, const table& rows, encoding_options& wanted) {
  if (!wanted.targets.empty() || !rows.has_header() || !earlier.has_header) return;
  for (const target_column& target : earlier.targets)
    if (rows.try_find(target.name)) wanted.targets.push_back(target.name);
  if (!wanted.targets.empty() && !wanted.task) wanted.task = earlier.task();
}

/// What inference proposes, made to suit the model to start from, or else the sources.
template <real Real>
inferred_encoding training_encoding(const table& rows, const fit_options<Real>& options) {
  encoding_options wanted{.scale_inputs = !options.paper};
  copy_column_options(options, wanted);
  check_row_weights<double>(wanted.weights);
  if (options.from) {
    adopt_targets(options.from->encoding(), rows, wanted);
    adopt_roles(options.from->encoding(), rows, wanted);
  }
  std::vector<encoding> sources;
  for (const knowledge<Real>& each : options.sources)
    adopt_roles(sources.emplace_back(encoding_of(each.function)), rows, wanted);
  inferred_encoding inferred = infer_encoding(rows, wanted);
  if (options.from)
    continue_encoding(options.from->encoding(), rows, wanted, inferred);
  else
    serve_sources(sources, inferred.encoding);
  return inferred;
}

/// The rows that have a target and a weight above 0, with their weights. `matched` has the targets.
template <real Real>
target_rows training_rows(const encoding& how, const matched_table& matched,
                          const fit_options<Real>& options) {
  const table& rows = matched.data;
  encoding_options wanted;
  copy_column_options(options, wanted);
  target_rows chosen(how, rows, matched.columns, weighted_rows(rows, wanted));
  chosen.weigh_by<Real>(options.weight_column);
  if (const std::vector<double>& weights = listed_weights(rows, wanted); !weights.empty()) {
    const double heaviest = std::ranges::max(weights);
    for (const std::size_t row : chosen.rows) chosen.weights.push_back(weights[row] / heaviest);
  }
  if (!chosen.weights.empty())
    chosen.drop([&](std::size_t r) { return static_cast<Real>(chosen.weights[r]) == 0; });
  if (chosen.rows.empty()) fail("every row has a weight of 0");
  return chosen;
}

/// Adds what encoding the training rows has found to what inference has said. Its unseen
/// categories are just the rare ones, where those have been reported.
inline void add_training_notes(note_list& notes, const note_list& more) {
  for (const note& said : more) {
    const auto covers = [&](const note& earlier) {
      return earlier.column == said.column &&
             (earlier.kind == said.kind || (earlier.kind == note_kind::rare_categories &&
                                            said.kind == note_kind::unseen_category));
    };
    if (std::ranges::none_of(notes, covers)) notes.push_back(said);
  }
}

}  // namespace kbcc::detail
