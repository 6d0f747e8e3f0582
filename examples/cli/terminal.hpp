#pragma once

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <iostream>

#include <kbcc/training/observer.hpp>

namespace cli {

/// Shows progress on a terminal, and turns the first Ctrl-C into a stop that keeps the model.
class terminal {
 public:
  terminal() {
    std::signal(SIGINT, [](int signal) {
      interrupted_ = 1;
      std::signal(signal, SIG_DFL);
    });
  }
  ~terminal() {
    if (shown_) std::cerr << "\r\033[K" << std::flush;
  }
  terminal(const terminal&) = delete;
  terminal& operator=(const terminal&) = delete;

  [[nodiscard]] static bool interrupted() { return interrupted_ != 0; }

  kbcc::observer<> observer() {
    return {.on_epoch = [this](const kbcc::progress<>& now) {
      if (interrupted()) now.stop();
      if (!is_terminal_ || clock::now() < next_) return;
      next_ = clock::now() + std::chrono::milliseconds(100);
      shown_ = true;
      std::cerr << "\r\033[Kepoch " << now.epochs << ", " << to_string(now.phase) << " phase, "
                << now.network.hidden_units() << " hidden units, loss " << now.error << std::flush;
    }};
  }

 private:
  using clock = std::chrono::steady_clock;

  static inline volatile std::sig_atomic_t interrupted_ = 0;
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  clock::time_point next_ = clock::now();
};

}  // namespace cli
