#include "reports.hpp"

#include <filesystem>
#include <optional>

#include <kbcc/io/file.hpp>
#include <kbcc/io/history.hpp>
#include <kbcc/io/html.hpp>

#include "files.hpp"
#include "table_flags.hpp"

namespace cli {
namespace {

std::string file_name(const std::string& path) {
  return std::filesystem::path(table_name(path)).filename().string();
}

}  // namespace

void write_reports(const train_call& call, const training_outcome& outcome,
                   const kbcc::history<>& run, const kbcc::table& rows, const kbcc::table* test) {
  const kbcc::shrinkage<>* const shrinking =
      outcome.shrinking ? &outcome.shrinking->found : nullptr;
  if (!call.history.empty()) kbcc::save_history(run, call.history);
  if (shrinking && !call.minimal.plot.empty())
    kbcc::write_file(call.minimal.plot, kbcc::plot::size_path(*shrinking));
  if (!call.report.empty())
    kbcc::save_report<float>(outcome.model, call.report,
                             {.title = "A model of " + file_name(call.data),
                              .training = &rows,
                              .test = test,
                              .run = &run,
                              .summary = &outcome.model.summary(),
                              .shrinking = shrinking});
}

void export_report(const kbcc::model<>& model, const export_call& call) {
  std::optional<kbcc::table> rows;
  if (!call.test.empty()) rows = read_table(call.test, call.table, model.encoding());
  kbcc::save_report(with_table_flags(model, call.table), call.output,
                    {.title = file_name(call.model), .test = rows ? &*rows : nullptr});
}

}  // namespace cli
