#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/executor.hpp>
#include <kbcc/random.hpp>

namespace kbcc {

struct replication_options {
  std::size_t runs = 30;
  std::uint64_t seed = 1;
  kbcc::execution execution{};  // runs go side by side, so leave each trainer on one thread
};

/// One run of many. Its seed depends on the study's seed and on its index alone, so more runs
/// extend a study, and studies with neighbouring seeds share nothing.
struct replication {
  std::size_t index;
  std::uint64_t seed;
};

/// Calls `run` once for each replication, and returns the results in order. They are the same on
/// any number of threads, provided that `run` takes all its randomness from the seed.
template <std::invocable<replication> Run>
auto replicate(const replication_options& options, const Run& run) {
  using result = std::remove_cvref_t<std::invoke_result_t<const Run&, replication>>;
  detail::check_count("runs", options.runs, std::size_t{1} << 24);
  random_generator random(options.seed);
  std::vector<std::uint64_t> seeds(options.runs);
  for (std::uint64_t& seed : seeds) seed = random.next();

  std::vector<std::optional<result>> slots(options.runs);
  options.execution.started().executor->run(options.runs, [&](std::size_t index, std::size_t) {
    slots[index].emplace(run(replication{index, seeds[index]}));
  });
  std::vector<result> results;
  results.reserve(slots.size());
  for (std::optional<result>& slot : slots) results.push_back(std::move(*slot));
  return results;
}

}  // namespace kbcc
