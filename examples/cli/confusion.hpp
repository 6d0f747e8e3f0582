#pragma once

// Which classes are taken for which, in a size that suits their number.

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include <kbcc/analysis/evaluate.hpp>

namespace cli {

struct mistake {
  std::size_t truth, predicted, rows;
};

/// With many classes it drops `confusion`, which for 10,000 takes 800 MB.
struct score_sheet : kbcc::evaluation {
  std::vector<mistake> mistakes;  // the commonest first

  explicit score_sheet(kbcc::evaluation whole);
};

/// The whole table for a few classes, and for more the commonest mistakes.
void print_confusion(const score_sheet& scores);

/// Likewise, under the key "confusion" or "mistakes".
void add_confusion(nlohmann::ordered_json& result, const score_sheet& scores);

}  // namespace cli
