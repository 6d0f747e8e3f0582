#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <cstddef>
#include <cstring>
#include <limits>
#include <source_location>
#include <vector>

#include <kbcc/instruction_set.hpp>
#include <kbcc/real.hpp>

namespace support {

/// Made at run time, as a user's data is: under -ffast-math a compiler may drop such a constant.
template <kbcc::real Real>
[[gnu::noinline]] void set_special(Real& value, kbcc::detail::bits_of<Real> mantissa) {
  const volatile auto hidden = kbcc::detail::exponent_mask<Real> | mantissa;
  const auto bits = hidden;
  std::memcpy(&value, &bits, sizeof value);
}

template <kbcc::real Real>
struct special {
  Real value{};
  explicit special(bool quiet) {
    set_special(
        value,
        quiet ? kbcc::detail::bits_of<Real>{1} << (kbcc::detail::mantissa_bits<Real> - 1) : 0);
  }
};
template <kbcc::real Real>
inline const Real not_a_number = special<Real>(true).value;
template <kbcc::real Real>
inline const Real infinity = special<Real>(false).value;

/// What rounding may cost in a few dozen operations.
template <kbcc::real Real>
constexpr double rounding = 100 * std::numeric_limits<Real>::epsilon();

/// Checks a difference against `tolerance`, which is relative for numbers above 1.
inline void check_close(double actual, double expected, double tolerance,
                        std::source_location place = std::source_location::current()) {
  const bool close = kbcc::detail::is_finite(actual) &&
                     std::abs(actual - expected) <= tolerance * std::fmax(1, std::abs(expected));
  CHECK_MESSAGE(close, "line ", place.line(), ": ", actual, " is off ", expected, " by ",
                actual - expected);
}

/// Every instruction set that this machine has.
inline std::vector<kbcc::instruction_set> instruction_sets() {
  std::vector<kbcc::instruction_set> sets;
  for (int set = 0; set <= static_cast<int>(kbcc::best_instruction_set()); ++set)
    sets.push_back(static_cast<kbcc::instruction_set>(set));
  return sets;
}

}  // namespace support
