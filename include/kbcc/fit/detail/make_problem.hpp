#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/folds.hpp>
#include <kbcc/data/network_inputs.hpp>
#include <kbcc/fit/detail/groups.hpp>
#include <kbcc/fit/detail/training_encoding.hpp>
#include <kbcc/fit/detail/wide_columns.hpp>
#include <kbcc/fit/problem.hpp>
#include <kbcc/loss/all.hpp>
#include <kbcc/training/data_checks.hpp>
#include <kbcc/unit/all.hpp>

namespace kbcc::detail {

template <real Real>
function<Real> default_output(const encoding& how, bool paper) {
  if (how.task() == task::regress) return unit::linear{};
  if (paper) return unit::sigmoid{};
  if (how.network_outputs() > 1) return unit::softmax{};
  return unit::asymmetric_sigmoid{};
}

/// The earlier model's network. For a changed task it gets a new output block, which keeps the
/// weights of any classes that the two tasks share.
template <real Real>
network<Real> continued_network(const model<Real>& earlier, const encoding& how, bool paper) {
  network<Real> net = earlier.network();
  if (same_outputs(how, earlier.encoding())) return net;
  const block<Real> old = net.remove_output();
  block<Real> output(default_output<Real>(how, paper), old.reads(), how.network_outputs());
  for (std::size_t k = 0; k < how.classes.size() && old.width() > 1 && output.width() > 1; ++k) {
    const auto same = std::ranges::find(earlier.classes(), how.classes[k]);
    if (same == earlier.classes().end()) continue;
    const auto index = static_cast<std::size_t>(same - earlier.classes().begin());
    copy(old.map().units(index, 1), output.map().units(k, 1));
  }
  net.add(std::move(output));
  return net;
}

/// Classes go to the ends of the output unit's range. Those of a softmax stay as indices.
template <real Real>
encoded_rows<Real> encode_for(const problem<Real>& task, const target_rows& chosen) {
  const function<Real>& output = task.start.output_block().function();
  const bool indices = task.classifies() && output->kind() == function_kind::softmax;
  encoded_rows<Real> rows =
      indices ? encode_without_targets<Real>(chosen) : encode_rows<Real>(chosen);
  dataset<Real>& data = rows.data;
  if (indices) {
    data.classes = task.start.outputs();
    data.targets.resize({data.rows(), 1});
    convert(rows.class_of.data(), data.rows(), data.targets.data());
  } else if (task.classifies()) {
    const logistic_form range = output.range();
    for (Real& t : data.targets.storage()) t = static_cast<Real>(t > 0 ? range.high : range.low);
  }
  take_indices(task.lookups, data);
  return rows;
}

template <real Real>
network<Real> direct_network(const encoding& how, bool paper) {
  network<Real> net(how.network_inputs());
  net.add({default_output<Real>(how, paper), {0, net.inputs()}, how.network_outputs()});
  return net;
}

/// Rows of a class that no training row has can tell no network from another.
template <real Real>
dataset<Real> validation_rows(problem<Real>& task, const table& given) {
  const matched_table matched(task.how, given, true);
  target_rows chosen(task.how, matched.data, matched.columns);
  chosen.require_a_known_class();
  if (task.classifies())
    chosen.drop([&](std::size_t r) { return chosen.class_of[r] == task.how.classes.size(); });
  encoded_rows<Real> rows = encode_for(task, chosen);
  for (note& said : rows.notes) {
    said.context = "Validation rows";
    task.notes.push_back(std::move(said));
  }
  return std::move(rows.data);
}

/// Finds the column of each input, and which of them are numbers.
template <real Real>
void survey_inputs(problem<Real>& task) {
  constexpr std::size_t rows_for_quantiles = 256;
  const dataset<Real> sample = sample_rows<Real>(task.data, rows_for_quantiles);
  std::size_t varying = 0;
  for (const network_input& input : describe_inputs(task.how)) {
    const std::size_t i = task.column_of_input.size();
    task.column_of_input.push_back(input.column);
    std::vector<Real> values(sample.rows());
    for (std::size_t r = 0; r < values.size(); ++r) values[r] = sample.inputs(r, i);
    varying += std::ranges::min(values) < std::ranges::max(values) ? 1U : 0U;
    task.means.push_back(std::accumulate(values.begin(), values.end(), 0.0) /
                         static_cast<double>(values.size()));
    if (input.kind != input_kind::continuous) continue;
    std::sort(values.begin(), values.end());
    task.numbers.push_back(i);
    task.samples.push_back(std::move(values));
  }
  task.varying_inputs = std::max<std::size_t>(varying, 1);
}

template <real Real>
problem<Real> make_problem(const table& rows, const fit_options<Real>& options) {
  auto [how, notes] = training_encoding(rows, options);
  auto tables = mark_wide_columns(how, rows.rows(), options);
  network<Real> start = options.from ? continued_network(*options.from, how, options.paper)
                                     : direct_network<Real>(how, options.paper);
  const bool likelihood = how.task() == task::classify && !options.paper &&
                          start.output_block().function().gives_probabilities();
  const bool trained = options.from && same_outputs(how, options.from->encoding());
  problem<Real> made{.source = rows,
                     .how = std::move(how),
                     .start = std::move(start),
                     .loss = options.loss.value_or(likelihood ? loss::any(loss::cross_entropy{})
                                                              : loss::squared_error{}),
                     .starts_trained = trained,
                     .lookups = std::move(tables),
                     .notes = std::move(notes)};
  const matched_table matched(made.how, rows, true);
  encoded_rows<Real> encoded = encode_for(made, training_rows(made.how, matched, options));
  add_training_notes(made.notes, encoded.notes);
  made.data = std::move(encoded.data);
  made.table_rows = std::move(encoded.rows);
  made.groups = groups_of(made, matched.data, options.groups);
  survey_inputs(made);
  if (options.validation) made.validation = validation_rows(made, *options.validation);
  return made;
}

}  // namespace kbcc::detail
