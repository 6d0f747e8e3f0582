#pragma once

// A source, made ready for one table: how it is fed, and what its outputs mean there.

#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/detail/scaling.hpp>
#include <kbcc/fit/input_map.hpp>
#include <kbcc/fit/problem.hpp>
#include <kbcc/unit/linear.hpp>

namespace kbcc::detail {

/// The mean and the standard deviation of each column of values, over some of the rows.
template <real Real>
std::vector<scaling> column_scalings(const xt::xtensor<Real, 2>& values,
                                     const rows_of<Real>& rows) {
  std::vector<scaling> scales;
  std::vector<double> column(rows.rows());
  for (std::size_t c = 0; c < values.shape(1); ++c) {
    for (std::size_t r = 0; r < column.size(); ++r) column[r] = values(rows.place(r), c);
    scales.push_back(standard_scaling(column));
  }
  return scales;
}

template <real Real>
block<Real> mapped_block(const function<Real>& source, const xt::xtensor<Real, 2>& map) {
  const std::size_t inputs = map.shape(1) - 1;
  block<Real> fed(source, {0, inputs}, source->inputs());
  for (std::size_t m = 0; m < fed.width(); ++m) {
    std::copy_n(&map(m, 0), inputs, fed.map().weights.column(m));
    fed.offset(m) = map(m, inputs);
  }
  return fed;
}

template <real Real>
xt::xtensor<Real, 2> values_of(const block<Real>& fed, const xt::xtensor<Real, 2>& inputs) {
  network<Real> alone(inputs.shape(1));
  alone.add(fed);
  return alone.predict(inputs);
}

template <real Real>
struct connected_source {
  block<Real> fed;  // the source behind its direct input map
  bool map_trains;  // a formula's inputs mean what they say; a model's may have shifted
  /// For each of the table's outputs, the weights on the source's values that repeat its answer.
  /// They are 0 where no label or target is shared.
  std::vector<std::vector<double>> agreement{};
  bool calibrated = false;  // whether those give a classifier's log odds, which need no centring

  connected_source(const function<Real>& source, const problem<Real>& task,
                   std::vector<note>& notes)
      : fed(connect(source, task, notes)),
        map_trains(as_network(source) && as_network(source)->encoding()) {
    const network_source<Real>* nested = as_network(source);
    const bool squashed =
        nested && nested->network()->output_block().function().gives_probabilities();
    if (squashed) {
      // Net inputs keep how sure the source is, which a saturated output has lost.
      refeed(function<Real>(
          std::make_shared<network_source<Real>>(std::string(source->name()), nested->network(),
                                                 nested->encoding(), source_tap::net_inputs)));
    } else if (!map_trains) {
      standardise(task);
    }
    match_outputs(encoding_of(fed.function()), task.how, squashed);
  }

  /// The same with this table's mean taken for the source's own, which undoes a shift such as a
  /// new speaker's.
  [[nodiscard]] connected_source recentred() const {
    connected_source shifted = *this;
    const encoding how = encoding_of(fed.function());
    for (std::size_t c = 0, m = 0; c < how.inputs.size(); m += how.inputs[c++].width())
      if (how.inputs[c].categories.empty()) shifted.fed.offset(m) = 0;
    return shifted;
  }

 private:
  static block<Real> connect(const function<Real>& source, const problem<Real>& task,
                             std::vector<note>& notes) {
    const input_map<Real> map(encoding_of(source), task.how);
    if (map.missing.empty()) return mapped_block(source, map.weights);
    const std::string lack =
        concat("'", source->name(), "' reads ", in_quotes(map.missing.front()),
               map.missing.size() > 1 ? concat(" and ", map.missing.size() - 1, " more") : "",
               ", which the table does not give");
    if (!as_network(source)) fail("the source ", lack);
    notes.push_back(remark("The source " + lack + "."));
    return mapped_block(source, map.weights);
  }

  void refeed(const function<Real>& source) {
    block<Real> same(source, fed.reads(), fed.width());
    std::ranges::copy(fed.parameters(), same.parameters().begin());
    fed = std::move(same);
  }

  /// A formula's values come in any units, so a linear block after it brings them near 1.
  void standardise(const problem<Real>& task) {
    const function<Real> source = fed.function();
    const xt::xtensor<Real, 2> values = values_of(fed, task.data.inputs);
    for (std::size_t i = 0; i < values.size(); ++i)
      if (!is_finite(values.data()[i]))
        fail("the source '", source->name(), "' gives ", values.data()[i], " for row ",
             task.table_rows[i / source->outputs()] + 1);
    encoding how = encoding_of(source);
    block<Real> formula(source, {0, source->inputs()}, source->inputs());
    for (std::size_t m = 0; m < formula.width(); ++m) formula.weight(m, m) = 1;
    block<Real> scaled(unit::linear{}, {source->inputs(), source->outputs()}, source->outputs());
    const std::vector<scaling> scales = column_scalings(values, task.data);
    for (std::size_t k = 0; k < scales.size(); ++k) {
      scaled.weight(k, k) = static_cast<Real>(1 / scales[k].spread);
      scaled.offset(k) = static_cast<Real>(-scales[k].centre / scales[k].spread);
      how.targets[k].scale = scales[k];
    }
    network<Real> wrapper(source->inputs());
    wrapper.add(std::move(formula));
    wrapper.add(std::move(scaled));
    refeed(
        kbcc::source(std::string(source->name()), model<Real>(std::move(wrapper), std::move(how))));
  }

  /// Classes go by label; so do rules, by their names. Targets go by name, or else by position.
  void match_outputs(const encoding& theirs, const encoding& ours, bool squashed) {
    agreement.assign(ours.network_outputs(), std::vector<double>(fed.outputs()));
    calibrated = !theirs.classes.empty();
    std::vector<std::string> names = theirs.classes;
    if (names.empty())
      for (const target_column& target : theirs.targets) names.push_back(target.name);
    const lookup find(names, fold_label);
    if (ours.classes.empty() && theirs.classes.empty() && !squashed) {
      for (std::size_t o = 0; o < ours.targets.size(); ++o) {
        std::size_t k =
            theirs.has_header && ours.has_header ? find(ours.targets[o].name) : not_found;
        if (k == not_found && names.size() == ours.targets.size()) k = o;
        if (k != not_found)
          agreement[o][k] = theirs.targets[k].scale.spread / ours.targets[o].scale.spread;
      }
    }
    for (std::size_t c = 0; c < ours.classes.size() && squashed; ++c) {
      const std::size_t k = find(ours.classes[c]);
      if (k == not_found) continue;
      // Two classes share one net input, which is the second's less the first's.
      const bool we_share = agreement.size() == 1;
      const bool they_share = !theirs.classes.empty() && fed.outputs() == 1;
      agreement[we_share ? 0 : c][they_share ? 0 : k] +=
          (we_share && c == 0 ? -1 : 1) * (!they_share ? 1
                                           : k == 0    ? -0.5
                                                       : 0.5);
    }
  }
};

}  // namespace kbcc::detail
