#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <kbcc/fit/recipe/minibatch.hpp>
#include <kbcc/fit/recipe/structure.hpp>

namespace kbcc::recipe {

/// Back-propagation of a given size. Held-out rows choose what holds it back from fitting the
/// noise.
struct layered {
  /// Each is tried in turn while it gains. Noise suits classes that lie apart in many inputs, and
  /// only blurs a numeric target; ridge suits noisy targets.
  std::vector<double> noises{0.2, 0.4, 0.8}, ridges{1, 4, 16};
  double final_length = 3;
  /// A model that is nearly right is shaken loose by steps of the usual size. So its pace is this
  /// times its root mean square error, up to the usual one.
  double pace_per_error = 3;
  /// Training that leaves held-out rows worse by so many standard errors is undone.
  double harm = 2;
  structure_test structure{};

  /// The best trial of training from `start`, and what it trained by.
  template <real Real>
  std::pair<trial<Real>, minibatch> regularized(search<Real>& run, const trial<Real>& start) const {
    minibatch way{.pace = pace(run)};
    trial<Real> best = run.run(way, start);
    const auto gains = [&](double minibatch::* setting, double value) {
      minibatch other = way;
      other.*setting = value;
      trial<Real> next = run.run(other, start);
      if (next.error >= best.error || run.interruption()) return false;
      best = std::move(next);
      way = other;
      return true;
    };
    for (const double noise : noises)
      if (!run.task.classifies() || !gains(&minibatch::noise, noise)) break;
    for (const double ridge : ridges)
      if (run.options.bias || !gains(&minibatch::ridge, ridge)) break;
    return {std::move(best), way};
  }

  template <real Real>
  outcome<Real> learn(search<Real>& run) const {
    if (run.options.epochs) return for_epochs(run);
    run.allow_time(0.5);
    const trial<Real> start = run.run(new_layers<Real>{}, hold_out_enough(run));
    auto [best, way] = regularized(run, start);
    if (run.options.from && clearly_better(start, best, harm)) {
      run.summary.notes.push_back(
          remark("Training harmed held-out rows, so the model to start from was kept as it was."));
      return chosen(run, start, run.adopt(start));
    }
    if (auto learned = structure.learn_if_found(run, best)) return std::move(*learned);
    way.length = final_length;
    best.on_all_rows = [&run, longer = way, from = best.members.front()] {
      return run.train(longer, from);
    };
    return chosen(run, best, run.adopt(best));
  }

 private:
  template <real Real>
  [[nodiscard]] double pace(const search<Real>& run) const {
    if (!run.options.from) return 1;
    const double squares =
        error_of<Real>(run.task, {run.task.start}, {}, run.where()).squared_error;
    const double error = std::sqrt(squares / static_cast<double>(run.task.data.targets.size()));
    return std::clamp(pace_per_error * error, 1e-6, 1.0);
  }

  template <real Real>
  outcome<Real> for_epochs(search<Real>& run) const {
    member<Real> start = run.train(new_layers<Real>{}, {run.task.start, run.task.lookups});
    const minibatch way{.pace = pace(run), .epochs = run.options.epochs};
    member<Real> learned = run.train(way, std::move(start));
    return {std::move(learned), run.interruption().value_or(stop_reason::epoch_limit),
            exact_goal(run.task)};
  }
};

}  // namespace kbcc::recipe
