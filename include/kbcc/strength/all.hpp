#pragma once

#include <variant>

#include <kbcc/strength/annealed.hpp>
#include <kbcc/strength/constant.hpp>
#include <kbcc/strength/feedback.hpp>

namespace kbcc::strength {

/// A schedule chosen at run time.
using any = std::variant<constant, annealed, feedback>;

}  // namespace kbcc::strength
