#pragma once

#include <cstdint>

namespace kbcc::detail {

/// Flushes denormals to zero on this thread while it lives. Saturated units and decayed weights
/// breed them, and each can cost a hundred cycles.
class flush_denormals {
 public:
  flush_denormals() : saved_(read()) { write(saved_ | flush); }
  ~flush_denormals() { write(saved_); }
  flush_denormals(const flush_denormals&) = delete;
  flush_denormals& operator=(const flush_denormals&) = delete;

 private:
#if defined(__x86_64__)
  using word = std::uint32_t;
  static constexpr word flush = 0x8040;  // MXCSR: flush to zero, denormals are zero
  static word read() { return __builtin_ia32_stmxcsr(); }
  static void write(word state) { __builtin_ia32_ldmxcsr(state); }
#elif defined(__aarch64__)
  using word = std::uint64_t;
  static constexpr word flush = word{1} << 24;  // FPCR.FZ
  static word read() {
    word state = 0;
    asm volatile("mrs %0, fpcr" : "=r"(state));
    return state;
  }
  static void write(word state) { asm volatile("msr fpcr, %0" : : "r"(state) : "memory"); }
#else
  using word = std::uint32_t;
  static constexpr word flush = 0;
  static word read() { return 0; }
  static void write(word /*state*/) {}
#endif
  word saved_;
};

}  // namespace kbcc::detail
