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
/// What may be added to a file's own contents where a format cannot share a source, or a block
/// must hold a sparse layer's absent weights.
constexpr std::size_t expanded_blocks = std::size_t{1} << 15;
constexpr std::size_t expanded_weights = std::size_t{1} << 21;
/// Of one input column, and of a target.
constexpr std::size_t categories = 1'000'000;
constexpr std::size_t classes = 10'000;

}  // namespace kbcc::limits
