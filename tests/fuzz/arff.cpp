#include <kbcc/io/arff.hpp>

#include "table.hpp"

void examine(std::string_view text) {
  static_cast<void>(kbcc::parse_arff(text));
  examine_table(text);
}
