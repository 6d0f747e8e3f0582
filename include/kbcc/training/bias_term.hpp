#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include <kbcc/detail/buffer.hpp>
#include <kbcc/training/weight_groups.hpp>

namespace kbcc::detail {

/// A bias at work on some matrices, which it borrows. Both trainers and the pool use it.
template <real Real>
class bias_term {
 public:
  bias_term() = default;
  bias_term(std::vector<grouped_weights<Real>> matrices, instruction_set set)
      : matrices_(std::move(matrices)), set_(set) {
    std::size_t groups = 1;
    for (const grouped_weights<Real>& each : matrices_) {
      for (const auto* list : {&each.unit_groups, &each.column_groups})
        if (!list->empty()) groups = std::max(groups, std::ranges::max(*list) + 1);
      by_unit_.resize(std::max(by_unit_.size(), each.weights.width()));
      by_column_.resize(std::max(by_column_.size(), padded(each.weights.reads())));
    }
    sizes_.resize(groups);
  }

  /// The strength times the sum of the penalties.
  template <bias_policy Shape>
  double penalty(const bias_options<Shape>& bias) {
    Real sum = 0;
    visit_policy(bias.shape, [&]<single_bias Chosen>(const Chosen& shape) {
      if constexpr (penalty_bias<Chosen>) {
        const auto rule = [&shape](const auto& x) __attribute__((always_inline)) {
          return std::array{shape.penalty(abs(x))};
        };
        const auto add = [&](tile<Real> x) { sum += totals<1>(set_, rule, x.read_only())[0]; };
        if constexpr (Chosen::scope == bias_scope::weight) {
          for_each_part(bias.offsets, [&](tile<Real> w, tile<Real> /*gradient*/) { add(w); });
        } else {
          measure_groups(bias.offsets);
          add(as_column(sizes_.data() + 1, sizes_.size() - 1));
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
          g += select(abs(w) > 0, k * sign(w) * shape.slope(abs(w)), 0);
        };
        for_each_part(bias.offsets, [&](tile<Real> w, tile<Real> gradient) {
          elementwise(set_, rule, gradient, w.read_only());
        });
      } else {
        measure_groups(bias.offsets);
        const auto rule = [&shape, k](auto& size) __attribute__((always_inline)) {
          size = select(size > 0, k * shape.slope(size), 0);
        };
        sizes_[0] = 0;
        elementwise(set_, rule, as_column(sizes_.data(), sizes_.size()));
        add_group_slopes(bias.offsets);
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
        for_each_part(bias.offsets,
                      [&](tile<Real> w, tile<Real> /*gradient*/) { scale(set_, w, kept); });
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

  /// Sets `sizes_` to each group's sum of magnitudes.
  void measure_groups(bool offsets) {
    std::ranges::fill(sizes_, Real{0});
    for (const grouped_weights<Real>& each : matrices_) {
      std::ranges::fill(by_column_, Real{0});
      dispatch<Real>(
          set_, [w = each.weights.weights, units = by_unit_.data(),
                 columns = by_column_.data()]<vector_lanes T>() __attribute__((always_inline)) {
            for (std::size_t k = 0; k < w.columns; ++k) {
              T sum;
              for (std::size_t i = 0; i < w.rows; i += T::width) {
                const T size = abs(T::load(&w(i, k)));
                sum += size;
                (T::load(columns + i) + size).store(columns + i);
              }
              units[k] = sum_lanes(sum);
            }
          });
      for (std::size_t k = 0; k < each.unit_groups.size(); ++k)
        sizes_[each.unit_groups[k]] += by_unit_[k] + (offsets ? abs(each.weights.offsets[k]) : 0);
      for (std::size_t i = 0; i < each.column_groups.size(); ++i)
        sizes_[each.column_groups[i]] += by_column_[i];
    }
  }

  /// With each group's slope in `sizes_`: a weight gets the sum of its groups' slopes.
  void add_group_slopes(bool offsets) {
    for (const grouped_weights<Real>& each : matrices_) {
      std::ranges::fill(by_unit_, Real{0});
      std::ranges::fill(by_column_, Real{0});
      for (std::size_t k = 0; k < each.unit_groups.size(); ++k) {
        by_unit_[k] = sizes_[each.unit_groups[k]];
        if (offsets) each.gradient.offsets[k] += sign(each.weights.offsets[k]) * by_unit_[k];
      }
      for (std::size_t i = 0; i < each.column_groups.size(); ++i)
        by_column_[i] = sizes_[each.column_groups[i]];
      dispatch<Real>(
          set_, [w = each.weights.weights, g = each.gradient.weights, units = by_unit_.data(),
                 columns = by_column_.data()]<vector_lanes T>() __attribute__((always_inline)) {
            for (std::size_t k = 0; k < w.columns; ++k)
              for (std::size_t i = 0; i < w.rows; i += T::width)
                multiply_add(sign(T::load(&w(i, k))), T::load(columns + i) + units[k],
                             T::load(&g(i, k)))
                    .store(&g(i, k));
          });
    }
  }

  std::vector<grouped_weights<Real>> matrices_;
  instruction_set set_ = instruction_set::baseline;
  buffer<Real> sizes_;
  buffer<Real> by_unit_;
  buffer<Real> by_column_;
};

}  // namespace kbcc::detail
