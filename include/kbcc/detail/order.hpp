#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <kbcc/detail/callback.hpp>

namespace kbcc::detail {

/// Sorts indices, keeping equals in their order. Each instance of a standard sort takes a fifth of
/// a second to compile, so the headers that `fit` needs share this one.
inline void sort_indices(std::vector<std::size_t>& indices,
                         callback<bool(std::size_t, std::size_t)> before) {
  std::vector<std::size_t> merged(indices.size());
  const std::size_t count = indices.size();
  for (std::size_t run = 1; run < count; run *= 2, indices.swap(merged)) {
    const std::size_t* const from = indices.data();
    for (std::size_t first = 0; first < count; first += 2 * run) {
      const std::size_t* const middle = from + std::min(first + run, count);
      std::merge(from + first, middle, middle, from + std::min(first + 2 * run, count),
                 merged.data() + first, before);
    }
  }
}

}  // namespace kbcc::detail
