#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/network/block.hpp>

namespace kbcc::detail {

/// The structure of a network: its blocks, and where each keeps its values while it runs.
template <real Real>
class graph {
 public:
  explicit graph(std::size_t inputs) : inputs_(inputs), columns_(inputs) {
    check_count("a network's number of inputs", inputs, limits::values);
  }

  // Inlined, these would be compiled anew for everything that holds a network.
  [[gnu::noinline]] graph(const graph&) = default;
  graph(graph&&) noexcept = default;
  [[gnu::noinline]] graph& operator=(const graph& other) { return *this = graph(other); }
  [[gnu::noinline]] graph& operator=(graph&&) noexcept = default;
  [[gnu::noinline]] ~graph() = default;

  /// Appends a block, which may read any of the columns so far. The last one gives the outputs.
  void add(block<Real> added) {
    check_addition(added);
    blocks_.push_back(std::move(added));
    place(blocks_.back());
  }

  /// Takes off the output block, so that a recruit can go before it.
  block<Real> remove_output() {
    block<Real> removed = output_block();
    columns_ = places_.back().values.first;
    held_ = places_.back().net;
    blocks_.pop_back();
    places_.pop_back();
    return removed;
  }

  [[nodiscard]] std::size_t inputs() const { return inputs_; }
  [[nodiscard]] std::size_t outputs() const {
    return places_.empty() ? 0 : places_.back().values.count;
  }
  /// Inputs, hidden values and outputs together.
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// Hidden values: a source counts its outputs.
  [[nodiscard]] std::size_t hidden_units() const { return columns_ - inputs_ - outputs(); }
  /// Weights and offsets, without those inside sources.
  [[nodiscard]] std::size_t weight_count() const {
    std::size_t count = 0;
    for (const block<Real>& each : blocks_) count += each.weight_count();
    return count;
  }
  /// 0 without networks as sources, 1 with such sources, 2 if those have their own, and so on.
  [[nodiscard]] std::size_t nesting() const { return nesting_; }

  [[nodiscard]] std::span<const block<Real>> blocks() const { return blocks_; }
  [[nodiscard]] std::span<const block<Real>> hidden_blocks() const {
    return blocks().first(blocks_.empty() ? 0 : blocks_.size() - 1);
  }
  [[nodiscard]] const block<Real>& output_block() const {
    if (blocks_.empty()) fail("the network has no blocks yet");
    return blocks_.back();
  }
  /// The columns that a block writes.
  [[nodiscard]] column_range columns_of(std::size_t index) const {
    return places_[checked(index)].values;
  }
  /// The layer of a block: 1 if it reads inputs alone, else one more than the deepest it reads.
  [[nodiscard]] std::size_t layer_of(std::size_t index) const {
    return places_[checked(index)].layer;
  }
  /// The number of hidden layers.
  [[nodiscard]] std::size_t depth() const {
    std::size_t deepest = 0;
    for (std::size_t b = 0; b + 1 < blocks_.size(); ++b) deepest = std::max(deepest, layer_of(b));
    return deepest;
  }

  Real& weight(std::size_t index, std::size_t unit, std::size_t input) {
    return blocks_[checked(index)].weight(unit, input);
  }
  Real& offset(std::size_t index, std::size_t unit) { return blocks_[checked(index)].offset(unit); }
  /// For trainers: a block's padded run of weights and offsets.
  std::span<Real> parameters(std::size_t index) { return blocks_[checked(index)].parameters(); }

  /// For evaluation: the columns that a forward pass needs, and those with a backward pass too.
  [[nodiscard]] std::size_t forward_columns() const { return apart(columns_) + held_; }
  [[nodiscard]] std::size_t scratch_columns() const {
    return 2 * apart(columns_) + held_ + apart(widest_);
  }

  bool operator==(const graph& other) const {
    return inputs_ == other.inputs_ && blocks_ == other.blocks_;
  }

 private:
  template <real>
  friend class network_pass;

  struct placement {
    column_range values;
    std::size_t net;  // first of the net inputs, then the function's scratch, among those held
    std::size_t scratch;
    std::size_t layer;
  };

  [[nodiscard]] std::size_t checked(std::size_t index) const {
    if (index >= blocks_.size()) fail("no block ", index, " in a network of ", blocks_.size());
    return index;
  }

  void check_addition(const block<Real>& added) const {
    const column_range reads = added.reads();
    if (reads.first > columns_ || reads.count > columns_ - reads.first)
      fail("block ", blocks_.size(), " reads ", reads.count, " columns from column ", reads.first,
           ", but there are only ", columns_, " before it");
    if (added.function()->nesting() > limits::nesting)
      fail("sources are nested more than ", limits::nesting, " deep");
    if (scratch_columns() + 2 * (added.outputs() + added.width()) +
            added.function()->scratch_columns() >
        limits::values)
      fail("the network, with each use of a source expanded, needs more than ", limits::values,
           " values a row");
  }

  void place(const block<Real>& added) {
    std::size_t layer = 1;
    const auto lies_above = [&](column_range reads) {
      auto earlier = std::partition_point(
          places_.begin(), places_.end(),
          [&](const placement& each) { return each.values.end() <= reads.first; });
      for (; earlier != places_.end() && earlier->values.first < reads.end(); ++earlier)
        layer = std::max(layer, earlier->layer + 1);
    };
    if (!added.is_per_input()) lies_above(added.reads());
    for (const std::size_t column : added.columns()) lies_above({column, 1});
    const std::size_t scratch = added.function()->scratch_columns();
    places_.push_back({{columns_, added.outputs()}, held_, scratch, layer});
    columns_ += added.outputs();
    held_ += apart(added.width()) + scratch;
    widest_ = std::max(widest_, added.width());
    nesting_ = std::max(nesting_, added.function()->nesting());
  }

  std::size_t inputs_;
  std::size_t columns_;
  std::size_t held_ = 0;
  std::size_t widest_ = 0;
  std::size_t nesting_ = 0;
  std::vector<block<Real>> blocks_;
  std::vector<placement> places_;
};

}  // namespace kbcc::detail
