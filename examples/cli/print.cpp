#include "print.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>

#include "confusion.hpp"
#include "notes.hpp"
#include "text.hpp"

namespace cli {
namespace {

using json_object = nlohmann::ordered_json;

json_object as_json(const score_sheet& scores) {
  if (scores.task == kbcc::task::classify) {
    json_object result{{"accuracy", scores.accuracy},
                       {"log_loss", scores.log_loss},
                       {"rows", scores.rows},
                       {"classes", scores.classes}};
    add_confusion(result, scores);
    return result;
  }
  json_object result{{"rmse", scores.rmse}, {"r2", scores.r2}, {"rows", scores.rows}};
  for (const kbcc::target_scores& each : scores.targets)
    result["targets"].push_back({{"name", each.name}, {"rmse", each.rmse}, {"r2", each.r2}});
  return result;
}

void add_path(json_object& result, const scored_path& scored) {
  const kbcc::shrinkage<>& found = scored.found;
  result["unchanged"] = found.unchanged();
  result["unused_inputs"] = found.unused_inputs;
  if (found.error_limit) result["error_limit"] = *found.error_limit;
  for (std::size_t p = 0; p < found.path.size(); ++p) {
    json_object point{{"hidden_units", found.path[p].hidden_units()},
                      {"weights", found.path[p].weights()},
                      {"error", found.path[p].error},
                      {"keeps_goal", found.path[p].keeps_goal},
                      {"chosen", p == found.chosen}};
    if (!scored.tests.empty()) {
      point["test"] = as_json(scored.tests[p]);
      for (const char* bulky : {"classes", "confusion", "mistakes"}) point["test"].erase(bulky);
    }
    result["path"].push_back(std::move(point));
  }
}

std::vector<std::string> target_names(const kbcc::encoding& columns) {
  std::vector<std::string> names;
  names.reserve(columns.targets.size());
  for (const kbcc::target_column& target : columns.targets) names.push_back(target.name);
  return names;
}

json_object as_json(const training_outcome& outcome) {
  const kbcc::fit_summary& summary = outcome.model.summary();
  const kbcc::phase_result inputs = summary.total(kbcc::phase_kind::input);
  json_object result{{"stop_reason", to_string(summary.reason)},
                     {"task", outcome.model.classes().empty() ? "regress" : "classify"},
                     {"targets", target_names(outcome.model.encoding())},
                     {"left_out", json_object::array()},
                     {"hidden_units", outcome.model.network().hidden_units()},
                     {"weights", outcome.model.weight_count()},
                     {"recruits", json_object::array()},
                     {"epochs", summary.epochs()},
                     {"train_seconds", summary.seconds},
                     {"input_phase", {{"epochs", inputs.epochs}, {"seconds", inputs.seconds}}},
                     {"no_signal", summary.no_signal},
                     {"notes", json_object::array()},
                     {"train", as_json(outcome.train)}};
  for (const kbcc::note& said : summary.notes) {
    result["notes"].push_back(to_string(said));
    if (leaves_column_out(said)) result["left_out"].push_back(said.column);
  }
  for (const kbcc::recruit& each : summary.recruits) result["recruits"].push_back(each.name);
  for (const kbcc::source_report& each : summary.sources)
    result["sources"].push_back({{"name", each.name},
                                 {"recruited", each.recruited},
                                 {"gain", each.gain ? json_object(*each.gain) : json_object()}});
  if (outcome.shrinking) add_path(result, *outcome.shrinking);
  if (outcome.test) result["test"] = as_json(*outcome.test);
  if (outcome.cross_validation) result["cross_validation"] = as_json(*outcome.cross_validation);
  return result;
}

void print_json(const json_object& result) {
  // A file's name need not be UTF-8.
  std::cout << visible(result.dump(-1, ' ', false, json_object::error_handler_t::replace)) << '\n';
}

std::ostream& labelled(const char* label) {
  return std::cout << std::left << std::setw(17) << label;
}

/// "outcome, with the classes a, b", and then "18 of numbers, 1 of dates".
void print_columns(const kbcc::encoding& columns) {
  constexpr std::size_t most_named = 10;
  labelled(columns.targets.size() == 1 ? "Target:" : "Targets:")
      << (columns.has_header ? "" : "column ") << listed(target_names(columns));
  if (columns.classes.empty())
    std::cout << (columns.targets.size() == 1 ? ", a number\n" : ", numbers\n");
  else
    std::cout << ", with the classes " << listed(columns.classes, most_named) << '\n';

  using enum kbcc::column_kind;
  std::vector<std::string> counts;
  for (const auto& [kind, name] :
       {std::pair{number, "numbers"}, {date, "dates"}, {category, "categories"}, {code, "codes"}})
    if (const auto count = std::ranges::count(columns.inputs, kind, &kbcc::input_column::kind))
      counts.push_back(std::to_string(count) + " of " + name);
  labelled("Input columns:") << listed(counts) << '\n';
}

void print_scores(const char* label, const score_sheet& scores) {
  labelled(label) << std::setprecision(4);
  if (scores.task == kbcc::task::classify)
    std::cout << "accuracy " << 100 * scores.accuracy << "%, log loss " << scores.log_loss;
  else
    std::cout << "RMSE " << scores.rmse << ", R^2 " << scores.r2;
  std::cout << " (" << scores.rows << (scores.rows == 1 ? " row)\n" : " rows)\n");
  if (scores.targets.size() < 2) return;
  for (const kbcc::target_scores& each : scores.targets)
    labelled("") << visible(each.name) << ": RMSE " << each.rmse << ", R^2 " << each.r2 << '\n';
}

/// "parity4, 3 x sigmoid, 32 smooth_relu units".
void print_recruits(const std::vector<kbcc::recruit>& recruits) {
  labelled("Recruited:");
  for (std::size_t first = 0, end = 0; first < recruits.size(); first = end) {
    const kbcc::recruit& kind = recruits[first];
    while (end < recruits.size() && recruits[end].name == kind.name &&
           recruits[end].outputs == kind.outputs)
      ++end;
    std::cout << (first > 0 ? ", " : "");
    if (end - first > 1) std::cout << end - first << " x ";
    if (!kind.is_source && kind.outputs > 1) std::cout << "a block of " << kind.outputs << ' ';
    std::cout << visible(kind.name);
  }
  std::cout << '\n';
}

void print_path(const scored_path& scored) {
  const kbcc::shrinkage<>& found = scored.found;
  if (!found.unused_inputs.empty())
    labelled("Unused inputs:") << listed(found.unused_inputs, found.unused_inputs.size()) << '\n';
  if (!scored.listed) return;
  const bool classifies = !found.path.front().model.classes().empty();
  std::cout << "\n  Units  Weights" << (found.error_limit ? "  Held-out error" : "  Training error")
            << (scored.tests.empty() ? ""
                : classifies         ? "  Test accuracy"
                                     : "      Test RMSE")
            << "  Goal\n"
            << std::right << std::setprecision(4);
  for (std::size_t p = 0; p < found.path.size(); ++p) {
    const kbcc::path_point<>& point = found.path[p];
    std::cout << std::setw(7) << point.hidden_units() << std::setw(9) << point.weights()
              << std::setw(16) << point.error;
    if (!scored.tests.empty() && classifies)
      std::cout << std::setw(14) << 100 * scored.tests[p].accuracy << '%';
    else if (!scored.tests.empty())
      std::cout << std::setw(15) << scored.tests[p].rmse;
    std::cout << (point.keeps_goal ? "  kept" : "  lost")
              << (p == found.chosen ? "  <- chosen\n" : "\n");
  }
}

}  // namespace

void print(const training_outcome& outcome, bool json) {
  if (json) return print_json(as_json(outcome));
  const kbcc::fit_summary& summary = outcome.model.summary();
  const kbcc::network<>& net = outcome.model.network();
  print_columns(outcome.model.encoding());
  for (const std::string& line : note_lines(summary.notes)) labelled("Note:") << line << '\n';
  labelled("Stopped:") << to_string(summary.reason) << ", after " << summary.epochs()
                       << " epochs and " << std::setprecision(2) << summary.seconds << " s\n";
  labelled("Hidden units:") << net.hidden_units() << " (" << outcome.model.weight_count()
                            << " weights)\n";
  if (!summary.recruits.empty()) print_recruits(summary.recruits);
  for (const kbcc::source_report& each : summary.sources) {
    labelled("Source:") << visible(each.name)
                        << (each.recruited ? " was recruited" : " was not recruited");
    if (each.gain)
      std::cout << "; it " << (*each.gain < 0 ? "raised" : "cut") << " the held-out error by "
                << std::lround(100 * std::abs(*each.gain)) << '%';
    std::cout << '\n';
  }
  print_scores("Training rows:", outcome.train);
  if (outcome.cross_validation) print_scores("Cross-validated:", *outcome.cross_validation);
  if (outcome.test) print_scores("Test rows:", *outcome.test);
  if (outcome.shrinking) print_path(*outcome.shrinking);
}

void print(const score_sheet& scores, bool json) {
  if (json) return print_json(as_json(scores));
  print_scores("Test rows:", scores);
  if (scores.task == kbcc::task::classify) print_confusion(scores);
}

}  // namespace cli
