#pragma once

#include <cstddef>

namespace cli {

/// Call it before training, which may then use so many of the `wanted` threads. Under a limit on
/// memory it takes OpenBLAS's buffers now, or throws if there is no room for one.
std::size_t reserve_blas_memory(std::size_t wanted);

}  // namespace cli
