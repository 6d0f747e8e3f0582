#pragma once

// The files that tell of a run or a model: the HTML report, the history and the plot of sizes.

#include <kbcc/analysis/history.hpp>

#include "commands.hpp"
#include "print.hpp"

namespace cli {

/// Writes those that the call asks for.
void write_reports(const train_call& call, const training_outcome& outcome,
                   const kbcc::history<>& run, const kbcc::table& rows, const kbcc::table* test);

void export_report(const kbcc::model<>& model, const export_call& call);

}  // namespace cli
