// A physical formula as a source. The textbook period of a pendulum holds for small swings; the
// network learns from 40 measurements what it misses for large ones.

#include <array>
#include <cmath>
#include <iostream>
#include <numbers>
#include <numeric>
#include <span>

#include <kbcc/io/json.hpp>
#include <kbcc/kbcc.hpp>

struct small_swing {
  static constexpr const char* name = "small_swing";
  static constexpr std::size_t inputs = 2, outputs = 1;
  static constexpr std::array columns{"length", "gravity"};

  void forward(std::span<const float> in, std::span<float> out) const {
    out[0] = 2 * std::numbers::pi_v<float> * std::sqrt(in[0] / in[1]);
  }
};

/// The true period is the small swing's over the arithmetic-geometric mean of 1 and cos(angle / 2).
kbcc::table measurements(std::size_t count, kbcc::random_generator& random) {
  std::vector<double> angle, length, gravity, period;
  while (period.size() < count) {
    angle.push_back(1.5 * random.uniform());
    length.push_back(0.05 + 2 * random.uniform());
    gravity.push_back(1 + 24 * random.uniform());
    std::pair means{1.0, std::cos(angle.back() / 2)};
    for (int i = 0; i < 5; ++i)
      means = {std::midpoint(means.first, means.second), std::sqrt(means.first * means.second)};
    period.push_back(2 * std::numbers::pi * std::sqrt(length.back() / gravity.back()) /
                     means.first);
  }
  kbcc::table rows;
  return rows.add_column("angle", angle)
      .add_column("length", length)
      .add_column("gravity", gravity)
      .add_column("period", period);
}

int main() {
  kbcc::random_generator random(1);
  const kbcc::table train = measurements(40, random);
  const kbcc::table test = measurements(2000, random);

  const auto informed = kbcc::fit(train, {.sources = {kbcc::source(small_swing{})}});

  // A file keeps the formula by its name, so loading needs it again.
  const std::string saved = kbcc::format_model(informed);
  const kbcc::model<> loaded = kbcc::parse_model<float>(saved, {kbcc::source(small_swing{})});

  double formula = 0;
  for (std::size_t r = 0; r < test.rows(); ++r)
    formula += std::pow(
        2 * std::numbers::pi * std::sqrt(test.number(r, 1) / test.number(r, 2)) - test.number(r, 3),
        2);
  formula = std::sqrt(formula / static_cast<double>(test.rows()));
  const double both = kbcc::evaluate(loaded, test).rmse;
  const double alone = kbcc::evaluate(kbcc::fit(train, {.seed = 1}), test).rmse;
  std::cout << "RMSE in seconds: the formula " << formula << ", a network " << alone << ", both "
            << both << '\n';
  return both < formula / 2 && both < alone / 2 ? 0 : 1;
}
