#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/backprop/anchor.hpp>
#include <kbcc/backprop/gates.hpp>
#include <kbcc/training/bias_term.hpp>
#include <kbcc/training/network_error.hpp>
#include <kbcc/training/optimizer_state.hpp>

namespace kbcc::detail {

template <class Options>
concept backprop_settings = requires(const Options options) { options.optimizer_of(0); };

/// The way from a batch's gradient to new weights: the bias, the anchor, and the optimizer's step.
/// It borrows the network's weights.
template <real Real>
class weight_update {
 public:
  /// The error's sums, and then the gradient of every block.
  buffer<Real> sums;

  template <backprop_settings Options>
  weight_update(network<Real>& net, const Options& options, instruction_set set)
      : sums(sum_count + parameter_count(net)),
        frozen_(options.frozen_blocks),
        set_(set),
        anchor_(net, options.anchor) {
    if (frozen_ >= net.blocks().size())
      fail("frozen_blocks must be below the network's ", net.blocks().size(), " blocks, got ",
           frozen_);
    if (const std::size_t given = options.block_optimizers.size();
        given > 0 && given != net.blocks().size())
      fail("block_optimizers must have one for each of ", net.blocks().size(), " blocks, got ",
           given);
    if (options.gates) options.gates->validate(net);
    for (const block<Real>& each : net.blocks()) {
      if (memory_.size() < frozen_) first_slope_ += each.shape().size();
      memory_.emplace_back(options.optimizer_of(memory_.size()), each.shape().size());
    }
    bias_ = {group_weights<Real>(net, frozen_, sums.data() + first_slope_, options.bias.group),
             set};
  }

  /// A short last batch is scaled as a full one, so that every row counts alike.
  template <backprop_settings Options>
  void step(network<Real>& net, const Options& options, std::size_t rows, std::size_t full_batch,
            double progress) {
    bias_.add_slope(options.bias, static_cast<double>(rows));
    anchor_.add_slope(set_, net, sums.data() + sum_count, rows);
    bias_.shrink(options.bias);
    const double scale = 1 / static_cast<double>(full_batch);
    Real* slopes = sums.data() + first_slope_;
    for (std::size_t b = frozen_; b < memory_.size(); ++b) {
      const std::span<Real> weights = net.parameters(b);
      if (options.gates && options.gates->block == b)
        share_gate_slopes<Real>(*options.gates, weights, slopes, sums[1], rows, gate_sums_);
      memory_[b].step(options.optimizer_of(b), set_, weights, slopes, scale, progress);
      slopes += weights.size();
    }
  }

  /// Clears what the optimizer remembers.
  void forget() {
    for (optimizer_state<Real>& each : memory_) each.forget();
  }

  fixed_weights<Real>& fixed(std::size_t index) { return memory_[index].fixed; }

  void exchange(archive& io, const network<Real>& net) {
    io(anchor_);
    for (std::size_t b = 0; b < memory_.size(); ++b) {
      io(memory_[b]);
      memory_[b].fixed.exchange(io, net.blocks()[b].shape().size());
    }
  }

 private:
  static constexpr std::size_t sum_count = output_error<Real>::sum_count;

  std::size_t frozen_;
  std::size_t first_slope_ = sum_count;  // of the blocks that train
  instruction_set set_;
  anchor<Real> anchor_;
  bias_term<Real> bias_;
  std::vector<Real> gate_sums_;
  std::vector<optimizer_state<Real>> memory_;
};

}  // namespace kbcc::detail
