#include "confusion.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>
#include <span>
#include <tuple>
#include <utility>

#include "text.hpp"

namespace cli {
namespace {

constexpr std::size_t most_printed = 30, most_in_json = 100;  // classes, and mistakes

/// The table's last row counts the labels that the model lacks.
std::string class_name(const score_sheet& scores, std::size_t index) {
  return index < scores.classes.size() ? scores.classes[index] : "(other)";
}

void print_table(const score_sheet& scores) {
  const bool has_others = std::ranges::max(scores.confusion.back()) > 0;
  std::vector<std::string> names(scores.classes.size() + (has_others ? 1 : 0));
  for (std::size_t k = 0; k < names.size(); ++k) names[k] = visible(class_name(scores, k));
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

}  // namespace

score_sheet::score_sheet(kbcc::evaluation whole) : evaluation(std::move(whole)) {
  for (std::size_t truth = 0; truth < confusion.size(); ++truth)
    for (std::size_t k = 0; k < classes.size(); ++k)
      if (k != truth && confusion[truth][k] > 0)
        mistakes.push_back({truth, k, confusion[truth][k]});
  std::ranges::sort(mistakes, [](const mistake& a, const mistake& b) {
    return std::tie(b.rows, a.truth, a.predicted) < std::tie(a.rows, b.truth, b.predicted);
  });
  mistakes.resize(std::min(mistakes.size(), most_in_json));
  if (classes.size() > most_in_json) confusion.clear();
}

void print_confusion(const score_sheet& scores) {
  if (scores.classes.size() <= most_printed) return print_table(scores);
  if (scores.mistakes.empty()) return;
  std::cout << "\nThe commonest mistakes among " << scores.classes.size() << " classes, in rows:\n";
  for (const mistake& each :
       std::span(scores.mistakes).first(std::min(scores.mistakes.size(), most_printed)))
    std::cout << std::right << std::setw(7) << each.rows << "  "
              << visible(class_name(scores, each.truth)) << " taken for "
              << visible(class_name(scores, each.predicted)) << '\n';
}

void add_confusion(nlohmann::ordered_json& result, const score_sheet& scores) {
  if (scores.classes.size() <= most_in_json) {
    result["confusion"] = scores.confusion;
    return;
  }
  auto& list = result["mistakes"] = nlohmann::ordered_json::array();
  for (const mistake& each : scores.mistakes)
    list.push_back({{"true", class_name(scores, each.truth)},
                    {"predicted", class_name(scores, each.predicted)},
                    {"rows", each.rows}});
}

}  // namespace cli
