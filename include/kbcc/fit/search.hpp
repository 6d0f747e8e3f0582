#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <deque>
#include <numeric>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include <kbcc/data/folds.hpp>
#include <kbcc/fit/constant.hpp>
#include <kbcc/fit/detail/make_problem.hpp>
#include <kbcc/fit/fitted.hpp>
#include <kbcc/fit/fold.hpp>
#include <kbcc/fit/measure.hpp>
#include <kbcc/fit/trial.hpp>

namespace kbcc {

/// One call of `fit` or `minimize`. It owns the folds, budgets, seeds, threads, progress and notes,
/// and runs recipes: on each fold, to be judged by held-out rows, or on all the rows.
template <real Real = float>
class search {
  detail::monitor<Real> monitor_;  // first, so that its clock counts the encoding

 public:
  const fit_options<Real>& options;
  problem<Real> task;
  fit_summary summary;

  /// The options must outlive it.
  search(const table& rows, const fit_options<Real>& chosen)
      : monitor_(chosen),
        options(chosen),
        task(detail::make_problem(rows, chosen)),
        where_(chosen.execution.started()),
        random_(chosen.seed) {
    summary.rows = task.data.rows();
    summary.notes = std::move(task.notes);
  }

  [[nodiscard]] const execution& where() const { return where_; }
  [[nodiscard]] std::optional<stop_reason> interruption() const { return monitor_.interruption(); }
  /// Whether `max_seconds` leaves as much time as has been spent.
  [[nodiscard]] bool has_time_to_repeat() const {
    return !interruption() &&
           (!options.max_seconds || 2 * monitor_.clock.seconds() < *options.max_seconds);
  }
  /// Until the next call, only this share of `max_seconds` may have been spent.
  void allow_time(double share) { monitor_.time_share = share; }
  [[nodiscard]] dataset_view<Real> rows() const { return lent_if_large(task.data); }

  /// Cuts the rows into `parts`, and makes a fold of each of the first `members`, which holds that
  /// part out. With the caller's validation rows, each fold trains on all and holds those out.
  /// Returns the trial of the network that learning starts from.
  trial<Real> hold_out(std::size_t parts, std::size_t members) {
    folds_.clear();
    held_out_.clear();
    std::vector<std::size_t> part_of;
    if (!task.validation) {
      part_of = detail::assign_folds(detail::strata(rows()), task.groups, parts, random_.next());
      members = std::min(members, std::ranges::max(part_of) + 1);
    }
    for (std::size_t f = 0; f < members || folds_.empty(); ++f) {
      auto [training, held] = detail::split_fold(part_of, f);
      if (held.size() > training.size()) continue;  // a large group would leave too little to learn
      for (const std::size_t row : held) held_out_.emplace_back(folds_.size(), row);
      const dataset_view<Real> unseen =
          task.validation ? lent_if_large(*task.validation) : rows().select(std::move(held));
      folds_.push_back({task.validation ? rows() : rows().select(std::move(training)), unseen,
                        judge_of(task, unseen, {}, members > 1 ? alone_ : where_)});
    }
    baseline_ = {};
    for (const split& each : folds_)
      baseline_.members.push_back({constant_answer(task, each.training), task.lookups});
    baseline_.on_all_rows = [this] {
      return member<Real>{constant_answer(task, rows()), task.lookups};
    };
    score(baseline_);
    if (!options.from) return baseline_;
    trial<Real> start{.members = std::vector(folds_.size(), member<Real>{task.start}),
                      .on_all_rows = [this] { return member<Real>{task.start}; }};
    score(start);
    return start;
  }

  /// The trial of always answering the mean.
  [[nodiscard]] const trial<Real>& baseline() const { return baseline_; }
  [[nodiscard]] const dataset_view<Real>& training_rows(std::size_t f) const {
    return folds_.at(f).training;
  }

  [[nodiscard]] const dataset_view<Real>& held_out_rows(std::size_t f) const {
    return folds_.at(f).unseen;
  }

