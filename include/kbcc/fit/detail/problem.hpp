#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/fit/detail/training_encoding.hpp>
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
  std::vector<note> notes{};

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
  encoded_rows<Real> rows = encode_rows<Real>(chosen);
  for (note& said : rows.notes) {
    said.context = "Validation rows";
    task.notes.push_back(std::move(said));
  }
  if (task.classifies()) map_classes(rows.data, task.start.output_block().function());
  return std::move(rows.data);
}

template <real Real>
problem<Real> make_problem(const table& rows, const fit_options<Real>& options) {
  auto [how, notes] = training_encoding(rows, options);
  network<Real> start = options.from ? continued_network(*options.from, how, options.paper)
                                     : direct_network<Real>(how, options.paper);
  const matched_table matched(how, rows, true);
  encoded_rows<Real> encoded = encode_rows<Real>(training_rows(how, matched, options));
  add_training_notes(notes, encoded.notes);
  const function<Real> output = start.output_block().function();
  const bool classes = how.task() == task::classify;
  const bool likelihood = classes && !options.paper && output.gives_probabilities();
  if (classes) map_classes(encoded.data, output);
  problem<Real> made{std::move(how),
                     std::move(start),
                     likelihood ? loss::any(loss::cross_entropy{}) : loss::squared_error{},
                     std::move(encoded.data),
                     std::move(encoded.rows),
                     std::nullopt,
                     std::move(notes)};
  if (options.validation) made.validation = validation_rows(made, *options.validation);
  return made;
}

}  // namespace kbcc::detail
