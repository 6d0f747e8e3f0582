#include "confusion.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>

#include "text.hpp"

namespace cli {
namespace {

constexpr std::size_t most_printed = 30, most_in_json = 100;  // classes, and mistakes

struct mistake {
  std::size_t truth, predicted, rows;
};

std::vector<mistake> commonest_mistakes(const kbcc::evaluation& scores, std::size_t most) {
  std::vector<mistake> found;
  for (std::size_t truth = 0; truth < scores.confusion.size(); ++truth)
    for (std::size_t k = 0; k < scores.classes.size(); ++k)
      if (k != truth && scores.confusion[truth][k] > 0)
        found.push_back({truth, k, scores.confusion[truth][k]});
  std::ranges::stable_sort(found, std::greater{}, &mistake::rows);
  found.resize(std::min(found.size(), most));
  return found;
}

/// The table's last row counts the labels that the model lacks.
std::string class_name(const kbcc::evaluation& scores, std::size_t index) {
  return index < scores.classes.size() ? scores.classes[index] : "(other)";
}

void print_table(const kbcc::evaluation& scores) {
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

void print_confusion(const kbcc::evaluation& scores) {
  if (scores.classes.size() <= most_printed) return print_table(scores);
  const std::vector<mistake> mistakes = commonest_mistakes(scores, most_printed);
  if (mistakes.empty()) return;
  std::cout << "\nThe commonest mistakes among " << scores.classes.size() << " classes, in rows:\n";
  for (const mistake& each : mistakes)
    std::cout << std::right << std::setw(7) << each.rows << "  "
              << visible(class_name(scores, each.truth)) << " taken for "
              << visible(class_name(scores, each.predicted)) << '\n';
}

void add_confusion(nlohmann::ordered_json& result, const kbcc::evaluation& scores) {
  if (scores.classes.size() <= most_in_json) {
    result["confusion"] = scores.confusion;
    return;
  }
  auto& list = result["mistakes"] = nlohmann::ordered_json::array();
  for (const mistake& each : commonest_mistakes(scores, most_in_json))
    list.push_back({{"true", class_name(scores, each.truth)},
                    {"predicted", class_name(scores, each.predicted)},
                    {"rows", each.rows}});
}

}  // namespace cli
