#pragma once

// A kernel is a lambda with one template parameter, the lanes. It is compiled once for each
// instruction set, by being inlined into an entry point that targets that set.

#include <concepts>

#include <kbcc/instruction_set.hpp>
#include <kbcc/math/lanes.hpp>

namespace kbcc::detail {

template <class K, class Real>
concept kernel_for = std::copy_constructible<K> && real<Real>;

// Each entry point copies its kernel, so that no store can be taken to change what it captured.
template <real Real, kernel_for<Real> Kernel>
[[gnu::flatten, gnu::noinline]] void run_baseline(const Kernel& kernel) {
  Kernel(kernel).template operator()<lanes<Real, 16 / sizeof(Real)>>();
}

#if defined(__x86_64__)
template <real Real, kernel_for<Real> Kernel>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_avx2(const Kernel& kernel) {
  Kernel(kernel).template operator()<lanes<Real, 32 / sizeof(Real)>>();
}

template <real Real, kernel_for<Real> Kernel>
[[gnu::target("avx2,fma,avx512f,avx512dq,avx512vl,avx512bw"), gnu::flatten]] void run_avx512(
    const Kernel& kernel) {
  Kernel(kernel).template operator()<lanes<Real, 64 / sizeof(Real)>>();
}
#endif

template <real Real, kernel_for<Real> Kernel>
void dispatch([[maybe_unused]] instruction_set set, const Kernel& kernel) {
#if defined(__x86_64__)
  if (set == instruction_set::avx512) return run_avx512<Real>(kernel);
  if (set == instruction_set::avx2) return run_avx2<Real>(kernel);
#endif
  run_baseline<Real>(kernel);
}

}  // namespace kbcc::detail
