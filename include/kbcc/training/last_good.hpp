#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include <kbcc/detail/archive.hpp>
#include <kbcc/detail/callback.hpp>
#include <kbcc/detail/finite.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc::detail {

/// Keeps the last good weights of the blocks that are being trained: those whose loss was near the
/// least so far. A loss can grow for many epochs before it overflows.
template <real Real>
class last_good {
 public:
  last_good() = default;
  last_good(const network<Real>& net, std::size_t first_block) : first_(first_block) {
    before_epoch(net);
    good_ = pending_;
  }

  void before_epoch(const network<Real>& net) {
    keep(net);
    patterns_ = 0;
    if (std::exchange(outdated_, false) && pending_is_finite()) good_ = pending_;
  }

  /// For steps outside epochs. Weights become the good ones once a few hundred patterns after them
  /// have had a finite loss.
  void before_pattern(const network<Real>& net) {
    constexpr std::size_t window = 256;
    outdate();
    if (patterns_++ % window != 0) return;
    if (patterns_ > 1 && pending_is_finite()) good_.swap(pending_);
    keep(net);
  }

  /// Puts the good weights back, and leaves them only if `cured()`.
  bool restore_if(network<Real>& net, callback<bool()> cured) {
    keep(net);
    put(good_, net);
    const bool better = cured();
    if (!better) put(pending_, net);
    patterns_ = 0;
    return better;
  }

  /// The weights have moved outside an epoch, so the next one's start is what to fall back on.
  void outdate() {
    outdated_ = true;
    least_ = std::numeric_limits<double>::max();
  }

  /// Returns false, with the good weights put back, if the epoch's loss or the weights overflowed.
  /// Both are looked at, since a saturated unit can hide an infinite weight.
  bool after_epoch(network<Real>& net, double loss, instruction_set set) {
    if (is_finite(loss) && loss / 2 <= least_) {
      good_.swap(pending_);
      least_ = std::min(least_, loss);
    }
    return check(net, loss, set);
  }

  bool check(network<Real>& net, double loss, instruction_set set) const {
    const auto finite = [set](const block<Real>& each) {
      return all_finite(set, as_column(each.parameters().data(), each.parameters().size()));
    };
    if (is_finite(loss) && std::ranges::all_of(net.blocks().subspan(first_), finite)) return true;
    put(good_, net);
    return false;
  }

  void exchange(archive& io) { io(outdated_, least_, patterns_, good_, pending_); }

 private:
  void keep(const network<Real>& net) {
    pending_.clear();
    for (const block<Real>& each : net.blocks().subspan(first_))
      pending_.insert(pending_.end(), each.parameters().begin(), each.parameters().end());
  }

  void put(const std::vector<Real>& weights, network<Real>& net) const {
    const Real* from = weights.data();
    for (std::size_t b = first_; b < net.blocks().size(); ++b) {
      const std::span<Real> to = net.parameters(b);
      std::copy_n(from, to.size(), to.begin());
      from += to.size();
    }
  }

  [[nodiscard]] bool pending_is_finite() const {
    return std::ranges::all_of(pending_, is_finite<Real>);
  }

  std::size_t first_ = 0;
  bool outdated_ = false;
  std::size_t patterns_ = 0;
  double least_ = std::numeric_limits<double>::max();
  std::vector<Real> good_;
  std::vector<Real> pending_;
};

}  // namespace kbcc::detail
