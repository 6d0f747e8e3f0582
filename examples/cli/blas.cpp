// OpenBLAS maps a large buffer for each thread that calls it, and for each of its own threads,
// which it starts as it is loaded. Where `ulimit -v` denies a buffer, it tries again for ever.

#include "blas.hpp"

#ifdef __linux__

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

// Null with another BLAS.
extern "C" [[gnu::weak]] void* blas_memory_alloc(int);
extern "C" [[gnu::weak]] void blas_memory_free(void*);

namespace cli {
namespace {

cpu_set_t allowed_cores;

/// kbcc has threads of its own, and needs none of OpenBLAS's, which starts none on a single core.
/// OPENBLAS_NUM_THREADS cannot be set this early, since the C library has no environment yet.
void keep_to_one_core() {
  const int core = sched_getcpu();
  if (core < 0 || sched_getaffinity(0, sizeof allowed_cores, &allowed_cores) != 0) return;
  cpu_set_t one{};
  CPU_SET(static_cast<std::size_t>(core), &one);
  sched_setaffinity(0, sizeof one, &one);
}

[[gnu::used, gnu::section(".preinit_array")]] void (*before_libraries)() = keep_to_one_core;

[[gnu::constructor]] void after_libraries() {
  if (CPU_COUNT(&allowed_cores) > 0) sched_setaffinity(0, sizeof allowed_cores, &allowed_cores);
}

bool is_limited(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

bool has_room(std::size_t bytes) {
  void* const trial =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

}  // namespace

std::size_t reserve_blas_memory(std::size_t wanted) {
  if (!blas_memory_alloc || !(is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA))) return wanted;
  constexpr std::size_t buffer_bytes = std::size_t{129} << 20;
  if (!has_room(buffer_bytes))
    throw std::runtime_error(
        "out of memory: training needs 128 MiB of address space for OpenBLAS; raise ulimit -v or "
        "-d");
  std::vector<void*> buffers{blas_memory_alloc(0)};
  // No result depends on the threads, so most of the room is left for the data.
  while (buffers.size() < wanted && has_room(4 * buffers.size() * buffer_bytes))
    buffers.push_back(blas_memory_alloc(0));
  for (void* buffer : buffers) blas_memory_free(buffer);  // it keeps them for the next call
  return std::min(wanted, buffers.size());
}

}  // namespace cli

#else

std::size_t cli::reserve_blas_memory(std::size_t wanted) { return wanted; }

#endif
