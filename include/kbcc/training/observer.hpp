#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>

#include <kbcc/network/network.hpp>
#include <kbcc/training/result.hpp>

namespace kbcc {

template <real Real>
class model;

/// The state of a run, as an observer sees it.
template <real Real = float>
struct progress {
  const kbcc::network<Real>& network;
  phase_kind phase;
  std::size_t epochs;  // so far, over all phases
  double error;        // the loss that the latest epoch measured
  double score;        // of the best candidate, in an input phase
  bool* stop_request;
  /// Under `fit` and `minimize`, whose networks see scaled numbers: gives one of those networks as
  /// a model, which takes your own. Otherwise null.
  const std::function<model<Real>(const kbcc::network<Real>&)>* as_model = nullptr;

  /// Ends the run, with `stop_reason::cancelled`, once the observer returns.
  void stop() const { *stop_request = true; }
};

/// Set the events that you want. Each is called on the thread that trains.
template <real Real = float>
struct observer {
  std::function<void(const progress<Real>&)> on_epoch{};
  std::function<void(const progress<Real>&, const phase_result&)> on_phase{};
  std::function<void(const progress<Real>&, const recruit&)> on_recruit{};
};

namespace detail {

class stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What may end a run from outside the algorithm: its observer and its budgets.
template <real Real>
struct run_control {
  const observer<Real>& watcher;
  std::size_t max_epochs = static_cast<std::size_t>(-1);
  std::optional<double> max_seconds{};
  stopwatch clock{};
  bool cancelled = false;

  [[nodiscard]] std::optional<stop_reason> interruption(std::size_t epochs) const {
    if (cancelled) return stop_reason::cancelled;
    if (epochs >= max_epochs) return stop_reason::epoch_limit;
    if (max_seconds && clock.seconds() >= *max_seconds) return stop_reason::time_limit;
    return std::nullopt;
  }
};

}  // namespace detail
}  // namespace kbcc
