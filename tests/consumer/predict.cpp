// Usage: predict NETWORK.net, for a network of exclusive or.

#include <array>

#include <kbcc/io/fann_network.hpp>
#include <kbcc/predict.hpp>

int main(int /*argc*/, char** argv) {
  const kbcc::model<> model = kbcc::load_fann_network(argv[1]);
  kbcc::workspace<> memory = model.make_workspace();
  const std::span<const double> outputs = model.predict(std::array{0.0, 1.0}, memory);

  return outputs[1] > outputs[0] ? 0 : 1;
}
