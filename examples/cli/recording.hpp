#pragma once

// The files that tell of a run or a model: the HTML report, and the history as CSV.

#include <string>
#include <vector>

#include <kbcc/analysis/history.hpp>
#include <kbcc/fit/fitted.hpp>

#include "commands.hpp"

namespace cli {

class recording {
 public:
  /// Refuses now any file that could not be written, or would destroy another of the call's.
  recording(const train_call& call, std::vector<std::string> sources);

  /// Just `next`, if the call asks for neither file.
  kbcc::observer<> observer(const kbcc::observer<>& next);
  void write(const kbcc::fitted<>& model, const kbcc::table& rows, const kbcc::table* test) const;

 private:
  const train_call& call_;
  kbcc::history<> history_;
};

void export_report(const kbcc::model<>& model, const export_call& call);

}  // namespace cli
