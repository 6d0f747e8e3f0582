#include <kbcc/io/fann_data.hpp>

#include "fuzz.hpp"

void examine(std::string_view text) { use(kbcc::parse_fann_data(text)); }
