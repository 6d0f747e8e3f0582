#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/detail/affine.hpp>
#include <kbcc/detail/buffer.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/detail/per_input.hpp>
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
/// those: a layer of like units, or one source. In a dense block each net input has a weight from
/// every column of the range. In a per-input block it has a weight from just one.
template <real Real = float>
class block {
 public:
  /// A dense block. All weights start at zero.
  block(kbcc::function<Real> applied, column_range reads, std::size_t width)
      : function_(std::move(applied)), reads_(reads), width_(width), shape_{reads.count, width} {
    allocate();
  }

  /// Net input k reads the column `columns[k]` alone, with a weight that starts at 1.
  static block per_input(kbcc::function<Real> applied, std::vector<std::size_t> columns) {
    detail::check_count("a block's width", columns.size(), limits::values);
    return block(std::move(applied), std::move(columns));
  }

  [[nodiscard]] const kbcc::function<Real>& function() const { return function_; }
  /// For a per-input block, the least range that holds its columns.
  [[nodiscard]] column_range reads() const { return reads_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t outputs() const { return function_.outputs_for(width()); }
  [[nodiscard]] bool is_per_input() const { return !columns_.empty(); }
  /// The column that each net input of a per-input block reads; none for a dense block.
  [[nodiscard]] const std::vector<std::size_t>& columns() const { return columns_; }
  /// Weights and offsets.
  [[nodiscard]] std::size_t weight_count() const {
    return width_ * (is_per_input() ? 2 : reads_.count + 1);
  }

  /// The `input`s from which a net input has weights.
  [[nodiscard]] column_range inputs_of(std::size_t unit) const {
    if (is_per_input()) return {columns_[checked(unit)] - reads_.first, 1};
    return {0, reads_.count};
  }
  /// The weight into net input `unit` from column `reads().first + input`. One that a per-input
  /// block lacks reads as 0, and cannot be set.
  Real& weight(std::size_t unit, std::size_t input) { return parameters_[place(unit, input)]; }
  [[nodiscard]] Real weight(std::size_t unit, std::size_t input) const {
    const bool absent = is_per_input() && input < reads_.count && input != inputs_of(unit).first;
    return absent ? 0 : parameters_[place(unit, input)];
  }
  Real& offset(std::size_t unit) { return parameters_[offset_place(unit)]; }
  [[nodiscard]] Real offset(std::size_t unit) const { return parameters_[offset_place(unit)]; }

  /// Draws every weight and offset from within +-range.
  void randomize(random_generator& random, double range) {
    for (std::size_t k = 0; k < width_; ++k) {
      offset(k) = static_cast<Real>(random.within(range));
      for (std::size_t i = inputs_of(k).first, end = inputs_of(k).end(); i < end; ++i)
        weight(k, i) = static_cast<Real>(random.within(range));
    }
  }

  /// The same block as a dense one, reading a range that holds its own, with zero for the new
  /// weights.
  [[nodiscard]] block reading(column_range wider) const {
    if (wider.first > reads_.first || wider.end() < reads_.end())
      detail::fail("a block's new range of columns must hold its old one");
    block result(function_, wider, width());
    if (!is_per_input()) detail::copy(map(), result.map(), reads_.first - wider.first);
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      result.weight(k, columns_[k] - wider.first) = parameters_[k];
      result.offset(k) = offset(k);
    }
    return result;
  }
  [[nodiscard]] block dense() const { return reading(reads_); }

  /// The same weights under another function.
  [[nodiscard]] block applying(kbcc::function<Real> applied) const {
    block result = *this;
    result.function_ = std::move(applied);
    result.allocate();
    return result;
  }

  /// The same block where column c of its network has become column `new_column(c)`. The columns
  /// of a dense block must stay side by side.
  template <std::invocable<std::size_t> NewColumn>
  [[nodiscard]] block renumbered(const NewColumn& new_column) const {
    block result = *this;
    result.reads_.first = new_column(reads_.first);
    for (std::size_t& column : result.columns_) column = new_column(column);
    if (is_per_input()) result.reads_ = range_of(result.columns_);
    return result;
  }

  /// For trainers: the weights as kernels take them, and as one padded run. The run of a per-input
  /// block has the shape of two units, of which one holds the weights and one the offsets.
  [[nodiscard]] detail::affine_shape shape() const { return shape_; }
  detail::affine<Real> map() { return dense_shape().at(parameters_.data()); }
  [[nodiscard]] detail::affine<const Real> map() const {
    return dense_shape().at(parameters_.data());
  }
  template <real_element Value>
  [[nodiscard]] detail::per_input_map<Value> per_input_at(Value* run) const {
    return {columns_.data(), run, run + detail::padded(width_)};
  }
  std::span<Real> parameters() { return parameters_; }
  [[nodiscard]] std::span<const Real> parameters() const { return parameters_; }
  /// Where a weight and an offset lie in that run.
  [[nodiscard]] std::size_t place(std::size_t unit, std::size_t input) const {
    if (input >= reads_.count)
      detail::fail("no input ", input, " in a block that reads ", reads_.count);
    if (!is_per_input()) return shape_.place(checked(unit), input);
    if (input != inputs_of(unit).first)
      detail::fail("unit ", unit, " of a per-input block has no weight from input ", input);
    return unit;
  }
  [[nodiscard]] std::size_t offset_place(std::size_t unit) const {
    return is_per_input() ? shape_.place(1, checked(unit))
                          : shape_.place(checked(unit), reads_.count);
  }

  /// Whether both apply the same unit, or the very same source, with equal weights.
  bool operator==(const block& other) const {
    const bool same_function = function_->kind() == function_kind::source
                                   ? &*function_ == &*other.function_
                                   : function_->name() == other.function_->name() &&
                                         function_->parameters() == other.function_->parameters();
    return same_function && reads_ == other.reads_ && width() == other.width() &&
           columns_ == other.columns_ && parameters_ == other.parameters_;
  }

 private:
  block(kbcc::function<Real> applied, std::vector<std::size_t> columns)
      : function_(std::move(applied)),
        reads_(range_of(columns)),
        width_(columns.size()),
        shape_{width_, 2},
        columns_(std::move(columns)) {
    allocate();
    std::fill_n(parameters_.begin(), width_, Real{1});
  }

  static column_range range_of(const std::vector<std::size_t>& columns) {
    const auto [low, high] = std::minmax_element(columns.begin(), columns.end());
    return {*low, *high - *low + 1};
  }

  void allocate() {
    detail::check_count("a block's width", width_, limits::values);
    detail::check_count("the number of columns that a block reads", reads_.count, limits::values);
    detail::check_count("the number of weights in a block", shape_.width * shape_.reads,
                        limits::weights);
    if (function_->kind() == function_kind::source && width_ != function_->inputs())
      detail::fail("the source '", function_->name(), "' has ", function_->inputs(),
                   " inputs, but its block has a width of ", width_);
    parameters_.resize(shape_.size());
  }

  [[nodiscard]] detail::affine_shape dense_shape() const {
    if (is_per_input()) detail::fail("this needs a dense block, not a per-input one");
    return shape_;
  }

  [[nodiscard]] std::size_t checked(std::size_t unit) const {
    if (unit >= width()) detail::fail("no unit ", unit, " in a block of ", width());
    return unit;
  }

  kbcc::function<Real> function_;
  column_range reads_;
  std::size_t width_;
  detail::affine_shape shape_;
  std::vector<std::size_t> columns_;
  detail::buffer<Real> parameters_;
};

}  // namespace kbcc
