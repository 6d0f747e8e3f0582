#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <kbcc/data/detail/cell_text.hpp>

namespace kbcc::detail {

/// Finite doubles, in four bytes each for as long as all of them come back exactly.
class number_block {
 public:
  [[nodiscard]] std::size_t size() const { return narrow_.size() + wide_.size(); }

  double operator[](std::size_t i) const {
    if (form_ == form::decimal) return from_decimal(narrow_[i]);
    return form_ == form::single ? static_cast<double>(std::bit_cast<float>(narrow_[i])) : wide_[i];
  }

  void push_back(double value) {
    if (form_ == form::decimal && add_decimal(value)) return;
    while (!try_to_add(value)) widen();
  }

 private:
  /// A decimal is m / 10^p, with m in the upper 28 bits and p in the lower 4. Both are exact as
  /// doubles, so their quotient is the very double that parsing its digits gives.
  enum class form : std::uint8_t { decimal, single, full };
  static constexpr double mantissa_limit = (1 << 27) - 1;

  static double from_decimal(std::int32_t packed) {
    return static_cast<double>(packed >> 4) / powers_of_ten[static_cast<std::size_t>(packed & 15)];
  }

  /// The most decimal places that fit. The binary exponent gives their number to within one.
  static std::size_t most_places(double value) {
    const auto exponent = (std::bit_cast<std::int64_t>(value) >> 52 & 0x7ff) - 1023;
    const auto places =
        static_cast<std::size_t>(std::clamp<std::int64_t>((27 - exponent) * 77 >> 8, 0, 15));
    return places > 0 && std::abs(value) * powers_of_ten[places] > mantissa_limit ? places - 1
                                                                                  : places;
  }

  bool add_decimal(double value) {
    const double shifted = value * powers_of_ten[places_];
    if (std::abs(shifted) > mantissa_limit) return false;
    const auto mantissa = static_cast<std::int32_t>(shifted + std::copysign(0.5, shifted));
    const std::int32_t packed = mantissa * 16 + static_cast<std::int32_t>(places_);
    if (from_decimal(packed) != value) return false;
    narrow_.push_back(packed);
    return true;
  }

  bool try_to_add(double value) {
    if (form_ == form::decimal) {
      places_ = most_places(value);
      return add_decimal(value);
    }
    if (form_ == form::full) {
      wide_.push_back(value);
      return true;
    }
    if (std::abs(value) > 3e38 || static_cast<double>(static_cast<float>(value)) != value)
      return false;
    narrow_.push_back(std::bit_cast<std::int32_t>(static_cast<float>(value)));
    return true;
  }

  [[gnu::noinline]] void widen() {
    number_block wider;
    wider.form_ = form_ == form::decimal ? form::single : form::full;
    for (std::size_t i = 0; i < size(); ++i) wider.push_back((*this)[i]);
    *this = std::move(wider);
  }

  form form_ = form::decimal;
  std::size_t places_ = 0;  // those of the last decimal, which mostly suit the next
  std::vector<std::int32_t> narrow_;
  std::vector<double> wide_;
};

/// A column's numbers: its own, in blocks so that growing moves none, or those of a matrix.
class column_numbers {
 public:
  column_numbers() = default;
  /// Borrows every `stride`th value from `first` on. Nothing can be added.
  column_numbers(const float* first, std::size_t count, std::size_t stride)
      : size_(count), stride_(stride), floats_(first) {}
  column_numbers(const double* first, std::size_t count, std::size_t stride)
      : size_(count), stride_(stride), doubles_(first) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  double operator[](std::size_t row) const {
    if (stride_ == 0) return blocks_[row / block_rows][row % block_rows];
    return floats_ ? static_cast<double>(floats_[row * stride_]) : doubles_[row * stride_];
  }

  void push_back(double value) {
    if (size_ % block_rows == 0) blocks_.emplace_back();
    blocks_.back().push_back(value);
    ++size_;
  }
  /// Nothing can be added afterwards.
  void truncate(std::size_t count) { size_ = std::min(size_, count); }

 private:
  static constexpr std::size_t block_rows = 1 << 14;

  std::size_t size_ = 0, stride_ = 0;
  const float* floats_ = nullptr;
  const double* doubles_ = nullptr;
  std::vector<number_block> blocks_;
};

}  // namespace kbcc::detail
