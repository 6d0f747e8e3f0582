#pragma once

#include <variant>

#include <kbcc/loss/cross_entropy.hpp>
#include <kbcc/loss/squared_error.hpp>

namespace kbcc::loss {

/// A loss chosen at run time.
using any = std::variant<squared_error, cross_entropy>;

}  // namespace kbcc::loss