  /// The fold and the row of one of a trial's `row_errors`, unless those are validation rows.
  [[nodiscard]] std::pair<std::size_t, std::size_t> held_out_at(std::size_t index) const {
    return held_out_.at(index);
  }

  /// Takes each member of a trial through a recipe's stages, and returns the best of those.
  template <recipe_for<Real> Recipe>
  trial<Real> run(const Recipe& way, const trial<Real>& from) {
    if constexpr (requires { way.stopping; })
      return run_stages(erased(way), way.stopping, from);
    else
      return run_stages(erased(way), {}, from);
  }

  /// Takes one member through all of a recipe's stages, on all the rows or on `given` ones.
  template <recipe_for<Real> Recipe>
  member<Real> train(const Recipe& way, member<Real> from, const dataset<Real>* given = nullptr) {
    return train_stages(erased(way), std::move(from), static_cast<std::size_t>(-1), given);
  }

  /// The fold of all the rows, or of `given` ones, for work that is not in stages.
  fold<Real> whole(const dataset<Real>* given = nullptr) {
    return {task,         options,        monitor_, given ? lent_if_large(*given) : rows(),
            std::nullopt, random_.next(), where_};
  }

  /// Sets a trial's errors from its members.
  void score(trial<Real>& judged) {
    std::vector<std::vector<double>> errors(folds_.size());
    for_each_fold([&](std::size_t f) { errors[f] = held_out_errors(f, judged.members[f]); });
    pool(errors, judged);
  }

  /// Calls `work(f)` for each fold, side by side. The first stays on the calling thread, where the
  /// caller's observer expects its events.
  void for_each_fold(detail::callback<void(std::size_t)> work) {
    if (folds_.size() == 1) return work(0);
    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<std::size_t> next = 1;
    bool first_begun = false;
    where_.executor->run(folds_.size(), [&](std::size_t /*index*/, std::size_t /*worker*/) {
      const bool first = std::this_thread::get_id() == caller && !std::exchange(first_begun, true);
      if (const std::size_t f = first ? 0 : next++; f < folds_.size()) work(f);
    });
    if (!first_begun) work(0);
  }

  /// Says that a trial chose the model, and gives the member that learns in its way from all the
  /// rows. One of its own members stands in where those are all the rows, or time has run out.
  member<Real> adopt(const trial<Real>& best) {
    credit(best);
    allow_time(1);
    if (task.validation || interruption()) return best.members.front();
    const std::size_t first = monitor_.phases.size();
    member<Real> retrained = best.on_all_rows();
    // A new start can be an unlucky one, which shows even on the rows that it has seen.
    const auto loss = [this](const member<Real>& each) {
      return error_of(task, each, {}, where_).loss;
    };
    const member<Real>& least = *std::ranges::min_element(best.members, {}, loss);
    if (loss(retrained) > (interruption() ? 1 : unlucky_ratio) * loss(least)) return least;
    summary.path = {phases_from(first), first};
    return retrained;
  }

  /// Says that a trial's members are the model, which has less error than they have by `gain`.
  void credit(const trial<Real>& best, double gain = 0) {
    if (options.loss) gain = 0;  // which is known for squared error alone
    if (baseline_.error > 0)
      summary.held_out_error = std::max(best.error - gain, best.error / 2) / baseline_.error;
    summary.path = {best.phases, task.validation ? 0 : monitor_.phases.size()};
  }

  /// Ends the search. `wanted` decides whether the rows count as solved.
  fit_summary conclude(stop_reason reason, const member<Real>& learned, const goal& wanted) {
    summary.error = error_of(task, learned, wanted, where_);
    summary.reason = reason;
    summary.phases = std::move(monitor_.phases);
    summary.recruits = learned.recruits;
    summary.seconds = monitor_.clock.seconds();
    return std::move(summary);
  }

 private:
  using any_recipe = std::function<learner<Real>(fold<Real>&)>;

  static constexpr double unlucky_ratio = 1.5;

