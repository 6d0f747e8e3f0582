#pragma once

// A kernel is a function object with one template parameter, the lanes. It is compiled once for
// each instruction set, by being inlined into an entry point that targets that set.

#include <type_traits>

#include <kbcc/instruction_set.hpp>
#include <kbcc/math/lanes.hpp>

namespace kbcc::detail {

template <class K, class Real>
concept kernel_for = std::is_class_v<K> && real<Real>;

template <class T>
concept plain_data = std::is_trivially_copyable_v<T>;

// Arguments come by reference and the kernel takes them by value: it then reads each field once,
// and no store can be taken to change one. For the same reason the kernel is copied.
template <real Real, kernel_for<Real> Kernel, plain_data... Arguments>
[[gnu::flatten, gnu::noinline]] void run_baseline(const Kernel& kernel, const Arguments&... given) {
  Kernel(kernel).template operator()<lanes<Real, 16 / sizeof(Real)>>(given...);
}

#if defined(__x86_64__)
template <real Real, kernel_for<Real> Kernel, plain_data... Arguments>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_avx2(const Kernel& kernel,
                                                        const Arguments&... given) {
  Kernel(kernel).template operator()<lanes<Real, 32 / sizeof(Real)>>(given...);
}

template <real Real, kernel_for<Real> Kernel, plain_data... Arguments>
[[gnu::target("avx2,fma,avx512f,avx512dq,avx512vl,avx512bw"), gnu::flatten]] void run_avx512(
    const Kernel& kernel, const Arguments&... given) {
  Kernel(kernel).template operator()<lanes<Real, 64 / sizeof(Real)>>(given...);
}
#endif

template <real Real, kernel_for<Real> Kernel, plain_data... Arguments>
void dispatch([[maybe_unused]] instruction_set set, const Kernel& kernel,
              const Arguments&... given) {
#if defined(__x86_64__)
  if (set == instruction_set::avx512) return run_avx512<Real>(kernel, given...);
  if (set == instruction_set::avx2) return run_avx2<Real>(kernel, given...);
#endif
  run_baseline<Real>(kernel, given...);
}

}  // namespace kbcc::detail
