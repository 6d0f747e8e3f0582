#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include <kbcc/detail/archive.hpp>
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
    pending_.clear();
    for (const block<Real>& each : net.blocks().subspan(first_))
      pending_.insert(pending_.end(), each.parameters().begin(), each.parameters().end());
    if (std::exchange(outdated_, false) && std::ranges::all_of(pending_, is_finite<Real>))
      good_ = pending_;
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
    const Real* from = good_.data();
    for (std::size_t b = first_; b < net.blocks().size(); ++b) {
      const std::span<Real> to = net.parameters(b);
      std::copy_n(from, to.size(), to.begin());
      from += to.size();
    }
    return false;
  }

  void exchange(archive& io) { io(outdated_, least_, good_); }

 private:
  std::size_t first_ = 0;
  bool outdated_ = false;
  double least_ = std::numeric_limits<double>::max();
  std::vector<Real> good_;
  std::vector<Real> pending_;
};

}  // namespace kbcc::detail
