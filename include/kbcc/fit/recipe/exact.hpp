#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <kbcc/fit/distinct_rows.hpp>
#include <kbcc/fit/recipe/minibatch.hpp>
#include <kbcc/fit/recipe/single_units.hpp>

namespace kbcc::recipe {

/// Learns every row. A cascade takes single units while they are cheap and may be few, and then
/// blocks, which learn a large table faster. A layered network trains for ever longer.
struct exact {
  single_units units{};
  /// Single units are cheap while rows times outputs times columns is at most this.
  std::size_t cheap_work = 2'000'000;
  std::size_t small_table = 2000, units_on_small_table = 100, units_on_large_table = 24;
  std::size_t units_from_pool = 1000;
  /// Each round of back-propagation is twice as long as the last, and has a block twice as wide.
  std::size_t rounds = 7, first_block = 32, widest_block = 128;
  minibatch training{.length = 2, .decay = 0, .pace = 0.5};
  // Below these, holding rows out could tell nothing.
  static constexpr std::size_t fewest_class_rows = 10, fewest_number_rows = 5, most_lone_rows = 500;

  /// Whether every row is to be learned: as asked, or since there are too few, in all or of most
  /// classes.
  template <real Real>
  static bool is_called_for(const search<Real>& run) {
    const std::size_t rows = run.task.data.rows();
    const bool lone_classes = rows <= most_lone_rows && 2 * rows < 3 * run.task.how.classes.size();
    const bool few = rows < (run.task.classifies() ? fewest_class_rows : fewest_number_rows);
    return run.options.exact || (!run.task.validation && (few || lone_classes));
  }

  /// Calls `learn(rows)` on the rows without repeats or contradictions, and says what it found.
  template <real Real, std::invocable<const dataset<Real>&> Learn>
  static stop_reason on_distinct_rows(search<Real>& run, const Learn& learn) {
    if (!run.options.exact && is_called_for(run))
      run.summary.notes.push_back(
          remark("The table is too small to hold rows out, so every row was learned."));
    const detail::distinct_rows<Real> rows(run.task.data, run.task.classifies(),
                                           exact_goal(run.task).score_threshold);
    const stop_reason reason = learn(rows.data);
    if (rows.contradicted == 0) return reason;
    run.summary.notes.push_back(remark(detail::concat(
        "Equal inputs have different targets in ", detail::count_of(rows.contradicted, "case"),
        ", as on ", run.task.place(rows.example.first), " and ",
        run.task.place(rows.example.second), "; the ",
        run.task.classifies() ? "commonest class" : "mean", " was aimed at there.")));
    return reason == stop_reason::solved ? stop_reason::contradiction : reason;
  }

  template <real Real>
  outcome<Real> learn(search<Real>& run) const {
    member<Real> learned{run.task.start, run.task.lookups};
    const stop_reason reason = on_distinct_rows(run, [&](const dataset<Real>& rows) {
      fold<Real> all = run.whole(&rows);
      all.announces_recruits = true;
      return run.options.method == method::cascade ? cascade(all, learned) : backprop(all, learned);
    });
    return {std::move(learned), reason, exact_goal(run.task)};
  }

 private:
  template <real Real>
  stop_reason cascade(fold<Real>& all, member<Real>& grown) const {
    const std::size_t rows = all.rows.rows();
    const bool cheap =
        rows * grown.network.outputs() * detail::padded(grown.network.columns()) <= cheap_work;
    const bool from_pool = !all.options.pool.empty();
    auto settings = units.settings(all);
    add_sources(all, settings.pool.candidates);
    const stop_reason reason = grow(all, grown, all.rows, settings,
                                    from_pool             ? units_from_pool
                                    : !cheap              ? 0
                                    : rows <= small_table ? units_on_small_table
                                                          : units_on_large_table);
    if (reason != stop_reason::recruit_limit || from_pool) return reason;
    return in_rounds(all, grown, [&](std::size_t round) {
      const std::size_t width = std::min({first_block << round, widest_block, all.room(grown)});
      if (width > 0) add_block(all, grown, width);
      return width > 0;
    });
  }

  /// A layered network can be stuck for good, so the first even rounds start afresh.
  template <real Real>
  stop_reason backprop(fold<Real>& all, member<Real>& learned) const {
    return in_rounds(all, learned, [&](std::size_t round) {
      if (round % 2 == 0 && round + 1 < rounds) learned.network = new_layers<Real>{}.draw(all);
      return true;
    });
  }

  /// With output weights of 0, so that it starts from what has been learned.
  template <real Real>
  static void add_block(fold<Real>& all, member<Real>& grown, std::size_t width) {
    network<Real>& net = grown.network;
    const block<Real> output = net.remove_output();
    block<Real> added(all.options.unit.value_or(unit::smooth_relu{}), {0, net.columns()}, width);
    random_generator random(all.next_seed());
    added.randomize(random, std::sqrt(3 / static_cast<double>(net.columns())));
    grown.recruits.push_back({.name = std::string(added.function()->name()), .outputs = width});
    net.add(std::move(added));
    net.add(output.reading({0, net.columns()}));
    all.announce(net, grown.recruits.back());
  }

  /// `prepare(round)` may change the network first, and returns false to give up.
  template <real Real, std::predicate<std::size_t> Prepare>
  stop_reason in_rounds(fold<Real>& all, member<Real>& learned, const Prepare& prepare) const {
    minibatch way = training;
    for (std::size_t round = 0; round < rounds; ++round, way.length *= 2) {
      if (!prepare(round)) return stop_reason::recruit_limit;
      auto settings = way.settings(all, learned, all.rows.rows());
      settings.goal = exact_goal(all.task);
      settings.stop_when_solved = true;
      if (all.options.method == method::cascade) settings.frozen_blocks = all.known_blocks(learned);
      if (minibatch::train(all, learned, all.rows, settings).solved()) return stop_reason::solved;
      if (const auto cut = all.interruption()) return *cut;
    }
    return stop_reason::epoch_limit;
  }
};

}  // namespace kbcc::recipe
