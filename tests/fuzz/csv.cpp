#include <kbcc/io/read_table.hpp>

#include "fuzz.hpp"

void examine(std::string_view text) { use(kbcc::parse_table(text)); }
