#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include <kbcc/fit/options.hpp>

namespace kbcc::detail {

/// The time budget and the requests to stop, which any thread may ask about. It also shows the
/// caller's observer the many short runs of a search as one run.
template <real Real>
class monitor {
 public:
  using model_maker = std::function<model<Real>(const network<Real>&)>;

  const stopwatch clock;
  std::vector<phase_result> phases;
  double time_share = 1;  // of `max_seconds` that may be spent for now

  explicit monitor(const fit_options<Real>& options) : options_(options) {}

  [[nodiscard]] std::optional<stop_reason> interruption() const {
    if (cancelled_ || (options_.cancel && *options_.cancel)) return stop_reason::cancelled;
    if (options_.max_seconds && clock.seconds() >= time_share * *options_.max_seconds)
      return stop_reason::time_limit;
    return std::nullopt;
  }

  /// It stops a trainer when the search must stop. With `as_model`, which must outlive it, it also
  /// records the run and tells the caller's observer.
  observer<Real> watcher(const model_maker* as_model) {
    const auto check = [this](const progress<Real>& now) {
      if (interruption()) now.stop();
    };
    if (!as_model) return {.on_epoch = check};
    const observer<Real>& user = options_.observer;
    return {.on_epoch =
                [=, this, &user](const progress<Real>& now) {
                  ++epochs_;
                  tell(user.on_epoch, now, as_model);
                  check(now);
                },
            .on_phase =
                [=, this, &user](const progress<Real>& now, const phase_result& phase) {
                  phases.push_back(phase);
                  tell(user.on_phase, now, as_model, phase);
                  check(now);
                },
            .on_recruit =
                [=, this, &user](const progress<Real>& now, const recruit& added) {
                  tell(user.on_recruit, now, as_model, added);
                }};
  }

 private:
  template <std::copy_constructible Listener, std::copy_constructible... Details>
  void tell(const Listener& listener, const progress<Real>& now, const model_maker* as_model,
            const Details&... details) {
    if (!listener) return;
    bool stop = false;
    listener({now.network, now.phase, epochs_, now.error, now.score, &stop, as_model}, details...);
    if (stop) cancelled_ = true;
  }

  const fit_options<Real>& options_;
  std::size_t epochs_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace kbcc::detail
