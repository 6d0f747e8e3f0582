#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/detail/archive.hpp>

namespace kbcc {

/// Why training ended. Except where noted, the network is as the last step left it.
enum class stop_reason {
  solved,  // the network meets the goal on every training row
  epoch_limit,
  recruit_limit,
  time_limit,
  stagnated,       // the error, or the best score, no longer changes
  no_improvement,  // held-out rows no longer gain; the network is the best one seen
  contradiction,   // equal inputs have different targets; all that can be learned has been
  diverged,        // a number overflowed; the network is the last whose error was near the least
  cancelled        // by an observer
};

inline std::string_view to_string(stop_reason reason) {
  constexpr std::array names{"solved",        "epoch_limit", "recruit_limit",
                             "time_limit",    "stagnated",   "no_improvement",
                             "contradiction", "diverged",    "cancelled"};
  return names[static_cast<std::size_t>(reason)];
}

enum class phase_kind { output, input, backprop };

inline std::string_view to_string(phase_kind kind) {
  constexpr std::array names{"output", "input", "backprop"};
  return names[static_cast<std::size_t>(kind)];
}

/// How a network does on the training rows.
struct training_error {
  double loss = 0;           // summed over outputs, averaged over rows
  double squared_error = 0;  // (y - t)^2 summed over outputs and rows: E of both papers
  std::size_t misses = 0;    // outputs, over all rows, not within the score threshold
  bool solved = false;

  void exchange(detail::archive& io) { io(loss, squared_error, misses, solved); }
};

struct phase_result {
  phase_kind kind = phase_kind::output;
  stop_reason reason = stop_reason::epoch_limit;
  std::size_t epochs = 0;
  double error = 0;  // the network's loss at the end
  double score = 0;  // of the best candidate, in an input phase
  double seconds = 0;
};

struct recruit {
  std::string name{};  // of the unit or the source
  bool is_source = false;
  std::size_t outputs = 1;
  std::size_t candidate = 0;  // its entry in the pool's list
  double score = 0;
};

struct training_result {
  stop_reason reason = stop_reason::epoch_limit;
  training_error error{};  // of the network returned
  std::vector<phase_result> phases{};
  std::vector<recruit> recruits{};

  [[nodiscard]] bool solved() const { return error.solved; }

  /// The epochs and seconds of all phases of one kind.
  [[nodiscard]] phase_result total(phase_kind kind) const {
    phase_result sum{.kind = kind};
    for (const phase_result& phase : phases) {
      if (phase.kind != kind) continue;
      sum.epochs += phase.epochs;
      sum.seconds += phase.seconds;
    }
    return sum;
  }
  [[nodiscard]] std::size_t epochs() const {
    std::size_t sum = 0;
    for (const phase_result& phase : phases) sum += phase.epochs;
    return sum;
  }

  template <std::same_as<detail::archive> Archive>  // compiled only where it is used
  void exchange(Archive& io) {
    io.choice(reason, stop_reason::cancelled);
    io(error);
    for (phase_result& each : io.resized(phases)) {
      io.choice(each.kind, phase_kind::backprop);
      io.choice(each.reason, stop_reason::cancelled);
      io(each.epochs, each.error, each.score, each.seconds);
    }
    for (recruit& each : io.resized(recruits))
      io(io.resized(each.name), each.is_source, each.outputs, each.candidate, each.score);
  }
};

}  // namespace kbcc
