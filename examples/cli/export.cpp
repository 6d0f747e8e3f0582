#include <functional>
#include <iostream>
#include <map>

#include <kbcc/io/c.hpp>
#include <kbcc/io/dot.hpp>
#include <kbcc/io/fann_network.hpp>
#include <kbcc/io/onnx.hpp>
#include <kbcc/io/svg.hpp>

#include "commands.hpp"
#include "files.hpp"
#include "reports.hpp"

namespace cli {
namespace {

using writer = std::function<void(const kbcc::model<>&)>;

void write_fann(const kbcc::model<>& model, const std::string& path) {
  kbcc::save_fann_network(model, path);
  if (kbcc::needs_fann_scaling(model))
    std::cerr << "Note: call fann_scale_input before fann_run, and fann_descale_output after it.\n";
}

/// By extension.
std::map<std::string, writer> writers(const export_call& call, const kbcc::c_options& c) {
  const std::string& path = call.output;
  return {
      {".c", [&](const auto& model) { kbcc::save_c(model, path, c); }},
      {".dot", [&](const auto& model) { kbcc::save_dot(model, path); }},
      {".html", [&](const auto& model) { export_report(model, call); }},
      {".json", [&](const auto& model) { save_model(model, path); }},
      {".net", [&](const auto& model) { write_fann(model, path); }},
      {".onnx", [&](const auto& model) { kbcc::save_onnx(model, path); }},
      {".svg", [&](const auto& model) { kbcc::save_svg(model, path); }},
  };
}

}  // namespace

void export_model(const export_call& call) {
  const std::string extension = extension_of(call.output);
  kbcc::c_options c;
  const std::map<std::string, writer> known = writers(call, c);
  if (!known.contains(extension)) {
    std::string list;
    for (const auto& each : known) list += " " + each.first;
    throw wrong_call("the name " + call.output + " must end in one of" + list);
  }
  if (call.prefix && extension != ".c") throw wrong_call("--prefix applies only to a .c file");
  if (!call.test.empty() && extension != ".html")
    throw wrong_call("--test applies only to an .html file");
  c.prefix = call.prefix.value_or(c.prefix);
  judge_call([&] { c.validate(); });
  check_output(call.output, {call.model, call.test});
  known.at(extension)(load_model(call.model));
}

}  // namespace cli
