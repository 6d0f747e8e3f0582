#pragma once

#include <cstddef>
#include <numbers>

#include <kbcc/detail/archive.hpp>
#include <kbcc/detail/buffer.hpp>
#include <kbcc/math/elementwise.hpp>
#include <kbcc/random.hpp>

namespace kbcc::detail {

/// Uniform noise on the inputs. Drawing it afresh would cost more than a small network does, so
/// each step takes a random window on a stock drawn once.
template <real Real>
class jitter {
 public:
  jitter() = default;
  jitter(double deviation, std::size_t inputs, random_generator& random)
      : stock_(deviation > 0 ? windows + inputs * stride + tile_rows : 0) {
    for (Real& value : stock_)
      value = static_cast<Real>(random.within(std::numbers::sqrt3 * deviation));
  }

  void next_step(random_generator& random) {
    if (!stock_.empty()) window_ = random.below(windows);
  }

  void add_to(instruction_set set, const tile<Real>& inputs, std::size_t tile_index) const {
    if (stock_.empty()) return;
    const Real* first = stock_.data() + (window_ + tile_index * (tile_rows + 1)) % windows;
    add_scaled<Real>(set, inputs,
                     {first, inputs.is_packed_row() ? 1 : stride, inputs.columns, inputs.rows}, 1);
  }

  void exchange(archive& io) { io(stock_); }

 private:
  static constexpr std::size_t windows = 8192;
  static constexpr std::size_t stride = 17;

  buffer<Real> stock_;
  std::size_t window_ = 0;
};

}  // namespace kbcc::detail
