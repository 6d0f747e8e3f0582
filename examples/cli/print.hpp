#pragma once

// Results as text for people, and as JSON for programs.

#include <optional>
#include <string>
#include <vector>

#include <kbcc/fit/fitted.hpp>
#include <kbcc/minimal/minimized.hpp>

#include "confusion.hpp"

namespace cli {

struct scored_path {
  kbcc::shrinkage<> found;
  std::vector<score_sheet> tests{};  // of each point, if there are test rows
  bool listed = false;               // whether text shows every point
};

struct training_outcome {
  const kbcc::fitted<>& model;
  score_sheet train;
  std::optional<score_sheet> test{};
  std::optional<score_sheet> cross_validation{};
  std::optional<scored_path> shrinking{};
};

void print(const training_outcome& outcome, bool json);
void print(const score_sheet& scores, bool json);

}  // namespace cli
