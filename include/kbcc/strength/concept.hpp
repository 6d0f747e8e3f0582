#pragma once

#include <concepts>
#include <variant>

namespace kbcc {

/// What a schedule knows at the end of an epoch.
struct strength_state {
  double initial;   // as given in the options, or by `set_strength`
  double current;   // in the epoch that has ended
  double progress;  // the share of `max_epochs` that has gone
  double loss;
  bool solved;  // whether every row met the goal when its turn came
};

/// Gives the bias's strength for the next epoch.
template <class S>
concept single_schedule =
    std::copy_constructible<S> && requires(const S schedule, const strength_state state) {
      { schedule.next(state) } -> std::convertible_to<double>;
    };

namespace detail {
template <single_schedule... Each>
void choice_of_schedules(const std::variant<Each...>&);
}  // namespace detail

template <class S>
concept schedule_policy =
    single_schedule<S> || requires(S any) { detail::choice_of_schedules(any); };

}  // namespace kbcc
