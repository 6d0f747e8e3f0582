#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string_view>

#include <kbcc/network/network_source.hpp>

namespace kbcc::detail {

struct network_size {
  std::uint64_t blocks = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t weights = std::numeric_limits<std::uint64_t>::max();
};

/// With each use of a source counted. `sizes` gains an entry for each distinct network.
template <real Real>
network_size expanded_size(const network<Real>& net,
                           std::map<const network<Real>*, network_size>& sizes) {
  if (const auto known = sizes.find(&net); known != sizes.end()) return known->second;
  network_size total{net.blocks().size(), net.weight_count()};
  for (const block<Real>& each : net.blocks()) {
    if (const network_source<Real>* nested = as_network(each.function())) {
      const network_size inner = expanded_size(*nested->network(), sizes);
      total = {total.blocks + inner.blocks, total.weights + inner.weights};
    }
  }
  return sizes[&net] = total;
}

/// For formats that cannot share a source: refuses a network that its copies would swell by more
/// than `most`, before any is made.
template <real Real>
void check_expansion(const network<Real>& net, std::string_view format, network_size most) {
  std::map<const network<Real>*, network_size> sizes;
  network_size added = expanded_size(net, sizes);
  for (const auto& [each, size] : sizes)
    added = {added.blocks - each->blocks().size(), added.weights - each->weight_count()};
  const bool blocks = added.blocks > most.blocks;
  if (blocks || added.weights > most.weights)
    fail(format, " needs a copy of a source for each use, which would add ",
         blocks ? added.blocks : added.weights, blocks ? " blocks" : " weights", "; the limit is ",
         blocks ? most.blocks : most.weights);
}

}  // namespace kbcc::detail
