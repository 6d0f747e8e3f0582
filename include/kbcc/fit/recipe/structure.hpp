#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include <kbcc/fit/neighbours.hpp>
#include <kbcc/fit/recipe/exact.hpp>

namespace kbcc::recipe {

/// Finds tables of classes on which held-out rows tell nothing, though there is structure to learn:
/// nearest neighbours tell more of a class than the held-out networks did, and shuffled classes
/// hardly ever agree so well.
struct structure_test {
  /// As shares of the mean's error: the most that networks may have explained, and how much more
  /// neighbours must.
  double most_explained = 0.25, margin = 0.1;
  double chance = 0.0035;
  std::size_t most_work = 20'000'000;  // the rows squared, times the inputs

  /// The neighbours' correlation, if the table passes.
  template <real Real>
  std::optional<double> agreement(const search<Real>& run, double explained) const {
    const dataset<Real>& data = run.task.data;
    if (!run.task.classifies() || run.task.validation || run.options.loss || run.interruption() ||
        !run.options.groups.empty() || !run.task.lookups.empty() || explained > most_explained ||
        data.rows() * data.inputs.size() > most_work)
      return std::nullopt;
    const neighbour_test<Real> test(detail::distinct_rows<Real>(data, true, 0).data);
    const double found = test.correlation();
    if (found * found <= std::max(0.0, explained) + margin ||
        test.chance(run.options.seed) > chance)
      return std::nullopt;
    return found;
  }

  /// Learns every row if the table passes, where `best` is what held-out networks reached.
  template <real Real>
  std::optional<outcome<Real>> learn_if_found(search<Real>& run, const trial<Real>& best) const {
    if (!(run.baseline().error > 0)) return std::nullopt;
    const std::optional<double> found = agreement(run, 1 - best.error / run.baseline().error);
    if (!found) return std::nullopt;
    run.summary.notes.push_back(
        remark("Held-out rows could not be predicted, but each row's nearest neighbours tell its "
               "class far better than chance would, so every row was learned."));
    run.allow_time(1);
    // Periodic units suit classes that alternate, and would memorise any others.
    return exact{.units = {.periodic = *found < 0}}.learn(run);
  }
};

}  // namespace kbcc::recipe
