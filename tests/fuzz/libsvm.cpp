#include <kbcc/io/libsvm.hpp>

#include "table.hpp"

void examine(std::string_view text) {
  static_cast<void>(kbcc::parse_libsvm(text));
  examine_table(text);
}
