#include "table.hpp"

void examine(std::string_view text) { examine_table(text); }
