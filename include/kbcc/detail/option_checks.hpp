#pragma once

#include <cstddef>
#include <string_view>

#include <kbcc/error.hpp>
#include <kbcc/real.hpp>

namespace kbcc::detail {

inline void check_option(bool holds, std::string_view name, std::string_view rule, double value) {
  if (!is_finite(value) || !holds) fail(name, " must be ", rule, ", got ", value);
}
inline void check_positive(std::string_view name, double value) {
  check_option(value > 0, name, "above 0", value);
}
inline void check_not_negative(std::string_view name, double value) {
  check_option(value >= 0, name, "0 or more", value);
}
inline void check_fraction(std::string_view name, double value) {
  check_option(value >= 0 && value < 1, name, "at least 0 and below 1", value);
}
inline void check_count(std::string_view name, std::size_t value, std::size_t most) {
  if (value < 1 || value > most) fail(name, " must be from 1 to ", most, ", got ", value);
}

}  // namespace kbcc::detail
