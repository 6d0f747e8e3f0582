#pragma once

#include <string_view>

#include <kbcc/error.hpp>

namespace kbcc {

/// Each includes those before it. `baseline` is 16-byte vectors: SSE2 on x86-64, NEON on AArch64.
enum class instruction_set { baseline, avx2, avx512 };

inline std::string_view to_string(instruction_set set) {
  if (set == instruction_set::baseline) return "baseline";
  return set == instruction_set::avx2 ? "avx2" : "avx512";
}

/// The widest set that this processor and its operating system support.
inline instruction_set best_instruction_set() {
#if defined(__x86_64__)
  __builtin_cpu_init();  // a caller's static initialiser may run before the compiler's own
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return instruction_set::baseline;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  return avx512 ? instruction_set::avx512 : instruction_set::avx2;
#else
  return instruction_set::baseline;
#endif
}

namespace detail {

inline instruction_set supported(instruction_set set) {
  if (set > best_instruction_set()) fail("this processor has no ", to_string(set));
  return set;
}

}  // namespace detail
}  // namespace kbcc
