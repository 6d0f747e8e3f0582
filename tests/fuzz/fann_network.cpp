#include <kbcc/io/fann_network.hpp>

#include "fuzz.hpp"

void examine(std::string_view text) {
  const kbcc::model<> model = kbcc::parse_fann_network(text);
  use(model);
  use(kbcc::parse_fann_network(kbcc::format_fann_network(model)));
}
