#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/detail/buffer.hpp>
#include <kbcc/detail/dots.hpp>
#include <kbcc/detail/transpose.hpp>
#include <kbcc/training/weight_groups.hpp>

namespace kbcc::detail {

/// For a bias on whole units: each group's sum of magnitudes, and the way back from a slope for
/// each group to the weights.
template <real Real>
class group_sizes {
 public:
  using matrices = std::span<const grouped_weights<Real>>;

  group_sizes() = default;
  group_sizes(matrices all, instruction_set set) : set_(set) {
    for (const grouped_weights<Real>& each : all) {
      add_runs(each.unit_groups);
      add_runs(each.column_groups);
      room_ = std::max(room_, padded(std::max(each.weights.width(), each.weights.reads())));
    }
    values_ = buffer<Real>(2 * room_ + padded(groups_));
  }

  /// The sizes of groups 1 and up. The caller may replace them by slopes, for `add_slopes`.
  tile<Real> measure(matrices all, bool offsets) {
    std::fill_n(sizes(), padded(groups_), Real{0});
    const run* next = runs_.data();
    for (const grouped_weights<Real>& each : all) {
      dispatch<Real>(set_, measuring{}, each.weights.read_only(), offsets,
                     each.unit_groups.empty() ? nullptr : by_unit(),
                     each.column_groups.empty() ? nullptr : by_column());
      next = collect(collect(next, by_unit()), by_column());
    }
    return as_column(sizes(), groups_);
  }

  /// A weight gets the sum of its groups' slopes.
  void add_slopes(matrices all, bool offsets) {
    const run* next = runs_.data();
    for (const grouped_weights<Real>& each : all) {
      next = spread(next, by_unit(), each.weights.width());
      next = spread(next, by_column(), each.weights.reads());
      dispatch<Real>(set_, pushing{}, each.weights.read_only(), each.gradient, offsets, by_unit(),
                     by_column());
    }
  }

 private:
  /// Neighbouring units or columns that share a group or, if `apart`, have consecutive ones. An
  /// empty run ends each list.
  struct run {
    std::size_t first = 0, count = 0, group = 0;
    bool apart = false;
  };

  struct measuring {
    template <vector_lanes T>
    [[gnu::always_inline]] void operator()(affine<const Real> map, bool offsets, Real* units,
                                           Real* columns) const {
      const tile<const Real> w = map.weights;
      const auto add = [](T& sum, const T& x, std::size_t /*row*/)
                           __attribute__((always_inline)) { sum += abs(x); };
      for (std::size_t k = 0; units && k < w.columns; k += T::width)
        (column_totals<T>(w, k, add) + (offsets ? abs(T::load(map.offsets + k)) : T()))
            .store(units + k);
      for (std::size_t i = 0; columns && i < w.rows; i += T::width) {
        T sum;

#pragma GCC unroll 2
        for (std::size_t k = 0; k < w.columns; ++k) sum += abs(T::load(&w(i, k)));
        sum.store(columns + i);
      }
    }
  };

  struct pushing {
    template <vector_lanes T>
    [[gnu::always_inline]] void operator()(affine<const Real> map, affine<Real> gradient,
                                           bool offsets, const Real* units,
                                           const Real* columns) const {
      const tile<const Real> w = map.weights;
      const auto push = [&](std::size_t k, std::size_t i) __attribute__((always_inline)) {
        Real* const g = gradient.weights.data + k * w.stride + i;
        add_signed(T::load(g), T::load(columns + i) + units[k], T::load(&w(i, k))).store(g);
      };
      // The inner loop must be long. A large matrix goes backwards: its end is still in cache from
      // the measuring, and its start will be for the step.
      if (w.rows <= 2 * max_lanes) {
        for (std::size_t i = 0; i < w.rows; i += T::width)
#pragma GCC unroll 2
          for (std::size_t k = 0; k < w.columns; ++k) push(k, i);
      } else {
        for (std::size_t k = w.columns; k-- > 0;)
          for (std::size_t i = w.stride; i > 0;) push(k, i -= T::width);
      }
      for (std::size_t k = 0; offsets && k < w.columns; k += T::width)
        store_first(
            add_signed(T::load(gradient.offsets + k), T::load(units + k), T::load(map.offsets + k)),
            gradient.offsets + k, w.columns - k);
    }
  };

  Real* by_unit() { return values_.data(); }
  Real* by_column() { return values_.data() + room_; }
  Real* sizes() { return values_.data() + 2 * room_; }

  void add_runs(const std::vector<std::size_t>& groups) {
    for (std::size_t first = 0, end = 0; first < groups.size(); first = end) {
      const std::size_t group = groups[first];
      const bool apart = group > 0 && first + 1 < groups.size() && groups[first + 1] == group + 1;
      while (end < groups.size() && groups[end] == group + (apart ? end - first : 0)) ++end;
      if (group > 0) runs_.push_back({first, end - first, group - 1, apart});
      groups_ = std::max(groups_, groups[end - 1]);
    }
    runs_.push_back({});
  }

  const run* collect(const run* next, const Real* parts) {
    for (; next->count > 0; ++next) {
      Real* const size = sizes() + next->group;
      if (next->apart)
        add_scaled<Real>(set_, as_column(size, next->count),
                         as_column(parts + next->first, next->count), 1);
      else
        for (std::size_t i = 0; i < next->count; ++i) *size += parts[next->first + i];
    }
    return next + 1;
  }

  const run* spread(const run* next, Real* parts, std::size_t count) {
    if (next->count < count) std::fill_n(parts, padded(count), Real{0});
    for (; next->count > 0; ++next) {
      if (next->apart)
        copy_row(set_, sizes() + next->group, next->count, parts + next->first);
      else
        std::fill_n(parts + next->first, next->count, sizes()[next->group]);
    }
    return next + 1;
  }

  instruction_set set_ = instruction_set::baseline;
  std::vector<run> runs_;
  std::size_t groups_ = 0;
  std::size_t room_ = 0;
  buffer<Real> values_;
};

}  // namespace kbcc::detail
