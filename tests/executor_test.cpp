// Bundle: kernels

#include <atomic>
#include <latch>
#include <stdexcept>
#include <thread>
#include <vector>

#include <kbcc/executor.hpp>

#include "support/errors.hpp"

TEST_CASE("a thread pool runs each task once, for callers side by side too") {
  kbcc::thread_pool pool(3);
  std::vector<std::atomic<int>> calls(50);
  const auto caller = [&] {
    for (int round = 0; round < 20; ++round)
      pool.run(calls.size(), [&](std::size_t index, std::size_t worker) {
        if (worker < pool.workers()) ++calls[index];
      });
  };
  {
    const std::jthread other(caller);
    caller();
  }
  for (const std::atomic<int>& count : calls) CHECK(count.load() == 40);
}

TEST_CASE("what any worker throws reaches the caller, and the pool goes on") {
  kbcc::thread_pool pool(3);
  for (std::size_t thrower = 0; thrower < 3; ++thrower) {
    std::latch together(3);  // so that each worker takes one task
    const auto work = [&](std::size_t /*index*/, std::size_t worker) {
      together.arrive_and_wait();
      if (worker == thrower) throw std::logic_error("from a worker");
    };
    CHECK_THROWS_AS(pool.run(3, work), std::logic_error);
  }
  support::check_error([] { return kbcc::thread_pool(0).workers(); }, {"threads", "got 0"});
}
