#pragma once

// Which classes are taken for which, in a size that suits their number.

#include <nlohmann/json.hpp>

#include <kbcc/analysis/evaluate.hpp>

namespace cli {

/// The whole table for a few classes, and for more the commonest mistakes.
void print_confusion(const kbcc::evaluation& scores);

/// Likewise, under the key "confusion" or "mistakes".
void add_confusion(nlohmann::ordered_json& result, const kbcc::evaluation& scores);

}  // namespace cli
