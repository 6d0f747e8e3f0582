#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/note.hpp>
#include <kbcc/network/model.hpp>
#include <kbcc/training/result.hpp>

namespace kbcc {

/// What one source was worth, by the held-out error of the best network with and without it.
struct source_report {
  std::string name{};
  bool recruited = false;
  std::optional<double> gain{};  // the share of that error which it removed; none if not measured
};

/// Which of a search's phases made the model, by their index among all. The rest were trials.
struct model_path {
  std::vector<std::size_t> phases{};
  std::size_t first_on_all_rows = 0;  // before this one, some rows were held out
};

/// `phases` holds every phase that ran, on held-out trials too; `recruits` those of the model.
struct fit_summary : training_result {
  std::size_t rows = 0;
  double seconds = 0;
  /// The squared error on held-out rows over that of always answering the mean; none if no rows
  /// were held out. It chose among networks, so it flatters a little: `cross_validate` does not.
  std::optional<double> held_out_error{};
  std::optional<model_path> path{};  // none if there was no search
  bool no_signal = false;            // held-out rows were predicted no better than by the mean
  /// It was stopped before it had any model that is better than the mean. Do not save it over one.
  bool stopped_untrained = false;
  std::vector<source_report> sources{};
  std::vector<note> notes{};  // sentences on what was decided, and left out
};

/// A model, and how it came about.
template <real Real = float>
class fitted : public model<Real> {
 public:
  fitted(model<Real> trained, fit_summary summary)
      : model<Real>(std::move(trained)), summary_(std::move(summary)) {}

  [[nodiscard]] const fit_summary& summary() const { return summary_; }

 private:
  fit_summary summary_;
};

}  // namespace kbcc
