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

[[noreturn, gnu::cold, gnu::noinline]] inline void fail_with(
    std::initializer_list<text_part> parts) {
  throw error(joined_parts(parts));
}

template <printable... Parts>
[[noreturn, gnu::cold]] void fail(const Parts&... parts) {
  fail_with({parts...});
}

}  // namespace detail
}  // namespace kbcc
