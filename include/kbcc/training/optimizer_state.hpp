#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include <kbcc/detail/buffer.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/math/elementwise.hpp>
#include <kbcc/optimizer/concept.hpp>
#include <kbcc/training/fixed_weights.hpp>

namespace kbcc::detail {

/// What an optimizer remembers of one run of weights. The policy itself holds only settings.
template <real Real>
class optimizer_state {
 public:
  /// No step moves these, and nothing is remembered of them.
  fixed_weights<Real> fixed;

  optimizer_state() = default;

  template <optimizer_policy Optimizer>
  optimizer_state(const Optimizer& optimizer, std::size_t weights)
      : state_(padded(weights) *
               visit_policy(optimizer, [](const auto& o) -> std::size_t { return o.state_size; })) {
  }

  template <optimizer_policy Optimizer>
  void step(const Optimizer& optimizer, instruction_set set, std::span<Real> weights,
            const Real* gradient, double scale, double progress) {
    const step_info info{scale, ++steps_, progress};
    const std::size_t count = weights.size();
    visit_policy(optimizer, [&]<single_optimizer Chosen>(const Chosen& chosen) {
      [&]<std::size_t... Slot>(std::index_sequence<Slot...>) {
        elementwise(set, chosen.rule(info), as_column(weights.data(), count),
                    as_column(gradient, count),
                    as_column(state_.data() + Slot * padded(count), count)...);
      }(std::make_index_sequence<Chosen::state_size>{});
    });
    if (!fixed.any()) return;
    fixed.restore(set, weights.data());
    for (std::size_t first = 0; first < state_.size(); first += padded(count))
      fixed.clear(set, state_.data() + first);
  }

  void forget() {
    std::ranges::fill(state_, Real{0});
    steps_ = 0;
  }
  void exchange(archive& io) { io(state_, steps_); }

 private:
  buffer<Real> state_;
  std::size_t steps_ = 0;
};

}  // namespace kbcc::detail
