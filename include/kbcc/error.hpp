#pragma once

#include <stdexcept>

#include <kbcc/detail/text.hpp>

namespace kbcc {

/// What kbcc throws for bad data, files, shapes and options. The message names cause and place.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

template <printable... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  throw error(concat(parts...));
}

}  // namespace detail
}  // namespace kbcc
