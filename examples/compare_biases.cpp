// Hanson and Pratt's comparison: of 10 hidden units, how many does XOR use under each bias?

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include <kbcc/kbcc.hpp>

namespace {

/// The mean number of functional units, over the runs that solve the problem.
double functional_units(std::string_view name, const kbcc::bias::any& shape, double strength) {
  const kbcc::dataset<> data = kbcc::parity(2, 1);
  double units = 0;
  double solved = 0;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    kbcc::backprop_trainer<float, kbcc::bias::any> trainer(
        data, {.bias = {.shape = shape, .strength = strength},
               .stop_when_solved = false,
               .max_epochs = 5000,
               .seed = seed});
    if (!trainer.train().solved()) continue;
    const kbcc::lesion_result lesions = kbcc::lesion_test(trainer.network(), data);
    units += static_cast<double>(lesions.functional.size());
    ++solved;
  }
  std::cout << name << ": " << units / solved << " units in " << solved << " solved runs of 30\n";
  return units / solved;
}

}  // namespace

int main() {
  const double plain = functional_units("no bias", kbcc::bias::none{}, 0);
  const double hyperbolic = functional_units("hyperbolic", kbcc::bias::hyperbolic{}, 0.001);
  const double exponential = functional_units("exponential", kbcc::bias::exponential{}, 0.01);
  return hyperbolic < plain && exponential < plain ? EXIT_SUCCESS : EXIT_FAILURE;
}
