// Knowledge-based cascade-correlation: a network that has learned parity-4 helps to learn parity-8.

#include <cstdlib>
#include <iostream>

#include <kbcc/kbcc.hpp>

int main() {
  kbcc::cascade_trainer<> small(kbcc::parity(4));
  small.train();
  const kbcc::function<> parity4 = kbcc::source("parity4", small.network());

  // Six sigmoid units compete with six copies of the source for each place.
  kbcc::cascade_trainer<> large(
      kbcc::parity(8), {.pool = {.candidates = {{kbcc::unit::sigmoid{}, 6}, {parity4, 6}}}});
  const kbcc::training_result result = large.train();

  bool used_source = false;
  std::cout << to_string(result.reason) << " in " << result.epochs() << " epochs, recruiting";
  for (const kbcc::recruit& each : result.recruits) {
    std::cout << ' ' << each.name;
    used_source = used_source || each.is_source;
  }
  std::cout << '\n';
  return result.solved() && used_source ? EXIT_SUCCESS : EXIT_FAILURE;
}