  struct split {
    dataset_view<Real> training, unseen;
    detail::network_error<Real> held_out;
  };

  template <recipe_for<Real> Recipe>
  static any_recipe erased(const Recipe& way) {
    return [way](fold<Real>& part) -> learner<Real> { return way.start(part); };
  }

  trial<Real> run_stages(const any_recipe& way, const stage_rule& rule, const trial<Real>& from) {
    std::deque<fold<Real>> parts;
    for (std::size_t f = 0; f < folds_.size(); ++f)
      parts.emplace_back(task, options, monitor_, folds_[f].training, f, random_.next(),
                         folds_.size() > 1 ? alone_ : where_);
    std::vector<learner<Real>> learners(folds_.size());
    std::vector<std::vector<double>> errors(folds_.size());
    std::vector<char> more(folds_.size(), 1);
    const std::size_t first_phase = monitor_.phases.size();
    trial<Real> now = from, best;
    double least = 0;
    for (std::size_t stages = 1, idle = 0;; ++stages) {
      for_each_fold([&](std::size_t f) {
        if (!more[f]) return;
        if (stages == 1) learners[f] = way(parts[f]);
        more[f] = learners[f](now.members[f]);
        errors[f] = held_out_errors(f, now.members[f]);
      });
      pool(errors, now);
      if (stages == 1 ||
          (now.error < (1 - rule.gain) * least &&
           (rule.standard_errors == 0 || clearly_better(now, best, rule.standard_errors)))) {
        best = now;
        std::ranges::copy(phases_from(first_phase), std::back_inserter(best.phases));
        best.on_all_rows = [this, way, stages, start = from.on_all_rows] {
          return train_stages(way, start(), stages, nullptr);
        };
        least = stages == 1 ? now.error : std::min(least, now.error);
        idle = 0;
      } else if (now.error > (1 + rule.rise) * least && least >= rule.precise * baseline_.error &&
                 ++idle >= rule.patience) {
        return best;
      }
      if (std::ranges::count(more, 1) == 0 || interruption()) return best;
    }
  }

  member<Real> train_stages(const any_recipe& way, member<Real> learned, std::size_t stages,
                            const dataset<Real>* given) {
    fold<Real> all = whole(given);
    const learner<Real> next = way(all);
    while (next(learned) && --stages > 0 && !interruption()) {
    }
    return learned;
  }

  std::vector<double> held_out_errors(std::size_t f, const member<Real>& judged) {
    folds_[f].held_out.lookups.set_tables(judged.lookups);
    return folds_[f].held_out.row_errors(judged.network, options.loss.has_value());
  }

  /// Where all folds hold out the caller's rows, each of those gets the mean of its errors.
  void pool(const std::vector<std::vector<double>>& errors, trial<Real>& into) const {
    constexpr double overflowed = 1e100;
    const auto repeats = static_cast<double>(task.validation ? errors.size() : 1);
    into.row_errors.clear();
    for (const std::vector<double>& each : errors) {
      const std::size_t first = task.validation ? 0 : into.row_errors.size();
      into.row_errors.resize(first + each.size());
      for (std::size_t r = 0; r < each.size(); ++r)
        into.row_errors[first + r] += (detail::is_finite(each[r]) ? each[r] : overflowed) / repeats;
    }
    into.error = std::accumulate(into.row_errors.begin(), into.row_errors.end(), 0.0) /
                 static_cast<double>(into.row_errors.size());
  }

  [[nodiscard]] std::vector<std::size_t> phases_from(std::size_t first) const {
    std::vector<std::size_t> phases(monitor_.phases.size() - first);
    std::iota(phases.begin(), phases.end(), first);
    return phases;
  }

  execution where_;
  execution alone_ = execution{.set = where_.set}.started();
  random_generator random_;
  std::vector<split> folds_;
  std::vector<std::pair<std::size_t, std::size_t>> held_out_;
  trial<Real> baseline_;
};

}  // namespace kbcc
