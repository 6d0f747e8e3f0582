// Bundle: core

#include <kbcc/analysis/gradient_check.hpp>

#include "support/samples.hpp"

namespace {

void check_passed(const kbcc::gradient_report& report) {
  CHECK_MESSAGE(report.passed(), report.place, ": ", report.analytic, " against ", report.numeric);
}

// Each of these has a slope that is off by one part in a hundred.
struct wrong_unit : kbcc::unit::gaussian {
  template <kbcc::number T>
  T slope(const T& net, const T& value) const {
    return T(1.01) * gaussian::slope(net, value);
  }
};
struct wrong_loss : kbcc::loss::squared_error {
  template <kbcc::number T>
  T slope(const T& output, const T& target) const {
    return T(1.01) * (output - target);
  }
};
struct wrong_bias : kbcc::bias::hyperbolic {
  template <kbcc::number T>
  T slope(const T& size) const {
    return T(1.01) * hyperbolic::slope(size);
  }
};
struct wrong_score {
  double evaluate(std::span<const double> covariances, std::span<double> slopes) const {
    return 1.01 * kbcc::score::scaled_covariance{}.evaluate(covariances, slopes);
  }
};
struct scaled_source {
  double claimed_slope;
  std::string_view name = "scaled";
  std::size_t inputs = 1;
  std::size_t outputs = 1;
  void forward(std::span<const double> in, std::span<double> out) const { out[0] = 2 * in[0]; }
  void backward(std::span<const double> /*in*/, std::span<const double> seeds,
                std::span<double> in_seeds) const {
    in_seeds[0] = claimed_slope * seeds[0];
  }
};

}  // namespace

TEST_CASE("the checker catches a wrong derivative, and says where") {
  const kbcc::gradient_report report = kbcc::check_gradient(wrong_unit{});
  CHECK_FALSE(report.passed());
  CHECK(report.place.starts_with("block 0"));
  support::check_close(report.analytic / report.numeric, 1.01, 1e-6);
  CHECK_FALSE(kbcc::check_gradient(wrong_loss{}).passed());
  CHECK_FALSE(kbcc::check_gradient(wrong_bias{}).passed());
  CHECK_FALSE(kbcc::check_gradient(wrong_score{}).passed());
  CHECK_FALSE(kbcc::check_gradient(kbcc::source<double>(scaled_source{2.02})).passed());
  CHECK_FALSE(
      kbcc::check_gradient(kbcc::source<double>(scaled_source{support::not_a_number<double>}))
          .passed());
  check_passed(kbcc::check_gradient(kbcc::source<double>(scaled_source{2})));
}

TEST_CASE("every unit's gradient, hidden and as outputs under each loss") {
  for (const kbcc::function<double>& unit : support::units<double>()) {
    INFO(std::string(unit->name()));
    check_passed(kbcc::check_gradient(unit));

    auto data = support::random_rows(19, 3, 2, true);
    for (std::size_t r = 0; r < data.rows(); ++r)
      data.targets(r, 1) = 1 - (data.targets(r, 0) += 0.5);
    if (unit->name() == "sigmoid")
      for (double& t : data.targets.storage()) t -= 0.5;
    const auto net = kbcc::layered<double>(3, {{kbcc::unit::tanh{}, 3}, {unit, 2}});
    check_passed(kbcc::check_gradient<kbcc::loss::any, kbcc::bias::any>(net, data));
    if (unit->form() || unit->name() == "softmax")
      check_passed(kbcc::check_gradient<kbcc::loss::any, kbcc::bias::any>(
          net, data, kbcc::loss::cross_entropy{}));
  }
}

TEST_CASE("every bias's gradient, on each group, with and without offsets") {
  const auto net = support::random_network(3, 2, 1, 3);
  for (const auto& bias : support::biases(0.1))
    check_passed(kbcc::check_gradient(net, support::random_rows(5, 3, 2), kbcc::loss::any{}, bias));
}

TEST_CASE("gradients through nested and formula sources, on weighted rows and several tiles") {
  for (const kbcc::instruction_set set : support::instruction_sets()) {
    for (std::size_t seed = 0; seed < 8; ++seed) {
      CAPTURE(seed);
      check_passed(kbcc::check_gradient<kbcc::loss::any, kbcc::bias::any>(
          support::random_network(3, 2, seed % 4, seed),
          support::random_rows(seed == 3 ? 530 : 21, 3, 2, seed % 2 == 1), {}, {}, {.set = set}));
    }
  }
}

TEST_CASE("each score's gradient, through every kind of candidate") {
  const auto nested = support::random_network(2, 3, 2, 6);
  const auto single = support::random_network(2, 1, 1, 1);
  std::vector<kbcc::candidate<double>> one_value{
      {kbcc::source("one", single), 2},
      {kbcc::source("logit", single, kbcc::source_tap::net_inputs), 1},
      {.function = kbcc::unit::sigmoid{}, .copies = 2, .sibling = true}};
  for (const kbcc::function<double>& unit : support::units<double>())
    one_value.push_back({unit, 1});
  const std::vector<kbcc::candidate<double>> many_values{
      {.function = kbcc::source("nested", nested), .copies = 2, .direct = true},
      {kbcc::source("logits", nested, kbcc::source_tap::net_inputs), 1},
      {.function = kbcc::source<double>(reference::swirl{}), .copies = 1, .sibling = true},
      {kbcc::unit::softmax{}, 2, 3},
      {kbcc::unit::gaussian{}, 2, 2}};

  for (const support::either_score& score : {support::either_score{}, {kbcc::score::fahlman{}}}) {
    for (const std::size_t outputs : {1U, 3U}) {
      const auto net =
          kbcc::layered<double>(3, {{kbcc::unit::tanh{}, 2}, {kbcc::unit::sigmoid{}, outputs}});
      for (const std::size_t rows : {21U, 530U}) {
        const auto data = support::random_rows(rows, 3, outputs, rows > 21);
        check_passed(kbcc::check_score(score, one_value, net, data));
        check_passed(kbcc::check_score(score, many_values, net, data, kbcc::loss::cross_entropy{}));
      }
    }
  }
}
