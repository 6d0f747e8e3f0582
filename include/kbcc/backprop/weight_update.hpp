#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/backprop/anchor.hpp>
#include <kbcc/training/bias_term.hpp>
#include <kbcc/training/network_error.hpp>
#include <kbcc/training/optimizer_state.hpp>

namespace kbcc::detail {

/// The way from a batch's gradient to new weights: the bias, the anchor, and the optimizer's step.
/// It borrows the network's weights.
template <real Real>
class weight_update {
 public:
  /// The error's sums, and then the gradient of every block.
  buffer<Real> sums;

  template <optimizer_policy Optimizer>
  weight_update(network<Real>& net, std::size_t frozen_blocks, const Optimizer& optimizer,
                unit_group members, anchor<Real> hold, instruction_set set)
      : sums(sum_count + parameter_count(net)),
        frozen_(frozen_blocks),
        set_(set),
        anchor_(std::move(hold)) {
    if (frozen_ >= net.blocks().size())
      fail("frozen_blocks must be below the network's ", net.blocks().size(), " blocks, got ",
           frozen_);
    for (const block<Real>& each : net.blocks()) {
      if (memory_.size() < frozen_) first_slope_ += each.shape().size();
      memory_.emplace_back(optimizer, each.shape().size());
    }
    bias_ = {group_weights<Real>(net, frozen_, sums.data() + first_slope_, members), set};
  }

  /// A short last batch is scaled as a full one, so that every row counts alike.
  template <optimizer_policy Optimizer, bias_policy Bias>
  void step(network<Real>& net, const Optimizer& optimizer, const bias_options<Bias>& bias,
            std::size_t rows, std::size_t full_batch, double progress) {
    bias_.add_slope(bias, static_cast<double>(rows));
    anchor_.add_slope(set_, net, sums.data() + sum_count, rows);
    bias_.shrink(bias);
    const double scale = 1 / static_cast<double>(full_batch);
    const Real* slopes = sums.data() + first_slope_;
    for (std::size_t b = frozen_; b < memory_.size(); ++b) {
      const std::span<Real> weights = net.parameters(b);
      memory_[b].step(optimizer, set_, weights, slopes, scale, progress);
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
  std::vector<optimizer_state<Real>> memory_;
};

}  // namespace kbcc::detail
