#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/unit/concept.hpp>

namespace kbcc::unit {

/// One of FANN's activation functions, by its number there, of a net input that is first clipped
/// to +-limit as FANN clips it. Imported networks use it where no other unit gives the same values.
class fann {
 public:
  static constexpr std::string_view name = "fann";
  static constexpr std::size_t activations = 20;

  fann(std::size_t activation, double limit) : activation_(activation), limit_(limit) {
    if (activation >= activations) detail::fail("FANN has no activation function ", activation);
    detail::check_option(limit > 0 && limit <= 1e30, "limit", "above 0 and at most 1e30", limit);
  }
  /// From what `parameters` gave.
  explicit fann(const std::vector<double>& saved) : fann(checked(saved)) {}

  [[nodiscard]] std::size_t activation() const { return activation_; }
  [[nodiscard]] double limit() const { return limit_; }
  [[nodiscard]] bool is_from_0_to_1() const {
    const recipe& made = recipes[activation_];
    return made.shift > 0 || made.shape == ramp || (made.shape == bell && made.shift == 0);
  }
  [[nodiscard]] std::vector<double> parameters() const {
    return {static_cast<double>(activation_), limit_};
  }

  template <number T>
  [[gnu::always_inline]] T value(const T& net) const {
    const recipe& made = recipes[activation_];
    return as<T>(made.scale) * curve(made.shape, within(net, -limit_, limit_)) + as<T>(made.shift);
  }
  template <number T>
  [[gnu::always_inline]] T slope(const T& net, const T& v) const {
    const recipe& made = recipes[activation_];
    const T y = (v - as<T>(made.shift)) / as<T>(made.scale);
    return select(abs(net) < as<T>(limit_), as<T>(made.scale) * rise(made.shape, net, y), T(0));
  }

 private:
  enum kind {
    line,
    leaky,
    step,
    squash,
    steps,
    bell,
    elliott,
    ramp,
    wide_ramp,
    sine,
    cosine,
    zero
  };
  /// The value is scale shape(z) + shift.
  struct recipe {
    kind shape;
    double scale, shift;
    double leak;  // the slope below 0, for `leaky`
  };
  static constexpr std::array<recipe, activations> recipes{
      {{line, 1, 0, 0},      {step, 0.5, 0.5, 0},   {step, 1, 0, 0},        {squash, 0.5, 0.5, 0},
       {steps, 0.5, 0.5, 0}, {squash, 1, 0, 0},     {steps, 1, 0, 0},       {bell, 1, 0, 0},
       {bell, 2, -1, 0},     {zero, 1, 0, 0},       {elliott, 0.5, 0.5, 0}, {elliott, 1, 0, 0},
       {ramp, 1, 0, 0},      {wide_ramp, 1, 0, 0},  {sine, 1, 0, 0},        {cosine, 1, 0, 0},
       {sine, 0.5, 0.5, 0},  {cosine, 0.5, 0.5, 0}, {leaky, 1, 0, 0},       {leaky, 1, 0, 0.01}}};
  /// The stepwise sigmoid is odd: straight lines through these points, and 1 past the last.
  static constexpr std::array<double, 4> knots{0, 0.5493062, 1.4722193, 2.6466529};
  static constexpr std::array<double, 4> heights{0, 0.5, 0.9, 0.99};

  static fann checked(const std::vector<double>& saved) {
    if (saved.size() != 2 || !detail::is_finite(saved[0]) || saved[0] < 0 ||
        saved[0] >= activations)
      detail::fail("the unit 'fann' takes an activation from 0 to 19, and a limit");
    return {static_cast<std::size_t>(saved[0]), saved[1]};
  }
  template <number T>
  [[gnu::always_inline]] static T as(double constant) {
    return static_cast<T>(constant);
  }
  template <number T>
  [[gnu::always_inline]] static T within(const T& z, double low, double high) {
    return at_most(at_least(z, as<T>(low)), as<T>(high));
  }
  static constexpr double gradient(std::size_t i) {
    return (heights[i] - heights[i - 1]) / (knots[i] - knots[i - 1]);
  }

  template <number T>
  [[gnu::always_inline]] T curve(kind shape, const T& z) const {
    using kbcc::tanh;  // not the unit of that name
    switch (shape) {
      case line:
        return z;
      case leaky:
        return select(z < T(0), as<T>(recipes[activation_].leak) * z, z);
      case step:
        return select(z < T(0), T(-1), T(1));
      case squash:
        return tanh(z);
      case bell:
        return exp(-z * z);
      case elliott:
        return z / (T(1) + abs(z));
      case ramp:
        return within(z, 0, 1);
      case wide_ramp:
        return within(z, -1, 1);
      case sine:
        return sin(z);
      case cosine:
        return cos(z);
      case zero:
        return T(0) * z;
      case steps:
        break;
    }
    const T lines = as<T>(gradient(1) - gradient(2)) * within(z, -knots[1], knots[1]) +
                    as<T>(gradient(2) - gradient(3)) * within(z, -knots[2], knots[2]) +
                    as<T>(gradient(3)) * z;
    return select(z < as<T>(-knots[3]), T(-1), select(z < as<T>(knots[3]), lines, T(1)));
  }

  template <number T>
  [[gnu::always_inline]] T rise(kind shape, const T& z, const T& y) const {
    const T size = abs(z);
    switch (shape) {
      case line:
        return T(1);
      case leaky:
        return select(z < T(0), as<T>(recipes[activation_].leak), T(1));
      case step:
      case zero:
        return T(0);
      case squash:
        return T(1) - y * y;
      case bell:
        return T(-2) * z * y;
      case elliott:
        return T(1) / ((T(1) + size) * (T(1) + size));
      case ramp:
        return select(abs(z - T(0.5)) < T(0.5), T(1), T(0));
      case wide_ramp:
        return select(size < T(1), T(1), T(0));
      case sine:
        return cos(z);
      case cosine:
        return -sin(z);
      case steps:
        break;
    }
    T result(0);
    for (std::size_t i = 3; i > 0; --i)
      result = select(size < as<T>(knots[i]), as<T>(gradient(i)), result);
    return result;
  }

  std::size_t activation_;
  double limit_;
};

}  // namespace kbcc::unit
