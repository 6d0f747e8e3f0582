#include "minimal.hpp"

#include <initializer_list>
#include <string>
#include <utility>

#include <kbcc/network/named_unit.hpp>

#include "files.hpp"

namespace cli {
namespace {

void refuse(std::initializer_list<std::pair<bool, const char*>> flags, const char* reason) {
  for (const auto& [given, name] : flags)
    if (given) throw wrong_call(name + std::string(reason));
}

}  // namespace

void check_minimal_flags(const train_call& call) {
  const minimal_call& own = call.minimal;
  if (call.method != "minimal")
    return refuse({{own.tolerance.has_value(), "--tolerance"},
                   {own.size.has_value(), "--size"},
                   {!own.unit.empty(), "--unit"},
                   {own.path, "--path"},
                   {!own.plot.empty(), "--plot"}},
                  " is for --method minimal");
  refuse({{call.paper, "--paper"},
          {call.strength.has_value(), "--strength"},
          {call.folds.has_value(), "--folds"},
          {call.epochs.has_value(), "--epochs"},
          {!call.batch.empty(), "--batch"},
          {call.prune, "--prune"}},
         " does not apply to --method minimal");
  if (!own.unit.empty() && !kbcc::named_unit(own.unit))
    throw wrong_call("--unit is one of " + kbcc::unit_names() + ", not '" + own.unit + "'");
  if (!own.plot.empty() && extension_of(own.plot) != ".svg")
    throw wrong_call("--plot takes a file that ends in .svg, not '" + own.plot + "'");
}

kbcc::minimize_options<> minimal_options(const minimal_call& call,
                                         const kbcc::fit_options<>& common) {
  kbcc::minimize_options<> options{.exact = common.exact,
                                   .tolerance = call.tolerance,
                                   .size = call.size,
                                   .from = common.from,
                                   .hidden = common.hidden,
                                   .unit = kbcc::named_unit(call.unit),
                                   .bias = common.bias,
                                   .validation = common.validation,
                                   .max_seconds = common.max_seconds,
                                   .seed = common.seed,
                                   .execution = common.execution,
                                   .observer = common.observer,
                                   .cancel = common.cancel};
  kbcc::copy_column_options(common, options);
  return options;
}

scored_path score_path(const minimal_call& call, const kbcc::shrinkage<>& found,
                       const std::optional<kbcc::table>& test_rows) {
  scored_path scored{.found = found, .listed = call.path};
  if (test_rows)
    for (const kbcc::path_point<>& point : found.path)
      scored.tests.emplace_back(kbcc::evaluate(point.model, *test_rows));
  return scored;
}

}  // namespace cli
