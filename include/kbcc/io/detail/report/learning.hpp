#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <kbcc/analysis/history.hpp>
#include <kbcc/fit/fitted.hpp>
#include <kbcc/io/detail/report/markup.hpp>
#include <kbcc/plot/curves.hpp>

namespace kbcc::detail::html {

/// Lays chosen phases of a history end to end, on an axis of their own epochs.
class learning_curve {
 public:
  explicit learning_curve(std::span<const observation> seen) {
    for (std::size_t first = 0, i = 1; i <= seen.size(); ++i) {
      if (i < seen.size() && seen[i].when.stage == seen[first].when.stage) continue;
      stages_.resize(seen[first].when.stage + 1);
      stages_.back() = seen.subspan(first, i - first);
      first = i;
    }
  }

  [[nodiscard]] std::size_t stages() const { return stages_.size(); }

  /// Appends a phase to a line. The error stays level through an input phase.
  void add(std::size_t stage, plot::series& line) {
    if (stage >= stages_.size() || stages_[stage].empty()) return;
    const std::size_t start =
        stage == 0 || stages_[stage - 1].empty() ? 0 : stages_[stage - 1].back().when.epoch;
    const auto at = [&](const moment& when) {
      return static_cast<double>(epochs + when.epoch - std::min(start, when.epoch));
    };
    for (const observation& each : stages_[stage]) {
      if (each.when.event == event_kind::recruit) {
        // An average's recruits all come at its end, and share the mark of the last.
        if (!marks.empty() && marks.back().x == at(each.when)) marks.pop_back();
        marks.push_back({at(each.when), concat(++recruits, ": ", each.subject)});
      } else if (each.measure == "loss") {
        if (each.when.phase == phase_kind::input) {
          rests = true;
          line.x.push_back(static_cast<double>(epochs));
          line.y.push_back(each.value);
        }
        // An epoch measures its loss before its step.
        line.x.push_back(at(each.when) - (each.when.event == event_kind::epoch ? 1 : 0));
        line.y.push_back(each.value);
      } else if (each.measure == "rmse") {
        auto probe = std::ranges::find(probes, each.subject, &plot::series::name);
        if (probe == probes.end()) probe = probes.insert(probe, {each.subject});
        probe->x.push_back(at(each.when));
        probe->y.push_back(each.value);
      }
    }
    epochs = static_cast<std::size_t>(at(stages_[stage].back().when));
  }

  std::size_t epochs = 0, recruits = 0;
  bool rests = false;  // whether there is an input phase
  std::vector<plot::mark> marks;
  std::vector<plot::series> probes;

 private:
  std::vector<std::span<const observation>> stages_;
};

/// A search trains many networks and keeps one, so only the phases that made that one are drawn.
inline std::string learning(std::span<const observation> seen,
                            const std::optional<model_path>& path) {
  learning_curve curve(seen);
  std::vector<std::size_t> stages(curve.stages());
  std::iota(stages.begin(), stages.end(), std::size_t{0});
  if (path) stages = path->phases;
  std::vector<plot::series> lines{{path ? "on all rows" : ""}, {"while some rows were held out"}};
  for (const std::size_t stage : stages)
    curve.add(stage, lines[path && stage < path->first_on_all_rows ? 1 : 0]);
  std::erase_if(lines, [](const plot::series& line) { return line.y.empty(); });
  if (lines.empty()) return {};

  const std::size_t apart = 1 + curve.marks.size() / 41;
  std::vector<plot::mark> marks;
  for (std::size_t m = apart; m <= curve.marks.size(); m += apart)
    marks.push_back(curve.marks[m - 1]);

  const auto chart = [&](const std::vector<plot::series>& drawn, const char* measure) {
    return wide(plot::curves(drawn, {.x = {.label = "epoch", .include = {0}},
                                     .y = error_axis(measure, drawn),
                                     .marks = marks,
                                     .width = 940}));
  };
  std::string caption = "The loss on the rows being trained, as each epoch measured it.";
  if (!curve.marks.empty())
    caption += concat(" Dashed lines mark ",
                      apart > 1 ? concat("one recruitment in ", apart) : "recruitments",
                      curve.rests ? "; the loss stays level while candidates train." : ".");
  const auto runs = std::ranges::count_if(seen, [](const observation& each) {
    return each.when.event == event_kind::phase && each.when.phase == phase_kind::backprop &&
           each.measure == "loss";
  });
  if (!path && runs > 1)
    caption +=
        concat(" It shows ", runs,
               " runs of back-propagation in turn, whether or not their networks were kept.");
  if (const std::size_t all = seen.back().when.epoch; all > curve.epochs)
    caption +=
        concat(" These ", curve.epochs, " epochs made the model. Another ", all - curve.epochs,
               " went to trials that chose its size and settings, and are not drawn.");
  return text("p", caption) + chart(lines, "training loss") +
         (curve.probes.empty() ? "" : chart(curve.probes, "RMSE of each probe"));
}

}  // namespace kbcc::detail::html
