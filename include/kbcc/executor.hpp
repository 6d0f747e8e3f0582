#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/instruction_set.hpp>

namespace kbcc {

/// Runs tasks, perhaps side by side. Derive from it to use the host program's own threads.
class executor {
 public:
  using task = std::function<void(std::size_t index, std::size_t worker)>;

  virtual ~executor() = default;
  [[nodiscard]] virtual std::size_t workers() const = 0;
  /// Calls `work` once for each index below `count`, and returns when all are done. Calls that
  /// overlap get different `worker` numbers below `workers()`. It rethrows what a task throws.
  virtual void run(std::size_t count, const task& work) = 0;
};

/// The calling thread and `threads - 1` more. A caller that finds it busy works alone.
class thread_pool final : public executor {
 public:
  explicit thread_pool(std::size_t threads) {
    detail::check_count("threads", threads, 1024);
    helpers_ = std::vector<std::thread>(threads - 1);
    try {
      for (std::size_t worker = 1; worker < threads; ++worker)
        helpers_[worker - 1] = std::thread([this, worker] { serve(worker); });
    } catch (...) {
      stop();
      throw;
    }
  }
  ~thread_pool() override { stop(); }

  [[nodiscard]] std::size_t workers() const override { return helpers_.size() + 1; }

  void run(std::size_t count, const task& work) override {
    if (busy_.exchange(true)) {
      for (std::size_t index = 0; index < count; ++index) work(index, 0);
      return;
    }
    work_ = &work;
    failed_ = false;
    front_ = 0;
    back_ = unfinished_ = count;
    unclaimed_ = count;  // last: this lets the helpers in
    wake();
    drain(0);
    wait([this] { return unfinished_ == 0; });
    const std::exception_ptr failure = std::exchange(failure_, nullptr);
    busy_ = false;
    if (failure) std::rethrow_exception(failure);
  }

 private:
  void serve(std::size_t worker) {
    while (!stopping_) {
      drain(worker);
      wait([this] { return unclaimed_ > 0 || stopping_; });
    }
  }

  void stop() {
    stopping_ = true;
    wake();
    for (std::thread& helper : helpers_)
      if (helper.joinable()) helper.join();
  }

  /// An epoch can be shorter than a sleeping thread takes to wake, so it polls for a while first.
  template <std::predicate Ready>
  void wait(const Ready& ready) {
    using clock = std::chrono::steady_clock;
    const auto deadline = clock::now() + std::chrono::microseconds(500);
    while (!ready() && clock::now() < deadline) std::this_thread::yield();
    if (ready()) return;
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, ready);
    --sleepers_;
  }

  void wake() {
    if (sleepers_ == 0) return;
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }

  /// Workers start from opposite ends, so that each tends to get the rows that are in its cache.
  void drain(std::size_t worker) {
    for (std::size_t left = unclaimed_; left > 0; left = unclaimed_) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      const std::size_t index = worker % 2 == 0 ? front_++ : --back_;
      try {
        if (!failed_) (*work_)(index, worker);
      } catch (...) {
        if (!failed_.exchange(true)) failure_ = std::current_exception();
      }
      if (--unfinished_ == 0) wake();
    }
  }

  const task* work_ = nullptr;
  std::atomic<std::size_t> unclaimed_ = 0, unfinished_ = 0, front_ = 0, back_ = 0, sleepers_ = 0;
  std::atomic<bool> busy_ = false, failed_ = false, stopping_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::thread> helpers_;
};

/// Where a trainer's arithmetic runs. The number of threads never changes a result.
struct execution {
  std::size_t threads = 1;
  instruction_set set = best_instruction_set();
  std::shared_ptr<kbcc::executor> executor{};  // if given, used in place of `threads`

  /// The same, with the executor made, so that several trainers share one.
  [[nodiscard]] execution started() const {
    return {threads, detail::supported(set),
            executor ? executor : std::make_shared<thread_pool>(threads)};
  }
};

}  // namespace kbcc
