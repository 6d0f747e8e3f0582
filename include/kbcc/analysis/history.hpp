#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/analysis/probe.hpp>
#include <kbcc/training/observer.hpp>

namespace kbcc {

enum class event_kind { epoch, phase, recruit };

inline std::string_view to_string(event_kind kind) {
  constexpr std::array names{"epoch", "phase", "recruit"};
  return names[static_cast<std::size_t>(kind)];
}

/// When something was seen.
struct moment {
  event_kind event = event_kind::epoch;
  std::size_t epoch = 0;  // over all phases
  /// The index of the phase: the one under way, just ended, or that gave the recruit.
  std::size_t stage = 0;
  phase_kind phase = phase_kind::output;
  std::size_t hidden_units = 0;
};

/// One number. `subject` is "training", "pool", a probe's name or a recruit's.
struct observation {
  moment when{};
  std::string subject{};
  std::string measure{};
  double value = 0;
};

template <real Real = float>
struct snapshot {
  moment when;
  kbcc::network<Real> network;
};

template <real Real = float>
struct history_options {
  std::vector<probe<Real>> probes{};
  /// Epochs from one record to the next; 0 leaves only those at the ends of phases.
  std::size_t every = 1;
  bool snapshots = false;  // keeps the network as each output or back-propagation phase leaves it
  kbcc::goal goal{};       // for the probes' score threshold
};

/// Records a run through an observer, without changing it.
template <real Real = float>
class history {
 public:
  explicit history(history_options<Real> chosen = {}) : options_(std::move(chosen)) {
    options_.goal.validate();
  }

  /// It borrows this history, and calls `next` after each record.
  kbcc::observer<Real> observer(const kbcc::observer<Real>& next = {}) & {
    return {.on_epoch =
                [this, then = next.on_epoch](const progress<Real>& now) {
                  if (options_.every > 0 && now.epochs % options_.every == 0)
                    record(at(event_kind::epoch, now, stages_), now);
                  if (then) then(now);
                },
            .on_phase =
                [this, then = next.on_phase](const progress<Real>& now, const phase_result& phase) {
                  const moment when = at(event_kind::phase, now, stages_++);
                  record(when, now);
                  if (options_.snapshots && now.phase != phase_kind::input)
                    snapshots_.push_back({when, now.network});
                  if (then) then(now, phase);
                },
            .on_recruit =
                [this, then = next.on_recruit](const progress<Real>& now, const recruit& added) {
                  const moment when = at(event_kind::recruit, now, stages_ > 0 ? stages_ - 1 : 0);
                  observations_.push_back({when, added.name, "score", added.score});
                  if (then) then(now, added);
                }};
  }

  [[nodiscard]] const std::vector<observation>& observations() const { return observations_; }
  [[nodiscard]] const std::vector<snapshot<Real>>& snapshots() const { return snapshots_; }

 private:
  static moment at(event_kind event, const progress<Real>& now, std::size_t stage) {
    return {event, now.epochs, stage, now.phase, now.network.hidden_units()};
  }

  /// The network stands still during an input phase, so its loss is given once, and no probes.
  void record(const moment& when, const progress<Real>& now) {
    const bool resting = now.phase == phase_kind::input;
    if (!resting || when.event == event_kind::phase)
      observations_.push_back({when, "training", "loss", now.error});
    if (resting) {
      observations_.push_back({when, "pool", "score", now.score});
      return;
    }
    for (const probe<Real>& each : options_.probes) {
      const probe_scores scores = measure_probe(each, now);
      observations_.push_back({when, each.name, "rmse", scores.rmse});
      observations_.push_back({when, each.name, "correct", scores.correct});
    }
  }

  probe_scores measure_probe(const probe<Real>& each, const progress<Real>& now) const {
    try {
      if (now.as_model) return measure((*now.as_model)(now.network), each.data, options_.goal);
      return measure(now.network, each.data, options_.goal);
    } catch (const error& cause) {
      detail::fail("the probe '", each.name, "': ", cause.what());
    }
  }

  history_options<Real> options_;
  std::vector<observation> observations_;
  std::vector<snapshot<Real>> snapshots_;
  std::size_t stages_ = 0;
};

}  // namespace kbcc
