#pragma once

// What the flags on reading and on columns do.

#include <string>
#include <vector>

#include <kbcc/network/model.hpp>

#include "commands.hpp"

namespace cli {

/// Refuses a wrong call before any of the tables is read.
void check_table_flags(const table_flags& flags, const std::vector<std::string>& tables);

/// The model, reading the missing markers and the date order of the flags. Its columns' roles were
/// settled by training, so a flag that gives another is an error.
kbcc::model<> with_table_flags(const kbcc::model<>& model, const table_flags& flags);

const char* role_name(kbcc::column_kind kind);

}  // namespace cli
