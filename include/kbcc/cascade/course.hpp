#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>

#include <kbcc/cascade/phase.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/training/result.hpp>

namespace kbcc {

/// Learning cessation (Shultz and Doty): growth ends when recruits no longer change the error.
struct cessation_options {
  double change = 0.01;      // a real change, as a share of the previous output phase's error
  std::size_t patience = 2;  // fruitless recruits in a row that are let pass

  void validate() const { detail::check_not_negative("the change for cessation", change); }
};

namespace detail {

struct cessation_count {
  double previous = -1;  // no output phase has ended yet
  std::size_t fruitless = 0;

  void add(const cessation_options& options, double error) {
    const bool changed = previous < 0 || std::abs(error - previous) > options.change * previous;
    fruitless = changed ? 0 : fruitless + 1;
    previous = error;
  }
};

enum class cascade_step { outputs, candidates, recruit };

/// Where a cascade stands in its cycle. The trainer keeps it, and not its loops, so that a run can
/// stop or be saved after any epoch and go on as if it had not.
struct cascade_course {
  cascade_step step = cascade_step::outputs;
  std::size_t epochs = 0;  // of the phase under way
  stagnation test{};
  double score = 0;
  bool over = false;
  stop_reason reason = stop_reason::epoch_limit;  // why it is

  void move_to(cascade_step next) {
    if (next != step) *this = {next};
  }
  /// Runs `epoch()`, which says why if the phase is over, unless it has had all its epochs.
  template <std::invocable Epoch>
  void run(const phase_options& limits, const Epoch& epoch) {
    // Candidates start on a plateau, so they cannot stagnate before one real change.
    if (epochs == 0)
      test = {limits, step == cascade_step::candidates ? limits.max_epochs : limits.patience};
    const std::optional<stop_reason> end =
        epochs < limits.max_epochs ? epoch() : stop_reason::epoch_limit;
    over = end.has_value();
    reason = end.value_or(stop_reason::epoch_limit);
  }

  void exchange(archive& io) {
    io.choice(step, cascade_step::recruit);
    io.choice(reason, stop_reason::cancelled);
    io(epochs, test, score, over);
  }
};

}  // namespace detail
}  // namespace kbcc
