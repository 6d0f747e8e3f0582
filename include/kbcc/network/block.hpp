#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <kbcc/detail/affine.hpp>
#include <kbcc/detail/buffer.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/limits.hpp>
#include <kbcc/network/function.hpp>
#include <kbcc/random.hpp>

namespace kbcc {

/// Consecutive columns of a network's table: its inputs, then each block's values.
struct column_range {
  std::size_t first = 0;
  std::size_t count = 0;
  [[nodiscard]] std::size_t end() const { return first + count; }
  bool operator==(const column_range&) const = default;
};

/// Weights and offsets that turn a range of columns into `width` net inputs, and the function of
/// those: a layer of like units, or one source.
template <real Real = float>
class block {
 public:
  /// All weights start at zero.
  block(kbcc::function<Real> applied, column_range reads, std::size_t width)
      : function_(std::move(applied)), reads_(reads), shape_{reads.count, width} {
    detail::check_count("a block's width", width, limits::values);
    detail::check_count("the number of columns that a block reads", reads.count, limits::values);
    detail::check_count("the number of weights in a block", width * reads.count, limits::weights);
    if (function_->kind() == function_kind::source && width != function_->inputs())
      detail::fail("the source '", function_->name(), "' has ", function_->inputs(),
                   " inputs, but its block has a width of ", width);
    parameters_.resize(shape_.size());
  }

  [[nodiscard]] const kbcc::function<Real>& function() const { return function_; }
  [[nodiscard]] column_range reads() const { return reads_; }
  [[nodiscard]] std::size_t width() const { return shape_.width; }
  [[nodiscard]] std::size_t outputs() const { return function_.outputs_for(width()); }

  /// The weight into net input `unit` from column `reads().first + input`.
  Real& weight(std::size_t unit, std::size_t input) { return parameters_[place(unit, input)]; }
  [[nodiscard]] Real weight(std::size_t unit, std::size_t input) const {
    return parameters_[place(unit, input)];
  }
  Real& offset(std::size_t unit) { return map().offsets[checked(unit)]; }
  [[nodiscard]] Real offset(std::size_t unit) const { return map().offsets[checked(unit)]; }

  /// Draws every weight and offset from within +-range.
  void randomize(random_generator& random, double range) {
    detail::randomize(map(), random, range);
  }

  /// The same block reading a range that holds its own, with zero for the new weights.
  [[nodiscard]] block reading(column_range wider) const {
    if (wider.first > reads_.first || wider.end() < reads_.end())
      detail::fail("a block's new range of columns must hold its old one");
    block result(function_, wider, width());
    detail::copy(map(), result.map(), reads_.first - wider.first);
    return result;
  }

  /// For trainers: the weights as kernels take them, and as one padded run.
  [[nodiscard]] detail::affine_shape shape() const { return shape_; }
  detail::affine<Real> map() { return shape_.at(parameters_.data()); }
  [[nodiscard]] detail::affine<const Real> map() const { return shape_.at(parameters_.data()); }
  std::span<Real> parameters() { return parameters_; }
  [[nodiscard]] std::span<const Real> parameters() const { return parameters_; }

  /// Whether both apply the same unit, or the very same source, with equal weights.
  bool operator==(const block& other) const {
    const bool same_function = function_->kind() == function_kind::source
                                   ? &*function_ == &*other.function_
                                   : function_->name() == other.function_->name() &&
                                         function_->parameters() == other.function_->parameters();
    return same_function && reads_ == other.reads_ && width() == other.width() &&
           parameters_ == other.parameters_;
  }

 private:
  [[nodiscard]] std::size_t checked(std::size_t unit) const {
    if (unit >= width()) detail::fail("no unit ", unit, " in a block of ", width());
    return unit;
  }
  [[nodiscard]] std::size_t place(std::size_t unit, std::size_t input) const {
    if (input >= reads_.count)
      detail::fail("no input ", input, " in a block that reads ", reads_.count);
    return checked(unit) * detail::padded(reads_.count) + input;
  }

  kbcc::function<Real> function_;
  column_range reads_;
  detail::affine_shape shape_;
  detail::buffer<Real> parameters_;
};

}  // namespace kbcc
