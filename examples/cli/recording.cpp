#include "recording.hpp"

#include <filesystem>
#include <optional>
#include <set>

#include <kbcc/io/history.hpp>
#include <kbcc/io/html.hpp>

#include "files.hpp"

namespace cli {
namespace {

std::string file_name(const std::string& path) {
  return std::filesystem::path(path).filename().string();
}

}  // namespace

recording::recording(const train_call& call, std::vector<std::string> sources) : call_(call) {
  sources.insert(sources.end(), {call.data, call.test, call.validation, call.from});
  for (const std::string& path : {call.report, call.history, call.minimal.plot})
    if (!path.empty()) check_output(path, sources);
  std::set<std::filesystem::path> written;
  std::error_code unresolved;
  for (const std::string& path : {call.output, call.report, call.history, call.minimal.plot})
    if (!path.empty() &&
        !written
             .insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path), unresolved))
             .second)
      throw wrong_call("two of the outputs would be written to " + path);
}

kbcc::observer<> recording::observer(const kbcc::observer<>& next) {
  return call_.report.empty() && call_.history.empty() ? next : history_.observer(next);
}

void recording::write(const kbcc::fitted<>& model, const kbcc::table& rows,
                      const kbcc::table* test) const {
  if (!call_.history.empty()) kbcc::save_history(history_, call_.history);
  if (!call_.report.empty())
    kbcc::save_report<float>(
        model, call_.report,
        {"A model of " + file_name(call_.data), &rows, test, &history_, &model.summary()});
}

void export_report(const kbcc::model<>& model, const export_call& call) {
  const auto rows = call.test.empty() ? std::nullopt : std::optional(read_table(call.test));
  kbcc::save_report(model, call.output,
                    {.title = file_name(call.model), .test = rows ? &*rows : nullptr});
}

}  // namespace cli
