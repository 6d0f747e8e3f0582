#include "minimal.hpp"

#include <cmath>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <utility>

#include <kbcc/detail/file.hpp>
#include <kbcc/minimal/minimize.hpp>
#include <kbcc/network/named_unit.hpp>
#include <kbcc/plot/size_path.hpp>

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
  refuse({{own.tolerance && call.exact, "--tolerance"}}, " has no use with --exact");
  refuse({{own.tolerance && (*own.tolerance < 0 || !std::isfinite(*own.tolerance)), "--tolerance"}},
         " must be a number, 0 or more");
  refuse({{!own.unit.empty() && !call.from.empty(), "--unit"}}, " cannot reshape a --from model");
  if (!own.unit.empty() && !kbcc::named_unit(own.unit))
    throw wrong_call("--unit is one of " + kbcc::unit_names() + ", not '" + own.unit + "'");
  const std::string extension = std::filesystem::path(own.plot).extension().string();
  if (!own.plot.empty() && kbcc::detail::fold_case(extension) != ".svg")
    throw wrong_call("--plot takes a file that ends in .svg, not '" + own.plot + "'");
}

kbcc::minimized<> minimize(const minimal_call& call, const kbcc::table& rows,
                           const kbcc::fit_options<>& common) {
  return kbcc::minimize(rows, {.exact = common.exact,
                               .tolerance = call.tolerance,
                               .size = call.size,
                               .from = common.from,
                               .hidden = common.hidden,
                               .unit = kbcc::named_unit(call.unit),
                               .bias = common.bias,
                               .targets = common.targets,
                               .ignore = common.ignore,
                               .task = common.task,
                               .weight_column = common.weight_column,
                               .validation = common.validation,
                               .max_seconds = common.max_seconds,
                               .seed = common.seed,
                               .execution = common.execution,
                               .observer = common.observer});
}

path_report report_path(const minimal_call& call, const kbcc::shrinkage<>& found,
                        const std::optional<kbcc::table>& test_rows) {
  if (!call.plot.empty()) kbcc::detail::write_file(call.plot, kbcc::plot::size_path(found));
  path_report report{.found = found, .listed = call.path};
  if (test_rows)
    for (const kbcc::path_point<>& point : found.path)
      report.tests.push_back(kbcc::evaluate(point.model, *test_rows));
  return report;
}

}  // namespace cli
