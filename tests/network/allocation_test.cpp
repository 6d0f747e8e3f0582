// Bundle: core

#include <cstdlib>
#include <new>

#include "support/samples.hpp"

namespace {

thread_local std::size_t allocations = 0;

[[gnu::noinline]] void* counted_allocation(std::size_t size, std::size_t alignment) {
  ++allocations;
  if (void* memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment))
    return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void release(void* memory) { std::free(memory); }

}  // namespace

// The array forms call these.
void* operator new(std::size_t size) { return counted_allocation(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return operator new(size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted_allocation(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}

TEST_CASE("one-row prediction allocates nothing") {
  const auto net = support::random_network(3, 2, 2, 3);
  const std::size_t at_start = allocations;
  kbcc::workspace<double> memory = net.make_workspace();
  const std::size_t prepared = allocations;
  net.predict(std::array{0.1, 0.2, 0.3}, memory);
  const std::size_t made = allocations - prepared;
  CHECK(prepared > at_start);  // so the count does see aligned buffers
  CHECK(made == 0);
}

TEST_CASE("learning one pattern allocates nothing, from the first on") {
  namespace optimizer = kbcc::optimizer;
  for (const auto& bias : support::biases(0.01)) {
    for (const optimizer::any& rule : {optimizer::any{}, optimizer::any{optimizer::adam{}}}) {
      support::backprop trainer(support::random_network(3, 2, 2, 3),
                                {.optimizer = rule, .bias = bias});
      const std::size_t prepared = allocations;
      for (int step = 0; step < 3; ++step)
        trainer.learn(std::array{0.1, 0.2, 0.3}, std::array{0.5, -0.5});
      const std::size_t made = allocations - prepared;
      CHECK(made == 0);
    }
  }
}
