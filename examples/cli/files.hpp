#pragma once

#include <string>

#include <kbcc/data/table.hpp>
#include <kbcc/network/model.hpp>

namespace cli {

kbcc::table read_table(const std::string& path);
kbcc::model<> load_model(const std::string& path);
void save_model(const kbcc::model<>& model, const std::string& path);

/// Throws now what saving would throw after a long run, or if it would destroy one of `inputs`.
void check_output(const std::string& path, const std::vector<std::string>& inputs);

}  // namespace cli
