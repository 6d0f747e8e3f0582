#include "trainers.hpp"

#include <kbcc/cascade/presets.hpp>

namespace papers {

trained grow(const kbcc::dataset<>& data, const cascade::options& options,
             const kbcc::observer<>& watcher) {
  cascade trainer(data, options);
  const kbcc::training_result result = trainer.train(watcher);
  return {trainer.network(), result};
}

trained grow_fast(const kbcc::dataset<>& data, const std::vector<kbcc::candidate<>>& candidates,
                  std::uint64_t seed) {
  auto options = kbcc::fast_cascade_options();
  options.pool.candidates = candidates;
  options.seed = seed;
  kbcc::fast_cascade_trainer<> trainer(data, options);
  const kbcc::training_result result = trainer.train();
  return {trainer.network(), result};
}

trained descend(const kbcc::dataset<>& data, const backprop::options& options) {
  backprop trainer(data, options);
  const kbcc::training_result result = trainer.train();
  return {trainer.network(), result};
}

kbcc::lesion_result<float> lesion(const kbcc::network<>& net, const kbcc::dataset<>& data) {
  return kbcc::lesion_test(net, data);
}

}  // namespace papers
