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

#include <kbcc/detail/policy.hpp>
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
    for (std::size_t worker = 1; worker < threads; ++worker)
      helpers_.emplace_back([this, worker](const std::stop_token& stop) { serve(stop, worker); });
  }

  [[nodiscard]] std::size_t workers() const override { return helpers_.size() + 1; }

  void run(std::size_t count, const task& work) override {
    std::unique_lock lock(mutex_);
    if (work_ != nullptr) {
      lock.unlock();
      for (std::size_t index = 0; index < count; ++index) work(index, 0);
      return;
    }
    work_ = &work;
    count_ = count;
    unclaimed_ = unfinished_ = count;
    changed_.notify_all();
    drain(lock, 0);
    wait(lock, {}, [this] { return unfinished_ == 0; });
    work_ = nullptr;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void serve(const std::stop_token& stop, std::size_t worker) {
    std::unique_lock lock(mutex_);
    while (wait(lock, stop, [this] { return unclaimed_ > 0; })) drain(lock, worker);
  }

  /// An epoch can be shorter than a sleeping thread takes to wake, so it polls for a while first.
  template <std::predicate Ready>
  bool wait(std::unique_lock<std::mutex>& lock, const std::stop_token& stop, const Ready& ready) {
    using clock = std::chrono::steady_clock;
    lock.unlock();
    const auto deadline = clock::now() + std::chrono::microseconds(100);
    while (!ready() && clock::now() < deadline) std::this_thread::yield();
    lock.lock();
    return changed_.wait(lock, stop, ready);
  }

  void drain(std::unique_lock<std::mutex>& lock, std::size_t worker) {
    while (unclaimed_ > 0) {
      const std::size_t index = count_ - unclaimed_--;
      const bool wanted = !failure_;
      std::exception_ptr thrown;
      lock.unlock();
      try {
        if (wanted) (*work_)(index, worker);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      if (!failure_) failure_ = std::move(thrown);
      if (--unfinished_ == 0) changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  const task* work_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> unclaimed_ = 0;
  std::atomic<std::size_t> unfinished_ = 0;
  std::exception_ptr failure_;
  std::vector<std::jthread> helpers_;  // last, so that they stop before the rest goes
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
