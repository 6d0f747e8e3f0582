#pragma once

#include <variant>

#include <kbcc/bias/decay.hpp>
#include <kbcc/bias/exponential.hpp>
#include <kbcc/bias/hyperbolic.hpp>
#include <kbcc/bias/none.hpp>
#include <kbcc/bias/quadratic.hpp>
#include <kbcc/bias/rumelhart.hpp>

namespace kbcc::bias {

/// A bias chosen at run time.
using any = std::variant<none, decay, quadratic, rumelhart, hyperbolic, exponential>;

}  // namespace kbcc::bias
