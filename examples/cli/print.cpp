#include "print.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>

namespace cli {
namespace {

using json_object = nlohmann::ordered_json;

json_object as_json(const kbcc::evaluation& scores) {
  if (scores.task == kbcc::task::classify)
    return {{"accuracy", scores.accuracy},
            {"log_loss", scores.log_loss},
            {"rows", scores.rows},
            {"classes", scores.classes},
            {"confusion", scores.confusion}};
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
      for (const char* bulky : {"classes", "confusion"}) point["test"].erase(bulky);
    }
    result["path"].push_back(std::move(point));
  }
}

json_object as_json(const training_outcome& outcome) {
  const kbcc::fit_summary& summary = outcome.model.summary();
  const kbcc::phase_result inputs = summary.total(kbcc::phase_kind::input);
  json_object result{{"stop_reason", to_string(summary.reason)},
                     {"task", outcome.model.classes().empty() ? "regress" : "classify"},
                     {"hidden_units", outcome.model.network().hidden_units()},
                     {"weights", outcome.model.network().weight_count()},
                     {"recruits", json_object::array()},
                     {"epochs", summary.epochs()},
                     {"train_seconds", summary.seconds},
                     {"input_phase", {{"epochs", inputs.epochs}, {"seconds", inputs.seconds}}},
                     {"no_signal", summary.no_signal},
                     {"notes", summary.notes},
                     {"train", as_json(outcome.train)}};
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
  std::cout << result.dump(-1, ' ', false, json_object::error_handler_t::replace) << '\n';
}

std::ostream& labelled(const char* label) {
  return std::cout << std::left << std::setw(17) << label;
}

/// A wide table can have a note for each column. The last few, which are on the run, are kept too.
std::vector<std::string> abridged(std::vector<std::string> notes) {
  constexpr std::ptrdiff_t head = 16, tail = 3;
  if (std::ssize(notes) <= head + tail + 1) return notes;
  const std::string gap =
      "... and " + std::to_string(std::ssize(notes) - head - tail) + " more ...";
  notes.insert(notes.erase(notes.begin() + head, notes.end() - tail), gap);
  return notes;
}

void print_scores(const char* label, const kbcc::evaluation& scores) {
  labelled(label) << std::setprecision(4);
  if (scores.task == kbcc::task::classify)
    std::cout << "accuracy " << 100 * scores.accuracy << "%, log loss " << scores.log_loss;
  else
    std::cout << "RMSE " << scores.rmse << ", R^2 " << scores.r2;
  std::cout << " (" << scores.rows << (scores.rows == 1 ? " row)\n" : " rows)\n");
  if (scores.targets.size() < 2) return;
  for (const kbcc::target_scores& each : scores.targets)
    labelled("") << each.name << ": RMSE " << each.rmse << ", R^2 " << each.r2 << '\n';
}

void print_confusion(const kbcc::evaluation& scores) {
  std::vector<std::string> names = scores.classes;
  if (std::ranges::max(scores.confusion.back()) > 0) names.emplace_back("(other)");
  const auto widest = static_cast<int>(std::ranges::max(names, {}, &std::string::size).size());
  std::vector<int> widths;
  std::cout << "\nTrue class down, predicted class across:\n"
            << std::right << std::setw(widest) << "";
  for (std::size_t k = 0; k < scores.classes.size(); ++k) {
    std::size_t width = names[k].size();
    for (const auto& row : scores.confusion) width = std::max(width, std::to_string(row[k]).size());
    std::cout << std::setw(widths.emplace_back(static_cast<int>(width) + 1)) << names[k];
  }
  for (std::size_t truth = 0; truth < names.size(); ++truth) {
    std::cout << '\n' << std::setw(widest) << names[truth];
    for (std::size_t k = 0; k < widths.size(); ++k)
      std::cout << std::setw(widths[k]) << scores.confusion[truth][k];
  }
  std::cout << '\n';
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
    std::cout << kind.name;
  }
  std::cout << '\n';
}

void print_path(const scored_path& scored) {
  const kbcc::shrinkage<>& found = scored.found;
  if (!found.unused_inputs.empty()) {
    labelled("Unused inputs:");
    for (const std::string& name : found.unused_inputs)
      std::cout << name << (&name == &found.unused_inputs.back() ? "\n" : ", ");
  }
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
  for (const std::string& note : abridged(summary.notes)) labelled("Note:") << note << '\n';
  labelled("Stopped:") << to_string(summary.reason) << ", after " << summary.epochs()
                       << " epochs and " << std::setprecision(2) << summary.seconds << " s\n";
  labelled("Hidden units:") << net.hidden_units() << " (" << net.weight_count() << " weights)\n";
  if (!summary.recruits.empty()) print_recruits(summary.recruits);
  for (const kbcc::source_report& each : summary.sources) {
    labelled("Source:") << each.name << (each.recruited ? " was recruited" : " was not recruited");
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

void print(const kbcc::evaluation& scores, bool json) {
  if (json) return print_json(as_json(scores));
  print_scores("Test rows:", scores);
  if (scores.task == kbcc::task::classify) print_confusion(scores);
}

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : abridged(notes)) std::cerr << "kbcc: " << note << '\n';
}

}  // namespace cli
