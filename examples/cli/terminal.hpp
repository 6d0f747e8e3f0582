#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <iostream>

#include <kbcc/training/observer.hpp>

namespace cli {

/// Shows progress on a terminal, and turns the first Ctrl-C or SIGTERM into a request to stop.
class terminal {
 public:
  terminal() {
    for (const int each : {SIGINT, SIGTERM}) {
      std::signal(each, [](int signal) {
        interrupted = true;
        std::signal(signal, SIG_DFL);
      });
    }
  }
  ~terminal() {
    if (shown_) std::cerr << "\r\033[K" << std::flush;
  }
  terminal(const terminal&) = delete;
  terminal& operator=(const terminal&) = delete;

  static inline std::atomic<bool> interrupted = false;

  kbcc::observer<> observer() {
    if (isatty(STDERR_FILENO) == 0) return {};
    return {.on_epoch = [this](const kbcc::progress<>& now) {
      if (clock::now() < next_) return;
      next_ = clock::now() + std::chrono::milliseconds(100);
      shown_ = true;
      std::cerr << "\r\033[Kepoch " << now.epochs << ", " << to_string(now.phase) << " phase, "
                << now.network.hidden_units() << " hidden units, loss " << now.error << std::flush;
    }};
  }

 private:
  using clock = std::chrono::steady_clock;

  bool shown_ = false;
  clock::time_point next_ = clock::now();
};

}  // namespace cli
