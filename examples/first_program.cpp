#include <iostream>
#include <kbcc/kbcc.hpp>

int main() {
  const xt::xtensor<float, 2> x{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  const xt::xtensor<float, 1> y{0, 1, 1, 0};

  const auto model = kbcc::fit(x, y);
  for (const double answer : model.predict(x)) std::cout << answer << ' ';
  std::cout << "from " << model.network().hidden_units() << " hidden unit\n";
}
