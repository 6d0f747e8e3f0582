#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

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
    while (!try_to_add(value)) widen();
  }

 private:
  /// A decimal is m / 10^p, with m in the upper 28 bits and p in the lower 4. Both are exact as
  /// doubles, so their quotient is the very double that parsing its digits gives.
  enum class form : std::uint8_t { decimal, single, full };
  static constexpr double mantissa_limit = (1 << 27) - 1;
  static constexpr std::array<double, 16> tens{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

  static double from_decimal(std::int32_t packed) {
    return static_cast<double>(packed >> 4) / tens[static_cast<std::size_t>(packed & 15)];
  }

  /// With as many digits as fit. The binary exponent gives their number to within one.
  static std::int32_t nearest_decimal(double value) {
    const auto exponent = (std::bit_cast<std::int64_t>(value) >> 52 & 0x7ff) - 1023;
    auto power =
        static_cast<std::size_t>(std::clamp<std::int64_t>((27 - exponent) * 77 >> 8, 0, 15));
    power -= std::abs(value) * tens[power] > mantissa_limit ? 1U : 0U;
    const auto mantissa =
        static_cast<std::int32_t>(value * tens[power] + std::copysign(0.5, value));
    return mantissa * 16 + static_cast<std::int32_t>(power);
  }

  bool try_to_add(double value) {
    if (form_ == form::full) {
      wide_.push_back(value);
      return true;
    }
    const bool decimal = form_ == form::decimal;
    if (std::abs(value) > (decimal ? mantissa_limit : 3e38)) return false;
    const std::int32_t packed =
        decimal ? nearest_decimal(value) : std::bit_cast<std::int32_t>(static_cast<float>(value));
    const double back =
        decimal ? from_decimal(packed) : static_cast<double>(std::bit_cast<float>(packed));
    if (back != value) return false;
    narrow_.push_back(packed);
    return true;
  }

  [[gnu::noinline]] void widen() {
    number_block wider;
    wider.form_ = form_ == form::decimal ? form::single : form::full;
    for (std::size_t i = 0; i < size(); ++i) wider.push_back((*this)[i]);
    *this = std::move(wider);
  }

  form form_ = form::decimal;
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
