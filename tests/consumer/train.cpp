#include <cmath>
#include <iostream>
#include <vector>

#include <kbcc/kbcc.hpp>

int main() {
  std::vector<double> flat;
  std::vector<double> y;
  for (int i = 0; i < 200; ++i) {
    const double a = i % 20 / 10.0, b = i % 23 / 10.0;
    flat.insert(flat.end(), {a, b});
    y.push_back(a * b);
  }

  const auto model = kbcc::fit(kbcc::as_rows(flat, 2), y);
  const std::vector<std::vector<double>> rows{{1.5, 0.5}, {1, 2}};
  const auto predicted = model.predict(rows);

  std::cout << predicted(0, 0) << ' ' << predicted(1, 0) << '\n';
  return std::abs(predicted(0, 0) - 0.75) < 0.1 && std::abs(predicted(1, 0) - 2) < 0.1 ? 0 : 1;
}
