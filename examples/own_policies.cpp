// A unit, a bias, a score and a source, each written outside the library, checked against finite
// differences, and then trained with.

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <span>
#include <string_view>

#include <kbcc/analysis/gradient_check.hpp>
#include <kbcc/kbcc.hpp>

struct softsign {
  static constexpr std::string_view name = "softsign";

  template <kbcc::number T>
  T value(const T& net) const {
    return net / (1 + kbcc::abs(net));
  }
  template <kbcc::number T>
  T slope(const T& /*net*/, const T& value) const {
    return (1 - kbcc::abs(value)) * (1 - kbcc::abs(value));
  }
};

struct logarithmic_bias {
  static constexpr kbcc::bias_scope scope = kbcc::bias_scope::unit;

  template <kbcc::number T>
  T penalty(const T& size) const {
    return kbcc::log(1 + size);
  }
  template <kbcc::number T>
  T slope(const T& size) const {
    return 1 / (1 + size);
  }
};

struct norm_score {
  double evaluate(std::span<const double> covariances, std::span<double> slopes) const {
    double squares = 0;
    for (const double c : covariances) squares += c * c;
    const double norm = std::sqrt(squares);
    for (std::size_t i = 0; i < slopes.size(); ++i)
      slopes[i] = norm > 0 ? covariances[i] / norm : 0;
    return norm;
  }
};

struct product {
  std::string_view name = "product";
  std::size_t inputs = 2;
  std::size_t outputs = 1;

  template <kbcc::real Real>
  void forward(std::span<const Real> in, std::span<Real> out) const {
    out[0] = std::tanh(in[0] * in[1]);
  }
};

int main() {
  const bool derivatives_agree = kbcc::check_gradient(softsign{}).passed() &&
                                 kbcc::check_gradient(logarithmic_bias{}).passed() &&
                                 kbcc::check_gradient(norm_score{}).passed() &&
                                 kbcc::check_gradient(kbcc::source<double>(product{})).passed();

  using pool =
      kbcc::candidate_pool<double, norm_score, kbcc::optimizer::quickprop, logarithmic_bias>;
  kbcc::cascade_trainer<pool> trainer(
      kbcc::parity<double>(4),
      {.pool = {.candidates = {{softsign{}, 4}, {kbcc::source<double>(product{}), 4}}}});
  const kbcc::training_result result = trainer.train();

  std::cout << (derivatives_agree ? "the derivatives agree; " : "a derivative is wrong; ")
            << to_string(result.reason) << " with " << result.recruits.size() << " recruits\n";
  return derivatives_agree && result.solved() ? EXIT_SUCCESS : EXIT_FAILURE;
}
