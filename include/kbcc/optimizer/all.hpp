#pragma once

#include <variant>

#include <kbcc/optimizer/adam.hpp>
#include <kbcc/optimizer/gradient_descent.hpp>
#include <kbcc/optimizer/irprop.hpp>
#include <kbcc/optimizer/quickprop.hpp>

namespace kbcc::optimizer {

/// An optimizer chosen at run time.
using any = std::variant<gradient_descent, quickprop, irprop, adam>;

}  // namespace kbcc::optimizer
