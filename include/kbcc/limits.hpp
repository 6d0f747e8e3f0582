#pragma once

#include <cstddef>

/// Sizes past which a network is refused. Each lies far above real use.
namespace kbcc::limits {

/// Sources within sources.
constexpr std::size_t nesting = 1000;
/// Values held while one row is evaluated, a source counted once for each use. It stops a small
/// network of shared sources from expanding exponentially.
constexpr std::size_t values = std::size_t{1} << 20;
/// Weights of one block, or of one candidate pool.
constexpr std::size_t weights = std::size_t{1} << 28;

}  // namespace kbcc::limits
