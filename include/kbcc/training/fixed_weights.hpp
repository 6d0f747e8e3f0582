#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <kbcc/detail/affine.hpp>
#include <kbcc/detail/archive.hpp>
#include <kbcc/detail/buffer.hpp>
#include <kbcc/math/elementwise.hpp>

namespace kbcc::detail {

/// The weights, among one run of them, that training leaves as they are. While there are none it
/// takes no memory and does no work.
template <real Real>
class fixed_weights {
 public:
  [[nodiscard]] bool any() const { return !free_.empty(); }
  [[nodiscard]] bool holds(std::size_t place) const { return any() && free_[place] == 0; }

  /// Holds a weight at the value that it has now.
  void fix(std::span<const Real> weights, std::size_t place) {
    free_.resize(weights.size(), 1);
    values_.resize(weights.size());
    free_[place] = 0;
    values_[place] = weights[place];
  }
  void release(std::size_t place) {
    if (!any()) return;
    free_[place] = 1;
    values_[place] = 0;
  }

  /// Zeroes the fixed weights' entries among slopes, or anything else laid out as the weights are.
  void clear(instruction_set set, Real* numbers) const {
    if (any())
      multiply(set, as_column(numbers, free_.size()), as_column(free_.data(), free_.size()));
  }
  void restore(instruction_set set, Real* weights) const {
    if (!any()) return;
    clear(set, weights);
    add_scaled<Real>(set, as_column(weights, free_.size()), as_column(values_.data(), free_.size()),
                     1);
  }

  /// For a block that has come to read more columns, whose weights are free.
  void widen(affine_shape from, affine_shape to) {
    if (!any()) return;
    const buffer<Real> free = std::exchange(free_, buffer<Real>(to.size(), 1));
    const buffer<Real> values = std::exchange(values_, buffer<Real>(to.size()));
    copy(from.at(free.data()), to.at(free_.data()));
    copy(from.at(values.data()), to.at(values_.data()));
  }

  void exchange(archive& io, std::size_t size) {
    io.empty_or(size, free_);
    values_.resize(free_.size());
    io(values_);
  }

 private:
  buffer<Real> free_;    // 0 for a fixed weight, else 1
  buffer<Real> values_;  // 0 for a free weight
};

}  // namespace kbcc::detail
