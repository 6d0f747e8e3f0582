#pragma once

// Reading and writing, in one translation unit, since the formats are slow to compile.

#include <string>
#include <vector>

#include <kbcc/data/table.hpp>
#include <kbcc/network/model.hpp>

#include "commands.hpp"

namespace cli {

kbcc::table read_table(const std::string& path, const table_flags& flags);
/// Rows for a model, whose columns settle the header.
kbcc::table read_table(const std::string& path, const table_flags& flags,
                       const kbcc::encoding& model);
/// kbcc's own file or FANN's, told apart by content.
kbcc::model<> load_model(const std::string& path);
/// A network with an output for each of the classes in FANN data comes as a classifier.
kbcc::model<> suited_to(const kbcc::table& rows, const kbcc::model<>& model);
void save_model(const kbcc::model<>& model, const std::string& path);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

/// Throws now what saving would throw after a long run, or if it would destroy one of `inputs`.
void check_output(const std::string& path, const std::vector<std::string>& inputs);

}  // namespace cli
