#pragma once

#include <utility>

#include <kbcc/math/elementwise.hpp>
#include <kbcc/network/block_function.hpp>

namespace kbcc::detail {

template <real Real, unit_policy Unit>
class unit_function final : public block_function<Real> {
 public:
  explicit unit_function(Unit unit) : unit_(std::move(unit)) {}

  [[nodiscard]] function_kind kind() const override { return function_kind::unit; }
  [[nodiscard]] std::string_view name() const override { return Unit::name; }
  [[nodiscard]] std::vector<double> parameters() const override { return parameters_of(unit_); }
  [[nodiscard]] std::optional<logistic_form> form() const override {
    if constexpr (requires { Unit::form; })
      return Unit::form;
    else
      return std::nullopt;
  }

  void forward(const activation<Real>& pass) const override {
    const auto rule = [&unit = unit_](auto& value, const auto& net)
                          __attribute__((always_inline)) { value = unit.value(net); };
    elementwise(pass.set, rule, pass.values, pass.net.read_only());
  }

  void backward(const activation<Real>& pass, const tile<const Real>& seeds,
                const tile<Real>& net_seeds) const override {
    const auto rule =
        [&unit = unit_](auto& out, const auto& seed, const auto& net, const auto& value)
            __attribute__((always_inline)) { out = seed * unit.slope(net, value); };
    elementwise(pass.set, rule, net_seeds, seeds, pass.net.read_only(), pass.values.read_only());
  }

 private:
  Unit unit_;
};

}  // namespace kbcc::detail
