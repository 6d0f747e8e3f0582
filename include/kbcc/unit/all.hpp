#pragma once

#include <tuple>

#include <kbcc/unit/asymmetric_sigmoid.hpp>
#include <kbcc/unit/gaussian.hpp>
#include <kbcc/unit/linear.hpp>
#include <kbcc/unit/relu.hpp>
#include <kbcc/unit/sigmoid.hpp>
#include <kbcc/unit/sine.hpp>
#include <kbcc/unit/smooth_relu.hpp>
#include <kbcc/unit/softmax.hpp>
#include <kbcc/unit/tanh.hpp>

namespace kbcc::unit {

/// The units that files and command lines may name.
using all = std::tuple<sigmoid, asymmetric_sigmoid, tanh, gaussian, sine, relu, smooth_relu, linear,
                       softmax>;

}  // namespace kbcc::unit
