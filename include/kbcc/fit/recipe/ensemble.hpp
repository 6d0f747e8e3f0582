#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include <kbcc/fit/average.hpp>
#include <kbcc/fit/outcome.hpp>
#include <kbcc/fit/pruning.hpp>

namespace kbcc::recipe {

/// How a recipe's members, one from each fold, become one model.
struct ensemble {
  std::size_t parts = 6, members = 6;  // each member holds out one part of the rows
  /// A longer table than this needs less averaging: its members fall as the root of its rows, to an
  /// even number. No part is longer than this either.
  std::size_t long_table = 10'000;
  /// As shares of the held-out error: how far a member may move as its weak units go, and how much
  /// the average must gain over one member to be worth its size.
  double pruning = 0.002, least_gain = 0.002;
  std::size_t sample_rows = 512;  // on which both are measured
  double most_harm = 0.02;        // pruning is undone if held-out rows lose more than this share

  template <real Real>
  trial<Real> hold_out(search<Real>& run) const {
    const std::size_t rows = run.task.data.rows();
    const double share = std::sqrt(static_cast<double>(long_table) / static_cast<double>(rows));
    const auto pairs =
        static_cast<std::size_t>(std::lround(share * static_cast<double>(members) / 2));
    return run.hold_out(std::max(parts, rows / long_table),
                        std::min(members, 2 * std::max<std::size_t>(pairs, 1)));
  }

  /// The squared error of the average is below the mean of the members' by their scatter about it.
  template <real Real>
  [[nodiscard]] double gain(const search<Real>& run, const trial<Real>& tried) const {
    const dataset<Real> rows = detail::sample_rows(run.rows(), sample_rows);
    std::vector<xt::xtensor<Real, 2>> all;
    all.reserve(tried.members.size());
    for (const member<Real>& each : tried.members) all.push_back(answers(run, each, rows));
    double sum = 0;
    for (std::size_t a = 0; a < all.size(); ++a)
      for (std::size_t b = 0; b < a; ++b) sum += mean_square_gap(all[a], all[b]);
    return sum / static_cast<double>(all.size() * all.size());
  }

  /// The share of `other` in the blend with `tried`'s average that has the least squared error.
  /// That is (1 - s) E1 + s E2 - s (1 - s) D, where D is the squared gap between the two.
  template <real Real>
  [[nodiscard]] double best_share(const search<Real>& run, const trial<Real>& tried,
                                  const trial<Real>& other) const {
    if (run.options.loss) return other.error <= tried.error ? 1 : 0;
    const double gained = gain(run, tried);
    double gap = -gained;  // a member is so much farther from `other` than the average is
    for (std::size_t f = 0; f < tried.members.size(); ++f) {
      const dataset<Real> rows = detail::sample_rows(run.held_out_rows(f), sample_rows / 2);
      gap += mean_square_gap(answers(run, tried.members[f], rows),
                             answers(run, other.members[f], rows)) /
             static_cast<double>(tried.members.size());
    }
    const double lead = tried.error - gained - other.error;
    return gap > std::abs(lead) ? (gap + lead) / (2 * gap) : lead >= 0 ? 1 : 0;
  }

  /// One more network for the average.
  template <real Real>
  struct blend {
    std::function<member<Real>()> make{};
    double share = 0;
  };

  /// The average, or one member trained on all the rows where that is as good, where the budgets
  /// have no room for more, or where the members build on something known.
  template <real Real>
  member<Real> combine(search<Real>& run, const trial<Real>& best, std::size_t known_blocks,
                       const blend<Real>& extra = {}) const {
    const dataset<Real> rows = sample_with_rare_rows(run.task, sample_rows);
    const double allowed = run.options.loss ? 0 : pruning * best.error;
    const auto prune = [&](member<Real>& each) {
      each.network =
          without_weak_units(each.network, inputs_for(run.task, each, rows), allowed, known_blocks);
      list_recruits_again(each, known_blocks);
    };
    const double gained = gain(run, best);
    if (known_blocks == 0 && gained > least_gain * best.error) {
      trial<Real> pruned = best;
      std::vector<member<Real>>& all = pruned.members;
      run.for_each_fold([&](std::size_t f) {
        all[f].network = behind_copies(all[f].network);
        prune(all[f]);
      });
      run.score(pruned);
      if (pruned.error > (1 + most_harm) * best.error) {
        all = best.members;
        for (member<Real>& each : all) each.network = behind_copies(each.network);
      }
      const double share = run.interruption() ? 0 : extra.share;
      std::vector<double> shares(all.size(), (1 - share) / static_cast<double>(all.size()));
      if (share > 0) {
        all.push_back(extra.make());
        all.back().network = behind_copies(all.back().network);
        shares.push_back(share);
      }
      member<Real> joined = average<Real>(all, shares);
      if (joined.network.hidden_units() <= run.options.max_units.value_or(limits::values) &&
          joined.recruits.size() <= run.options.max_recruits.value_or(limits::values)) {
        run.credit(best, gained);
        return joined;
      }
    }
    member<Real> alone = run.adopt(best);
    prune(alone);
    return alone;
  }

  /// The search for a recipe that says only how to train a member.
  template <real Real, recipe_for<Real> Recipe>
  outcome<Real> learn(search<Real>& run, const Recipe& way) const {
    const trial<Real> best = run.run(way, hold_out(run));
    return chosen(run, best, combine(run, best, run.task.start.hidden_blocks().size()));
  }

 private:
  template <real Real>
  static xt::xtensor<Real, 2> answers(const search<Real>& run, const member<Real>& each,
                                      const dataset<Real>& rows) {
    return each.network.predict(inputs_for(run.task, each, rows));
  }
};

}  // namespace kbcc::recipe
