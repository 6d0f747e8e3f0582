#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <tuple>
#include <vector>

#include <kbcc/fit/recipe/adaptation.hpp>
#include <kbcc/fit/recipe/table.hpp>

namespace kbcc::recipe {

/// The default where something is already known. Sources get their turn first, since output weights
/// alone can fit a few rows and leave nothing for a source to explain.
///
/// A source is proven if its own answers beat chance on held-out rows. A few of those cannot tell
/// two good networks apart, so a proven source stays unless it clearly harms; any other must
/// clearly help. The margins are in standard errors.
struct transfer {
  table alone{};  // the rival that uses no source
  /// The source is nearly right, and its input map has only to be nudged; or it is a hint, beside
  /// what the rows themselves show. A map of few numbers can be learned from few rows, while many
  /// numbers tell classes apart by themselves. That decides, unless held-out rows clearly disagree.
  transfer_prior trusting{1.5, 5, 0}, doubting{0.5, 0.05, 1.2};
  std::size_t few_numbers = 16;
  double prior_margin = 2;
  double shift_margin = 1;  // by which the source's own means must beat those of the new table
  double proof_margin = 2, proof_share = 0.95;
  double help_margin = 4, large_help_margin = 2.5, large_help_share = 0.8;
  double harm_margin = 3;
  double units_margin = 3;  // the best of a dozen trials looks better than it is
  /// Even a useless source beats no source if its values serve as random hidden units.
  double unproven_margin = 1.5, from_margin = 1;
  std::size_t most_misses = 2;  // after so many sources that do not help, the rest are not tried
  /// Three rows can show that a source is right; a model to start from needs more.
  std::size_t fewest_rows = 3, fewest_rows_from = 5;
  linear screening{.first_ridge = 1, .stages = 1, .fewest_epochs = 15, .most_epochs = 15};

  template <real Real>
  outcome<Real> learn(search<Real>& run) const {
    const fit_options<Real>& options = run.options;
    if (!run.task.validation &&
        run.task.data.rows() < (options.sources.empty() ? fewest_rows_from : fewest_rows))
      return exact{}.learn(run);
    const trial<Real> start = alone.folds.hold_out(run);
    std::vector<screened<Real>> ranked;
    for (const knowledge<Real>& each : options.sources) {
      run.summary.sources.push_back({std::string(each.function->name())});
      ranked.push_back(screen(run, start, ranked.size()));
    }
    std::ranges::sort(ranked, {}, [](const screened<Real>& each) {
      return std::tuple(!each.proven, each.error, each.index);
    });

    // The same training with no source, so that a source is credited only with what it adds.
    const trial<Real> control = adapted<Real>(run, start, std::nullopt);
    table::choice<Real> informed{recruit_sources(run, start, control, ranked)};
    const std::size_t known = informed.best.members.front().network.hidden_blocks().size();
    const bool recruited = !informed.best.members.front().recruits.empty();
    if (recruited) {
      table::choice<Real> grown = alone.with_units(run, informed.best, informed.best);
      if (clearly_better(grown.best, informed.best, units_margin)) informed = std::move(grown);
    }
    const table::choice<Real> rival = alone.choose(run, start);
    const bool proven = std::ranges::any_of(ranked, [&](const screened<Real>& each) {
      return each.proven && run.summary.sources[each.index].recruited;
    });
    const bool keep = proven ? !clearly_better(rival.best, informed.best, harm_margin)
                      : recruited
                          ? clearly_better(informed.best, rival.best, unproven_margin)
                          : options.from && !clearly_better(rival.best, informed.best, from_margin);
    for (source_report& each : run.summary.sources) each.recruited = each.recruited && keep;
    if (keep) return alone.finish(run, informed, known);
    return alone.conclude(run, rival);
  }

 private:
  template <real Real>
  struct screened {
    std::size_t index;
    detail::connected_source<Real> source;
    bool proven = false;
    double error = 0;
  };

  template <real Real>
  trial<Real> adapted(search<Real>& run, const trial<Real>& before,
                      const std::optional<detail::connected_source<Real>>& source) const {
    const bool few = run.task.numbers.size() <= few_numbers;
    trial<Real> usual = run.run(adaptation<Real>{few ? trusting : doubting, source}, before);
    trial<Real> other = run.run(adaptation<Real>{few ? doubting : trusting, source}, before);
    return clearly_better(other, usual, prior_margin) ? std::move(other) : std::move(usual);
  }

  /// A look at a source that trains nothing inside or before it.
  template <real Real>
  screened<Real> screen(search<Real>& run, const trial<Real>& start, std::size_t index) const {
    screened<Real> result{index,
                          {run.options.sources[index].function, run.task, run.summary.notes}};
    trial<Real> best = run.run(installation<Real>{result.source}, start);
    if (result.source.map_trains) {
      detail::connected_source<Real> shifted = result.source.recentred();
      trial<Real> other = run.run(installation<Real>{shifted}, start);
      if (!clearly_better(best, other, shift_margin)) {
        best = std::move(other);
        result.source = std::move(shifted);
      }
    }
    result.proven =
        clearly_better(best, start, proof_margin) && best.error < proof_share * start.error;
    // Its values may still be of use under other labels.
    result.error = result.proven ? best.error : run.run(screening, best).error;
    return result;
  }

  /// Tries the most promising in turn. Returns the trial with those that earned a place, or
  /// `rival`.
  template <real Real>
  trial<Real> recruit_sources(search<Real>& run, trial<Real> current, trial<Real> rival,
                              const std::vector<screened<Real>>& ranked) const {
    std::size_t misses = 0;
    for (const screened<Real>& each : ranked) {
      const bool first = current.members.front().recruits.empty();
      if (misses == most_misses || (run.interruption() && !(first && each.proven))) break;
      if (run.whole().room(current.members.front()) < each.source.fed.outputs()) continue;
      trial<Real> with = adapted<Real>(run, current, each.source);
      const bool helps = clearly_better(
          with, rival,
          with.error < large_help_share * rival.error ? large_help_margin : help_margin);
      source_report& report = run.summary.sources[each.index];
      if (rival.error > 0) report.gain = 1 - with.error / rival.error;
      report.recruited =
          helps || (first && each.proven && !clearly_better(rival, with, harm_margin));
      if (report.recruited)
        rival = current = std::move(with);
      else
        ++misses;
    }
    return rival;
  }
};

}  // namespace kbcc::recipe
