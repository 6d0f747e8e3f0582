// Bundle: kernels unoptimized fast-math

#include <cmath>
#include <limits>

#include <kbcc/detail/buffer.hpp>
#include <kbcc/detail/finite.hpp>
#include <kbcc/math/elementwise.hpp>

#include "support/numbers.hpp"

namespace {

/// Compares `rule` on lanes with `exact`, at points that `spread` makes of numbers from -1 to 1.
template <kbcc::real Real, std::copy_constructible Rule>
void check_function(const Rule& rule, double (*exact)(double), double (*spread)(double),
                    double tolerance, bool relative) {
  constexpr std::size_t count = 1001;
  for (const kbcc::instruction_set set : support::instruction_sets()) {
    kbcc::detail::buffer<Real> points(count);
    for (std::size_t i = 0; i < count; ++i)
      points[i] = static_cast<Real>(spread(static_cast<double>(i) / 500 - 1));
    kbcc::detail::buffer<Real> values = points;
    kbcc::elementwise(set, rule, kbcc::detail::as_column(values.data(), count));
    for (std::size_t i = 0; i < count; ++i) {
      const double expected = exact(points[i]);
      const double unit = relative && expected != 0 ? expected : 1;
      support::check_close(values[i] / unit, expected / unit, tolerance);
    }
  }
}

#ifdef __FAST_MATH__  // which merges the two steps of each argument reduction
constexpr double last_bits = 400;
#else
constexpr double last_bits = 4;
#endif

}  // namespace

// Rules are not marked always_inline, as a user's would not be.
TEST_CASE_TEMPLATE("elementary functions agree with <cmath>", Real, float, double) {
  const double close = last_bits * std::numeric_limits<Real>::epsilon();
  const auto wide = [](double u) { return 80 * u * u * u; };
  const auto positive = [](double u) { return std::exp(80 * u * u * u); };
  const auto from_zero = [](double u) { return u == -1 ? 0 : std::exp(80 * u); };
  check_function<Real>([](auto& x) { x = exp(x); }, std::exp, wide, close, true);
  check_function<Real>([](auto& x) { x = log(x); }, std::log, positive, close, false);
  check_function<Real>([](auto& x) { x = sqrt(x); }, std::sqrt, from_zero, close, true);
  check_function<Real>([](auto& x) { x = sin(x); }, std::sin, wide, close, false);
  check_function<Real>([](auto& x) { x = cos(x); }, std::cos, wide, close, false);
  check_function<Real>([](auto& x) { x = tanh(x); }, std::tanh, wide, close, false);
  check_function<Real>(
      [](auto& x) { x = sign(x) * at_most(at_least(abs(x), 1), 9); },
      [](double x) { return x == 0 ? 0 : std::copysign(std::clamp(std::abs(x), 1.0, 9.0), x); },
      wide, 0, false);
  check_function<Real>([](auto& x) { x = logistic(x); },
                       [](double x) { return 1 / (1 + std::exp(-x)); },
                       [](double u) { return std::sinh(70 * u); }, close, false);
}

TEST_CASE_TEMPLATE("NaN and infinity are seen in any place but the padding", Real, float, double) {
  constexpr std::size_t count = 37;
  for (const kbcc::instruction_set set : support::instruction_sets()) {
    for (const Real bad : {support::not_a_number<Real>, -support::infinity<Real>}) {
      CHECK_FALSE(kbcc::detail::is_finite(bad));
      for (std::size_t place = 0; place < 48; ++place) {
        kbcc::detail::buffer<Real> values(48, std::numeric_limits<Real>::max());
        values[place] = bad;
        const auto column = kbcc::detail::as_column(values.data(), count).read_only();
        CHECK(kbcc::detail::all_finite(set, column) == (place >= count));
      }
    }
  }
}
