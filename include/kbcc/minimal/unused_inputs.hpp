#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/fit/search.hpp>
#include <kbcc/minimal/descent.hpp>
#include <kbcc/network/surgery.hpp>

namespace kbcc {

/// Cuts a network off from some of the user's input columns, which it then takes at their means.
template <real Real>
class input_lesion {
 public:
  input_lesion(const encoding& how, const dataset<Real>& rows) : means_(rows.inputs.shape(1)) {
    for (const input_column& column : how.inputs)
      columns_.push_back({columns_.empty() ? 0 : columns_.back().end(), column.width()});
    for (std::size_t r = 0; r < rows.rows(); ++r)
      for (std::size_t c = 0; c < means_.size(); ++c)
        means_[c] += rows.inputs(r, c) / static_cast<double>(rows.rows());
  }

  [[nodiscard]] network<Real> without(network<Real> net, std::span<const std::size_t> cut) const {
    const std::vector<Real> held(means_.begin(), means_.end());
    for (const std::size_t column : cut) {
      const column_range inputs = columns_[column];
      net = lesion(std::move(net), inputs, std::span(held).subspan(inputs.first, inputs.count));
    }
    return net;
  }

  /// The columns that can go together. `harm(column)` screens each alone, and is above 1 for one
  /// that is needed; `bearable(columns)` has the last word.
  template <std::invocable<std::size_t> Harm, std::predicate<std::span<const std::size_t>> Bearable>
  std::vector<std::size_t> unused(const Harm& harm, const Bearable& bearable) const {
    std::vector<std::pair<double, std::size_t>> harms;
    for (std::size_t column = 0; column < columns_.size(); ++column)
      if (const double each = harm(column); each <= 1) harms.emplace_back(each, column);
    std::ranges::sort(harms);
    std::vector<std::size_t> cut;
    cut.reserve(harms.size());
    for (const auto& each : harms) cut.push_back(each.second);
    while (!cut.empty() && !bearable(cut)) cut.resize(cut.size() - 1 - cut.size() / 8);
    std::ranges::sort(cut);
    return cut;
  }

 private:
  std::vector<column_range> columns_;
  std::vector<double> means_;
};

/// An input is unused if it explains no more than its weights would by chance, and held-out rows
/// bear its loss.
struct unused_input_test {
  /// Each input costs a pass over a sample, which has rows for about so many multiplications.
  std::size_t work = 50'000'000'000, fewest_rows = 256, most_rows = 2048;
  /// Chance is so many times the weights of an input over the rows, up to a share of the error. A
  /// classifier can bend its border round single rows, so it gets a share of its held-out error.
  double chance_per_weight = 4, most_chance = 0.05, class_chance = 0.5;
  double slight_rise = 1.025;  // of the held-out error, which needs no test

  /// Cuts them off from the chosen point, whose trial is `judged`, within the error `limit`.
  template <real Real>
  void cut(search<Real>& run, const trial<Real>& judged, double limit, descent<Real>& found) const {
    auto& chosen = found.points.at(found.chosen);
    const double spread = run.baseline().error > 0 ? run.baseline().error : 1;
    const std::size_t inputs = chosen.net.inputs(), weights = chosen.net.weight_count();
    const dataset<Real> sample = detail::sample_rows(
        run.rows(), std::clamp(work / (inputs * weights), fewest_rows, most_rows));
    const input_lesion<Real> lesion(run.task.how, run.task.data);
    detail::network_error<Real> judge = judge_of(run.task, sample, {}, run.where());
    const double whole = judge.measure(chosen.net).squared_error;
    const auto rows = static_cast<double>(sample.rows());
    const double per_input = static_cast<double>(weights) / static_cast<double>(inputs) / rows;
    const double chance =
        1e-9 * spread + (run.task.classifies()
                             ? class_chance * judged.error * rows
                             : std::min(most_chance, chance_per_weight * per_input) * whole);
    const auto harm = [&](std::size_t column) {
      if (run.interruption()) return 2.0;
      const network<Real> without = lesion.without(chosen.net, std::array{column});
      return (judge.measure(without).squared_error - whole) / chance;
    };
    // The trial's own error may be an estimate, so only the rise is measured.
    trial<Real> before = judged;
    run.score(before);
    trial<Real> after = before;
    const auto error = [&] { return judged.error + after.error - before.error; };
    found.unused = lesion.unused(harm, [&](std::span<const std::size_t> columns) {
      after = judged;
      for (member<Real>& each : after.members) each.network = lesion.without(each.network, columns);
      run.score(after);
      const bool slight =
          error() <= slight_rise * judged.error || !clearly_better(before, after, 1);
      return !run.interruption() && slight && error() <= std::max(limit, judged.error);
    });
    if (found.unchanged() || found.unused.empty()) return;
    chosen = {lesion.without(chosen.net, found.unused), error() / spread, error() <= limit};
  }
};

}  // namespace kbcc
