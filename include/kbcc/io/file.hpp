#pragma once

// Whole files as strings, for figures and whatever else has no `save` of its own.

#include <kbcc/detail/file.hpp>

namespace kbcc {

using detail::check_writable;
using detail::read_file;
using detail::write_file;

}  // namespace kbcc
