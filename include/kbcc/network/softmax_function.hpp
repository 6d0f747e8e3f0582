#pragma once

#include <algorithm>

#include <kbcc/math/elementwise.hpp>
#include <kbcc/network/block_function.hpp>
#include <kbcc/unit/softmax.hpp>

namespace kbcc::detail {

template <real Real>
class softmax_function final : public block_function<Real> {
 public:
  [[nodiscard]] function_kind kind() const override { return function_kind::softmax; }
  [[nodiscard]] std::string_view name() const override { return unit::softmax::name; }

  /// The largest net input is taken off first, so that nothing overflows.
  void forward(const activation<Real>& pass) const override {
    const tile<Real> net = pass.net;
    const tile<Real> out = pass.values;
    if (net.is_packed_row()) {
      const Real top = *std::max_element(net.data, net.data + net.columns);
      const auto rule = [top](auto& value, const auto& a)
                            __attribute__((always_inline)) { value = exp(a - top); };
      elementwise(pass.set, rule, out, net.read_only());
      Real sum = 0;
      for (std::size_t k = 0; k < out.columns; ++k) sum += out.data[k];
      return scale(pass.set, out, 1 / sum);
    }
    dispatch<Real>(pass.set, [net, out]<vector_lanes T>() __attribute__((always_inline)) {
      for (std::size_t r = 0; r < net.rows; r += T::width) {
        T top = T::load(net.data + r);
        for (std::size_t k = 1; k < net.columns; ++k) top = at_least(top, T::load(&net(r, k)));
        T sum;
        for (std::size_t k = 0; k < net.columns; ++k) {
          const T value = exp(T::load(&net(r, k)) - top);
          value.store(&out(r, k));
          sum += value;
        }
        const T share = 1 / sum;
        for (std::size_t k = 0; k < net.columns; ++k)
          (T::load(&out(r, k)) * share).store(&out(r, k));
      }
    });
  }

  /// y (seed - seed . y).
  void backward(const activation<Real>& pass, const tile<const Real>& seeds,
                const tile<Real>& net_seeds) const override {
    const tile<Real> y = pass.values;
    dispatch<Real>(pass.set,
                   [y, seeds, net_seeds]<vector_lanes T>() __attribute__((always_inline)) {
                     for (std::size_t r = 0; r < y.rows; r += T::width) {
                       T mean;
                       for (std::size_t k = 0; k < y.columns; ++k)
                         mean += T::load(&seeds(r, k)) * T::load(&y(r, k));
                       for (std::size_t k = 0; k < y.columns; ++k)
                         store_first(T::load(&y(r, k)) * (T::load(&seeds(r, k)) - mean),
                                     &net_seeds(r, k), y.rows - r);
                     }
                   });
  }
};

}  // namespace kbcc::detail
