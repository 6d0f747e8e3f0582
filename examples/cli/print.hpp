#pragma once

// Results as text for people, and as JSON for programs.

#include <optional>
#include <string>
#include <vector>

#include <kbcc/analysis/evaluate.hpp>
#include <kbcc/fit/fitted.hpp>
#include <kbcc/minimal/minimized.hpp>

namespace cli {

struct scored_path {
  kbcc::shrinkage<> found;
  std::vector<kbcc::evaluation> tests{};  // of each point, if there are test rows
  bool listed = false;                    // whether text shows every point
};

struct training_outcome {
  const kbcc::fitted<>& model;
  kbcc::evaluation train;
  std::optional<kbcc::evaluation> test{};
  std::optional<kbcc::evaluation> cross_validation{};
  std::optional<scored_path> shrinking{};
};

void print(const training_outcome& outcome, bool json);
void print(const kbcc::evaluation& scores, bool json);

}  // namespace cli
