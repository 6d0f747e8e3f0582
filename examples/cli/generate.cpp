#include <iostream>

#include <kbcc/data/problems.hpp>

#include "commands.hpp"
#include "text.hpp"

namespace cli {

void generate(const std::string& problem, std::optional<std::size_t> size) {
  const kbcc::dataset<> data = judge_call([&] {
    return problem == "parity"       ? kbcc::parity(size.value_or(8))
           : problem == "chessboard" ? kbcc::chessboard(size.value_or(8))
                                     : kbcc::two_spirals(size.value_or(97));
  });
  for (std::size_t c = 0; c < data.inputs.shape(1); ++c) std::cout << 'x' << c + 1 << ',';
  std::cout << "class\n";
  for (std::size_t r = 0; r < data.rows(); ++r) {
    std::string line;
    for (std::size_t c = 0; c < data.inputs.shape(1); ++c) {
      append_number(line, data.inputs(r, c));
      line += ',';
    }
    std::cout << line << (data.targets(r, 0) > 0 ? "1\n" : "0\n");
  }
}

}  // namespace cli
