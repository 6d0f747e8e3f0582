#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/encode.hpp>
#include <kbcc/data/infer_encoding.hpp>
#include <kbcc/fit/detail/continued.hpp>
#include <kbcc/fit/detail/source_bounds.hpp>
#include <kbcc/fit/options.hpp>
#include <kbcc/loss/all.hpp>
#include <kbcc/training/data_checks.hpp>
#include <kbcc/unit/all.hpp>

namespace kbcc::detail {

/// A table as numbers, and the network that learning starts from.
template <real Real>
struct problem {
  encoding how;
  network<Real> start;
  loss::any loss;
  dataset<Real> data{};
  std::vector<std::size_t> table_rows{};  // the table's row for each of the data's
  std::optional<dataset<Real>> validation{};
  std::vector<std::string> notes{};

  [[nodiscard]] bool classifies() const { return how.task() == task::classify; }
};

template <real Real>
using problem_maker = problem<Real> (*)(const table&, const fit_options<Real>&);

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

/// Classes go to the ends of the output unit's range.
template <real Real>
void map_classes(dataset<Real>& data, const function<Real>& output) {
  const logistic_form range = output.range();
  for (Real& t : data.targets.storage()) t = static_cast<Real>(t > 0 ? range.high : range.low);
}

/// Inference has already counted the missing cells, in rows that were dropped since too.
inline void add_notes(note_list& notes, const note_list& more) {
  for (const std::string& note : more)
    if (!note.starts_with("Filled ") && std::ranges::find(notes, note) == notes.end())
      notes.push_back(note);
}

/// Gives the rows the caller's weights, and drops those that weigh nothing.
template <real Real>
void weigh_rows(target_rows& chosen, const std::vector<double>& weights) {
  if (!weights.empty() && weights.size() != chosen.data.rows())
    fail("there are ", chosen.data.rows(), " rows but ", weights.size(), " row weights");
  check_row_weights<double>(weights);
  if (!weights.empty()) {
    const double heaviest = std::max(std::ranges::max(weights), 1e-300);
    for (const std::size_t row : chosen.rows) chosen.weights.push_back(weights[row] / heaviest);
  }
  if (chosen.weights.empty()) return;
  chosen.drop([&](std::size_t r) { return static_cast<Real>(chosen.weights[r]) == 0; });
  if (chosen.rows.empty()) fail("every row has a weight of 0");
}

template <real Real>
network<Real> direct_network(const encoding& how, bool paper) {
  network<Real> net(how.network_inputs());
  net.add({default_output<Real>(how, paper), {0, net.inputs()}, how.network_outputs()});
  return net;
}

/// Encodes the chosen rows, but for the wild ones.
template <real Real>
problem<Real> pose(inferred_encoding& inferred, network<Real> start, target_rows& chosen,
                   bool paper) {
  const index_list& wild = inferred.wild_rows;
  chosen.drop(
      [&](std::size_t r) { return std::binary_search(wild.begin(), wild.end(), chosen.rows[r]); });
  if (chosen.rows.empty()) fail(chosen.data.origin().name, ": no row is left to train on");
  encoded_rows<Real> encoded = encode_rows<Real>(chosen);
  const function<Real> output = start.output_block().function();
  const bool classes = inferred.encoding.task() == task::classify;
  const bool likelihood = classes && !paper && output.gives_probabilities();
  if (classes) map_classes(encoded.data, output);
  add_notes(inferred.notes, encoded.notes);
  return {std::move(inferred.encoding),
          std::move(start),
          likelihood ? loss::any(loss::cross_entropy{}) : loss::squared_error{},
          std::move(encoded.data),
          std::move(encoded.rows),
          std::nullopt,
          std::move(inferred.notes)};
}

/// What `make_problem` gives for the default options, with less to compile.
template <real Real>
problem<Real> default_problem(const table& rows, const fit_options<Real>& /*defaults*/) {
  inferred_encoding inferred = infer_encoding(rows);
  const encoding& how = inferred.encoding;
  target_rows chosen(how, rows, own_columns(how));
  return pose(inferred, direct_network<Real>(how, false), chosen, false);
}

/// Drops the rows whose target is a code far beyond the targets that train.
template <real Real>
void drop_coded_targets(const problem<Real>& task, target_rows& chosen) {
  const std::size_t before = chosen.rows.size();
  for (std::size_t o = 0; o < task.how.targets.size(); ++o) {
    interval trained{-1, 1};
    for (std::size_t r = 0; r < task.data.rows(); ++r)
      trained = trained.with(task.data.targets(r, o));
    const scaling& scale = task.how.targets[o].scale;
    chosen.drop([&](std::size_t r) {
      const double value = chosen.data.number(chosen.rows[r], chosen.target_column(o));
      return looks_like_code(value) &&
             !trained.widened(2).contains((value - scale.centre) / scale.spread);
    });
  }
  if (const std::size_t lost = before - chosen.rows.size(); lost > 0)
    chosen.notes.push_back(concat("Left out ", count_of(lost, "row"), " with a code as target."));
}

/// Rows of a class that no training row has, or with a code, can tell no network from another.
template <real Real>
dataset<Real> validation_rows(problem<Real>& task, const table& given) {
  const matched_table matched(task.how, given, true);
  target_rows chosen(task.how, matched.data, matched.columns);
  if (task.classifies())
    chosen.drop([&](std::size_t r) { return chosen.class_of[r] == task.how.classes.size(); });
  else
    drop_coded_targets(task, chosen);
  if (chosen.rows.empty())
    fail(given.origin().name, ": no validation row has a ",
         task.classifies() ? "class that the training rows have" : "usable target");
  encoded_rows<Real> rows = encode_rows<Real>(chosen);
  for (const std::string& note : rows.notes) task.notes.push_back("Validation rows: " + note);
  if (task.classifies()) map_classes(rows.data, task.start.output_block().function());
  return std::move(rows.data);
}

template <real Real>
problem<Real> make_problem(const table& rows, const fit_options<Real>& options) {
  encoding_options wanted{options.targets, options.ignore, options.weight_column,
                          options.task,    !options.paper, !options.exact};
  if (options.from && wanted.targets.empty() && rows.has_header()) {
    // The earlier model's task goes on wherever the table has its targets.
    const encoding& earlier = options.from->encoding();
    for (const target_column& target : earlier.targets)
      if (earlier.has_header && rows.try_find(target.name)) wanted.targets.push_back(target.name);
    if (!wanted.targets.empty() && !wanted.task) wanted.task = earlier.task();
  }
  inferred_encoding inferred = infer_encoding(rows, wanted);
  encoding& how = inferred.encoding;
  if (options.from) continue_encoding(options.from->encoding(), rows, wanted, inferred);
  if (!options.paper)
    for (const knowledge<Real>& each : options.sources)
      agree_on_bounds(encoding_of(each.function), rows, !options.from, how);
  network<Real> start = options.from ? continued_network(*options.from, how, options.paper)
                                     : direct_network<Real>(how, options.paper);
  const matched_table matched(how, rows, true);
  target_rows chosen(how, matched.data, matched.columns);
  chosen.weigh_by<Real>(options.weight_column);
  weigh_rows<Real>(chosen, options.weights);
  problem<Real> made = pose(inferred, std::move(start), chosen, options.paper);
  if (options.validation) made.validation = validation_rows(made, *options.validation);
  return made;
}

}  // namespace kbcc::detail
