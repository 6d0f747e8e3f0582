// Bundle: core

#include <variant>

#include "support/samples.hpp"

namespace {

struct unit_without_slope {
  static constexpr std::string_view name = "half";
  template <kbcc::number T>
  T value(const T& net) const {
    return net;
  }
};
struct scalar_unit {
  static constexpr std::string_view name = "scalar";
  [[nodiscard]] double value(double net) const { return net; }
  [[nodiscard]] double slope(double /*net*/, double /*value*/) const { return 1; }
};
struct bias_without_scope {
  template <kbcc::number T>
  T penalty(const T& size) const {
    return size;
  }
  template <kbcc::number T>
  T slope(const T& /*size*/) const {
    return T(1);
  }
};
struct score_without_slopes {
  [[nodiscard]] double evaluate(std::span<const double> covariances) const {
    return covariances[0];
  }
};
struct source_without_sizes {
  std::string_view name;
  void forward(std::span<const float> in, std::span<float> out) const { out[0] = in[0]; }
};

template <class Bias, class Optimizer, class Loss>
concept makes_trainer = requires { typename kbcc::backprop_trainer<float, Bias, Optimizer, Loss>; };

}  // namespace

TEST_CASE("policies that miss their concept are rejected") {
  using namespace kbcc;
  static_assert(!unit_policy<unit_without_slope> && !unit_policy<scalar_unit>);
  static_assert(!std::convertible_to<scalar_unit, function<>>);
  static_assert(!bias_policy<bias_without_scope>);
  static_assert(!bias_policy<std::variant<bias::none, bias_without_scope>>);
  static_assert(!score_policy<score_without_slopes>);
  static_assert(!source_policy<source_without_sizes, float>);
  static_assert(!loss_policy<unit::sigmoid> && !optimizer_policy<bias::decay>);
  static_assert(!solver_policy<loss::any> && !pool_policy<score::fahlman>);
  static_assert(makes_trainer<bias::any, optimizer::adam, loss::any>);
  static_assert(!makes_trainer<optimizer::adam, bias::any, loss::any>);
}
