#pragma once

// Learning every row.

#include <algorithm>
#include <cstddef>
#include <utility>

#include <kbcc/fit/detail/contradictions.hpp>
#include <kbcc/fit/detail/single_units.hpp>

namespace kbcc::detail {

/// Whether the rows are the whole truth table of a few two-valued inputs: no other row exists.
template <real Real>
bool is_truth_table(const problem<Real>& task) {
  const dataset<Real>& data = task.data;
  if (data.rows() > 64 || task.how.inputs.size() > 6) return false;
  for (std::size_t c = 0; c < data.inputs.shape(1); ++c) {
    std::vector<Real> values;
    for (std::size_t r = 0; r < data.rows(); ++r)
      if (std::ranges::find(values, data.inputs(r, c)) == values.end())
        values.push_back(data.inputs(r, c));
    if (values.size() > 2) return false;
  }
  std::size_t patterns = 1;
  for (const input_column& column : task.how.inputs)
    patterns *= std::max<std::size_t>(2, column.width());
  return patterns == data.rows() && distinct_rows<Real>(data, true, 0).data.rows() == patterns;
}

/// Whether holding rows out could tell nothing: there are too few, in all or of most classes, or
/// they are a truth table.
template <real Real>
bool calls_for_exact(const problem<Real>& task) {
  if (task.validation) return false;
  const std::size_t rows = task.data.rows();
  const bool lone_classes = rows <= 500 && 2 * rows < 3 * task.how.classes.size();
  return rows < (task.classifies() ? 10U : 5U) || lone_classes || is_truth_table(task);
}

/// Whether every row is to be learned: as asked, or because nothing else can be done.
template <real Real>
bool choose_exact(session<Real>& run) {
  if (run.options.exact || !calls_for_exact(run.task)) return run.options.exact;
  run.summary.notes.emplace_back(
      "The table is too small to hold rows out, so every row was learned.");
  return true;
}

/// Rows as sparse as the two spirals' cannot be predicted from each other, and yet have structure.
/// It shows in their needing far fewer units to learn than the same rows with shuffled classes.
template <real Real>
std::optional<outcome<Real>> exact_if_structured(session<Real>& run) {
  const dataset<Real>& rows = run.task.data;
  if (!run.task.classifies() || run.task.validation || !run.options.pool.empty() ||
      rows.targets.size() > 500 || rows.inputs.shape(1) > 4)
    return std::nullopt;
  // Sines would memorise either almost as quickly.
  const std::vector<candidate<Real>> pool{{unit::tanh{}, 24, 1, 2.0}};
  const std::size_t trials = run.summary.phases.size();
  outcome<Real> exact = grow_by_units<Real>(run, {run.task.start}, rows, 20, 0, pool);
  if (exact.reason != stop_reason::solved) return std::nullopt;
  run.credit(exact.best, trials);
  const std::size_t units = exact.best.recruits.size();
  dataset<Real> shuffled =
      take_rows(rows, random_generator(run.next_seed()).permutation(rows.rows()));
  shuffled.inputs = rows.inputs;

  const std::size_t allowed = units + std::max<std::size_t>(5, units * 2 / 5);
  if (grow_by_units<Real>(run, {run.task.start}, shuffled, allowed, 0, pool).reason !=
      stop_reason::recruit_limit)
    return std::nullopt;
  run.summary.notes.push_back(concat("Held-out rows could not be predicted, but ",
                                     count_of(units, "unit"),
                                     " learned every row, where shuffled classes needed more than ",
                                     allowed, "; so every row was learned."));
  run.summary.path = {exact.best.phases, trials};
  return exact;
}

/// Trains all the weights without restraint, longer each time, until the rows are learned.
/// `prepare(grown, round)` may change the network first, and returns false to give up.
template <real Real, std::invocable<lineage<Real>&, std::size_t> Prepare>
stop_reason settle_until_solved(session<Real>& run, lineage<Real>& grown, const dataset<Real>& rows,
                                const Prepare& prepare) {
  constexpr std::size_t rounds = 7;
  for (std::size_t round = 0; round < rounds; ++round) {
    if (!prepare(grown, round)) return stop_reason::recruit_limit;
    auto settings =
        settling(run, grown.net, rows.rows(), {.decay = 0}, static_cast<double>(2U << round));
    std::get<optimizer::adam>(settings.optimizer).rate /= 2;
    settings.goal = exact_goal(run.task);
    settings.stop_when_solved = true;
    any_backprop_trainer<Real> trainer(grown.net, rows, settings);
    const training_result result = trainer.train(run.watcher());
    grown.net = trainer.network();
    if (result.solved()) return stop_reason::solved;
    if (const auto cut = run.interruption()) return *cut;
  }
  return stop_reason::epoch_limit;
}

/// Single units while they are cheap and may be few; then blocks, which learn a large table faster.
template <real Real>
outcome<Real> exact_cascade(session<Real>& run, const dataset<Real>& rows) {
  const network<Real>& start = run.task.start;
  const bool cheap = rows.rows() * start.outputs() * (start.columns() + 16) <= 2'000'000;
  const std::size_t singles = !run.options.pool.empty() ? 1000
                              : !cheap                  ? 0
                              : rows.rows() <= 2000     ? 100
                                                        : 24;
  outcome<Real> result = grow_by_units<Real>(run, {start}, rows, singles);
  if (result.reason != stop_reason::recruit_limit || !run.options.pool.empty()) return result;
  result.reason =
      settle_until_solved(run, result.best, rows, [&](lineage<Real>& grown, std::size_t round) {
        if (run.room(grown) == 0) return false;
        grown =
            recruit_block(run, std::move(grown), rows, std::min<std::size_t>(32U << round, 128));
        return true;
      });
  return result;
}

/// `learn(rows)` gets the rows without repeats or contradictions.
template <real Real, std::invocable<const dataset<Real>&> Learn>
outcome<Real> learn_exactly(session<Real>& run, const table& source, const Learn& learn) {
  const goal wanted = exact_goal(run.task);
  const distinct_rows<Real> rows(run.task.data, run.task.classifies(), wanted.score_threshold);
  outcome<Real> result = learn(rows.data);
  result.goal = wanted;
  if (rows.contradicted == 0) return result;
  const auto place = [&](std::size_t row) {
    return source.place(std::min(run.task.table_rows[row], source.rows() - 1));
  };
  run.summary.notes.push_back(
      concat("Equal inputs have different targets in ", count_of(rows.contradicted, "case"),
             ", as on ", place(rows.example.first), " and ", place(rows.example.second), "; the ",
             run.task.classifies() ? "commonest class" : "mean", " was aimed at there."));
  if (result.reason == stop_reason::solved) result.reason = stop_reason::contradiction;
  return result;
}

}  // namespace kbcc::detail
