#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <kbcc/analysis/replicate.hpp>

#include "page.hpp"
#include "statistician.hpp"

namespace papers {

/// A seed of its own for each purpose, so that no experiment's draws depend on another's.
inline std::uint64_t seed_for(std::uint64_t seed, const std::string& purpose) {
  for (const char c : purpose)
    seed = kbcc::random_generator(seed + static_cast<unsigned char>(c)).next();
  return seed;
}

/// What the experiments share.
struct study {
  std::uint64_t seed;
  bool quick;
  kbcc::execution execution;
  papers::page page;
  statistician stats{};
  std::vector<cells> claims{{"Claim", "Measured", "Holds"}};
  std::vector<double> new_policy_recruits{};  // over the paper's, for each condition so far
  bool broken = false;                        // something failed that no seed should make fail

  /// The number of runs, of which a quick study makes a few.
  [[nodiscard]] std::size_t size(std::size_t full) const {
    return quick ? std::min<std::size_t>(full, 4) : full;
  }

  [[nodiscard]] std::vector<run> replicate(const std::string& purpose, std::size_t count,
                                           const std::function<run(kbcc::replication)>& one) const {
    return kbcc::replicate({size(count), seed_for(seed, purpose), execution}, one);
  }

  void claim(const std::string& words, const std::string& measured, bool holds) {
    claims.push_back({words, measured, holds ? "yes" : "no"});
  }

  /// A claim that `count` is all of `whole`, whose failure is a fault.
  void require(const std::string& words, double count, double whole) {
    claim(words, text(count) + " of " + text(whole), count == whole);
    broken = broken || count != whole;
  }
};

}  // namespace papers
