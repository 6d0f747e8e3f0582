#pragma once

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include <kbcc/detail/policy.hpp>
#include <kbcc/training/group_sizes.hpp>

namespace kbcc::detail {

/// A bias at work on some matrices, which it borrows. Both trainers and the pool use it.
template <real Real>
class bias_term {
 public:
  bias_term() = default;
  bias_term(std::vector<grouped_weights<Real>> matrices, instruction_set set)
      : matrices_(std::move(matrices)), set_(set), groups_(matrices_, set) {}

  /// The strength times the sum of the penalties.
  template <bias_policy Shape>
  double penalty(const bias_options<Shape>& bias) {
    Real sum = 0;
    visit_policy(bias.shape, [&]<single_bias Chosen>(const Chosen& shape) {
      if constexpr (penalty_bias<Chosen>) {
        const auto rule = [&shape](const auto& x) __attribute__((always_inline)) {
          return std::array{shape.penalty(abs(x))};
        };
        const auto add = [&](tile<Real> x) {
          // It is taken once an epoch, which is not worth compiling for each instruction set.
          Real total = 0;
          run_baseline<Real>(totals_kernel<decltype(rule), 1>{rule}, &total, x.read_only());
          sum += total;
        };
        if constexpr (Chosen::scope == bias_scope::weight) {
          for_each_part(bias.offsets, [&](tile<Real> w, tile<Real> /*gradient*/) { add(w); });
        } else {
          add(groups_.measure(matrices_, bias.offsets));
        }
      }
    });
    return bias.strength * sum;
  }

  /// Adds the slope of `rows` times the penalty to the gradients.
  template <bias_policy Shape>
  void add_slope(const bias_options<Shape>& bias, double rows) {
    const auto k = static_cast<Real>(bias.strength * rows);
    if (k == 0) return;
    visit_policy(bias.shape, [&]<single_bias Chosen>(const Chosen& shape) {
      if constexpr (!penalty_bias<Chosen>) {
        return;
      } else if constexpr (Chosen::scope == bias_scope::weight) {
        const auto rule = [&shape, k](auto& g, const auto& w) __attribute__((always_inline)) {
          g = add_signed(g, k * shape.slope(abs(w)), w);
        };
        for_each_part(bias.offsets, [&](tile<Real> w, tile<Real> gradient) {
          elementwise(set_, rule, with_padding(gradient), with_padding(w).read_only());
        });
      } else {
        const auto rule = [&shape, k](auto& size) __attribute__((always_inline)) {
          size = select(size > 0, k * shape.slope(size), 0);
        };
        elementwise(set_, rule, groups_.measure(matrices_, bias.offsets));
        groups_.add_slopes(matrices_, bias.offsets);
      }
    });
  }

  /// Applies a bias that is a rule; the optimizer's step comes after it.
  template <bias_policy Shape>
  void shrink(const bias_options<Shape>& bias) {
    visit_policy(bias.shape, [&]<single_bias Chosen>(const Chosen& shape) {
      if constexpr (shrinking_bias<Chosen>) {
        const auto kept = static_cast<Real>(shape.retained(bias.strength));
        if (kept == 1) return;
        for_each_part(bias.offsets, [&](tile<Real> w, tile<Real> /*gradient*/) {
          scale(set_, with_padding(w), kept);
        });
      }
    });
  }

 private:
  template <std::invocable<tile<Real>, tile<Real>> Visit>
  void for_each_part(bool offsets, const Visit& visit) {
    for (const grouped_weights<Real>& each : matrices_) {
      const std::size_t width = each.weights.width();
      visit(each.weights.weights, each.gradient.weights);
      if (offsets)
        visit(as_column(each.weights.offsets, width), as_column(each.gradient.offsets, width));
    }
  }

  /// A matrix as one long column, for a rule that leaves zeros alone.
  static tile<Real> with_padding(const tile<Real>& w) {
    return as_column(w.data, (w.columns - 1) * w.stride + w.rows);
  }

  std::vector<grouped_weights<Real>> matrices_;
  instruction_set set_ = instruction_set::baseline;
  group_sizes<Real> groups_;
};

}  // namespace kbcc::detail
