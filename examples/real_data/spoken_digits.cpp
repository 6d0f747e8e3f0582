// Back-propagation under Hanson and Pratt's exponential bias, on the official split.

#include <iostream>

#include <kbcc/io/read_table.hpp>
#include <kbcc/kbcc.hpp>

#include "data_file.hpp"

int main(int argc, char** argv) {
  const kbcc::table all = kbcc::read_table(data_file(
      argc, argv, "the cepstra of the Free Spoken Digit Dataset: see docs/replication.md"));
  const auto is_test = [&](std::size_t row) { return all.number(row, all.find("token")) < 5; };

  const auto model =
      kbcc::fit(where(all, std::not_fn(is_test)), {.method = kbcc::method::backprop,
                                                   .targets = {"digit"},
                                                   .ignore = {"speaker", "token"},
                                                   .hidden = {64},
                                                   .bias = kbcc::bias::exponential{}});

  const double accuracy = kbcc::evaluate(model, where(all, is_test)).accuracy;
  std::cout << "Test digits: " << 100 * accuracy << "% right\n";
  return accuracy >= 0.97 ? 0 : 1;
}
