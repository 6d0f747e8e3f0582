#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/infer_encoding.hpp>
#include <kbcc/fit/detail/continued.hpp>
#include <kbcc/fit/detail/source_bounds.hpp>
#include <kbcc/fit/options.hpp>
#include <kbcc/loss/all.hpp>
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
  if (how.targets == earlier.encoding().targets && how.classes == earlier.classes()) return net;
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

inline void add_notes(std::vector<std::string>& notes, const std::vector<std::string>& more) {
  for (const std::string& note : more)
    if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
}

template <real Real, std::predicate<std::size_t> Unwanted>
void drop_rows(encoded_rows<Real>& rows, const Unwanted& unwanted) {
  std::vector<std::size_t> kept;
  for (std::size_t r = 0; r < rows.rows.size(); ++r) {
    if (unwanted(r)) continue;
    rows.rows[kept.size()] = rows.rows[r];
    kept.push_back(r);
  }
  rows.rows.resize(kept.size());
  if (!kept.empty() && kept.size() < rows.data.rows()) rows.data = take_rows(rows.data, kept);
}

/// Gives the rows the caller's weights, and drops those that weigh nothing.
template <real Real>
void weigh_rows(encoded_rows<Real>& rows, const std::vector<double>& weights, const table& source) {
  if (!weights.empty() && weights.size() != source.rows())
    fail("there are ", source.rows(), " rows but ", weights.size(), " row weights");
  for (std::size_t r = 0; r < weights.size(); ++r)
    if (!is_finite(weights[r]) || weights[r] < 0)
      fail("row weights must be 0 or more, but row ", r + 1, " has ", weights[r]);
  if (!weights.empty()) {
    const double heaviest = std::max(std::ranges::max(weights), 1e-300);
    for (const std::size_t row : rows.rows)
      rows.data.weights.push_back(static_cast<Real>(weights[row] / heaviest));
  }
  if (rows.data.weights.empty()) return;
  drop_rows(rows, [&](std::size_t r) { return rows.data.weights[r] == 0; });
  if (rows.rows.empty()) fail("every row has a weight of 0");
}

template <real Real>
network<Real> direct_network(const encoding& how, bool paper) {
  network<Real> net(how.network_inputs());
  net.add({default_output<Real>(how, paper), {0, net.inputs()}, how.network_outputs()});
  return net;
}

template <real Real>
problem<Real> pose(inferred_encoding inferred, network<Real> start, encoded_rows<Real> encoded,
                   bool paper) {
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

template <real Real>
void drop_table_rows(encoded_rows<Real>& encoded, const index_list& unwanted) {
  drop_rows(encoded, [&](std::size_t r) {
    return std::binary_search(unwanted.begin(), unwanted.end(), encoded.rows[r]);
  });
}

/// What `make_problem` gives for the default options, with less to compile.
template <real Real>
problem<Real> default_problem(const table& rows, const fit_options<Real>& /*defaults*/) {
  inferred_encoding inferred = infer_encoding(rows);
  const encoding& how = inferred.encoding;
  network<Real> start = direct_network<Real>(how, false);
  encoded_rows<Real> encoded = encode_columns<Real>(how, rows, own_columns(how), {});
  drop_table_rows(encoded, inferred.wild_rows);
  return pose(std::move(inferred), std::move(start), std::move(encoded), false);
}

/// Rows of a class that no training row has can tell no network from another.
template <real Real>
dataset<Real> validation_rows(problem<Real>& task, const table& given) {
  encoded_rows<Real> rows = encode<Real>(task.how, given);
  for (const std::string& note : rows.notes) task.notes.push_back("Validation rows: " + note);
  if (!task.classifies()) return std::move(rows.data);
  drop_rows(rows, [&](std::size_t r) { return rows.class_of[r] == task.how.classes.size(); });
  if (rows.rows.empty())
    fail(given.origin().name, ": no validation row has a class that the training rows have");
  map_classes(rows.data, task.start.output_block().function());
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
      agree_on_bounds(encoding_of(each.function), rows, !options.from, inferred);
  network<Real> start = options.from ? continued_network(*options.from, how, options.paper)
                                     : direct_network<Real>(how, options.paper);
  encoded_rows<Real> encoded = encode<Real>(how, rows, options.weight_column);
  weigh_rows(encoded, options.weights, rows);
  drop_table_rows(encoded, inferred.wild_rows);
  if (encoded.rows.empty()) fail(rows.origin().name, ": no row is left to train on");
  problem<Real> made =
      pose(std::move(inferred), std::move(start), std::move(encoded), options.paper);
  if (options.validation) made.validation = validation_rows(made, *options.validation);
  return made;
}

}  // namespace kbcc::detail
