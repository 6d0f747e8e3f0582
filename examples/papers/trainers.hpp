#pragma once

// Training is compiled once, in trainers.cpp, for all the experiments.

#include <variant>

#include <kbcc/analysis/lesion.hpp>
#include <kbcc/backprop/trainer.hpp>
#include <kbcc/bias/all.hpp>
#include <kbcc/cascade/score/fahlman.hpp>
#include <kbcc/cascade/trainer.hpp>

namespace papers {

using score = std::variant<kbcc::score::scaled_covariance, kbcc::score::fahlman>;
using cascade = kbcc::cascade_trainer<kbcc::candidate_pool<float, score>>;
using backprop = kbcc::backprop_trainer<float, kbcc::bias::any>;

struct trained {
  kbcc::network<> network;
  kbcc::training_result result;
};

trained grow(const kbcc::dataset<>& data, const cascade::options& options,
             const kbcc::observer<>& watcher = {});
/// The same algorithm with the policies of `kbcc::fast_cascade_trainer`.
trained grow_fast(const kbcc::dataset<>& data, const std::vector<kbcc::candidate<>>& candidates,
                  std::uint64_t seed);
trained descend(const kbcc::dataset<>& data, const backprop::options& options);
kbcc::lesion_result<float> lesion(const kbcc::network<>& net, const kbcc::dataset<>& data);

}  // namespace papers
