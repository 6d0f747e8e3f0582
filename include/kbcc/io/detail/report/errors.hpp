#pragma once

// Where a model goes wrong: the confusion table, or the residuals.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

#include <kbcc/analysis/evaluate.hpp>
#include <kbcc/io/detail/report/markup.hpp>
#include <kbcc/plot/curves.hpp>
#include <kbcc/plot/histogram.hpp>

namespace kbcc::detail::html {

inline std::string true_label(const evaluation& scores, std::size_t row) {
  return row < scores.classes.size() ? brief(scores.classes[row]) : "(other)";
}

inline std::string commonest_mistakes(const evaluation& scores) {
  std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> mistakes;
  for (std::size_t t = 0; t < scores.confusion.size(); ++t)
    for (std::size_t p = 0; p < scores.classes.size(); ++p)
      if (t != p && scores.confusion[t][p] > 0) mistakes.emplace_back(scores.confusion[t][p], t, p);
  if (mistakes.empty()) return text("p", "No row is wrong.");
  std::ranges::sort(mistakes, std::greater{});
  mistakes.resize(std::min<std::size_t>(mistakes.size(), 20));
  std::string table = "<table><tr><th>True</th><th>Predicted</th><th>Rows</th></tr>\n";
  for (const auto& [count, t, p] : mistakes)
    table += concat("<tr>", text("td", true_label(scores, t)), text("td", true_label(scores, p)),
                    "<td>", count, "</td></tr>\n");
  return text("p", "There are too many classes for a table; these are the commonest mistakes.") +
         wide(table + "</table>");
}

inline std::string confusion(const evaluation& scores) {
  if (scores.classes.size() > 50) return commonest_mistakes(scores);
  const bool upright = std::ranges::any_of(scores.classes, [&](const std::string& label) {
    return (text_width(label) + 8) * static_cast<double>(scores.classes.size()) > 800;
  });
  std::string table =
      concat("<table class=\"grid\"><thead><tr", upright ? " class=\"upright\"" : "", "><th></th>");
  for (const std::string& label : scores.classes)
    table += "<th>" + text("span", brief(label)) + "</th>";
  table += "<th>correct</th></tr></thead>\n";
  for (std::size_t t = 0; t < scores.confusion.size(); ++t) {
    const std::vector<std::size_t>& counts = scores.confusion[t];
    const auto total =
        static_cast<double>(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
    if (total == 0) continue;
    table += "<tr>" + text("th", true_label(scores, t));
    for (std::size_t p = 0; p < counts.size(); ++p) {
      const double depth = 0.1 + 0.5 * std::sqrt(static_cast<double>(counts[p]) / total);
      table += counts[p] == 0
                   ? "<td></td>"
                   : concat("<td style=\"background:rgba(", t == p ? "0,114,178," : "213,94,0,",
                            number_label(depth, 2), ")\">", counts[p], "</td>");
    }
    table += text("td", percent(t < counts.size() ? static_cast<double>(counts[t]) / total : 0)) +
             "</tr>\n";
  }
  return text("p", "True classes run down the side, and predicted classes along the top.") +
         wide(table + "</table>");
}

template <real Real>
std::string residuals(const model<Real>& trained, const dataset<Real>& data, std::size_t rows) {
  constexpr std::size_t most_targets = 6, most_dots = 1500;
  const std::vector<target_column>& targets = trained.encoding().targets;
  const auto predicted = trained.answer_encoded(data.inputs, answer_kind::prediction);
  std::string figures;
  for (std::size_t o = 0; o < std::min(targets.size(), most_targets); ++o) {
    const scaling scale = targets[o].scale;
    const auto residual = [&](std::size_t r) {
      return scale.centre + scale.spread * data.targets(r, o) - predicted(r, o);
    };
    const auto is_known = [&](std::size_t r) {
      return data.targets(r, o) != no_target<Real> && is_finite(residual(r));
    };
    plot::series dots{.line = false, .dots = true};
    for (const std::size_t r : sample(data.rows(), most_dots)) {
      if (!is_known(r)) continue;
      dots.x.push_back(predicted(r, o));
      dots.y.push_back(residual(r));
    }
    plot::sample all;
    for (std::size_t r = 0; r < data.rows(); ++r)
      if (is_known(r)) all.values.push_back(residual(r));
    figures += wide(
        plot::curves({dots}, {.title = brief(targets[o].name),
                              .x = {"predicted"},
                              .y = {"residual"},
                              .width = 520}) +
        plot::histogram({all}, {.title = " ", .x = {"residual"}, .y = {"rows"}, .width = 420}));
  }
  std::string caption = "A residual is the true value less the predicted one.";
  if (data.rows() > most_dots) caption += concat(" The dots are ", most_dots, " of the rows.");
  if (data.rows() < rows) caption += concat(" The bars count ", data.rows(), " of them.");
  if (targets.size() > most_targets)
    caption += concat(" These are the first ", most_targets, " of ", targets.size(), " targets.");
  return text("p", caption) + figures;
}

}  // namespace kbcc::detail::html
