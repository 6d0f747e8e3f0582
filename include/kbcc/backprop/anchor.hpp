#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

#include <kbcc/detail/archive.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc::detail {

/// Holds each weight near its first value w0, at a cost of s (w - w0)^2 against the loss of one
/// pattern. Weight decay pulls toward 0, and so forgets; this keeps what was known.
template <real Real>
class anchor {
 public:
  anchor() = default;

  /// `strengths` has the network's shape, with each weight's s in its place.
  anchor(const network<Real>& net, const std::optional<network<Real>>& strengths) {
    if (!strengths) return;
    const auto alike = [](const block<Real>& a, const block<Real>& b) {
      return a.reads() == b.reads() && a.width() == b.width();
    };
    if (!std::ranges::equal(net.blocks(), strengths->blocks(), alike))
      fail("anchor must have the same blocks as the network");
    for (std::size_t b = 0; b < net.blocks().size(); ++b) {
      const std::span<const Real> weights = net.blocks()[b].parameters();
      origin_.insert(origin_.end(), weights.begin(), weights.end());
      for (const Real strength : strengths->blocks()[b].parameters()) {
        check_not_negative("each strength of anchor", strength);
        strengths_.push_back(strength);
      }
    }
  }

  /// `gradient` is that of all the blocks, summed over `rows` rows.
  void add_slope(instruction_set set, const network<Real>& net, Real* gradient,
                 std::size_t rows) const {
    const auto rule =
        [factor = static_cast<Real>(2 * rows)](auto& slope, const auto& weight, const auto& origin,
                                               const auto& strength)
            __attribute__((always_inline)) { slope += factor * strength * (weight - origin); };
    for (std::size_t b = 0, at = 0; at < origin_.size(); ++b) {
      const std::span<const Real> weights = net.blocks()[b].parameters();
      const std::size_t count = weights.size();
      elementwise(set, rule, as_column(gradient + at, count), as_column(weights.data(), count),
                  as_column(origin_.data() + at, count), as_column(strengths_.data() + at, count));
      at += count;
    }
  }

  void exchange(archive& io) { io(origin_); }

 private:
  buffer<Real> origin_;
  buffer<Real> strengths_;
};

}  // namespace kbcc::detail
