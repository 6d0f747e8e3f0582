#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/network/model.hpp>

namespace kbcc {

struct target_scores {
  std::string name{};
  double rmse = 0;
  double r2 = 0;
};

/// How a model does on rows with known targets. Every row counts alike, and a blank among
/// several targets is skipped.
struct evaluation {
  kbcc::task task = kbcc::task::regress;
  std::size_t rows = 0;

  double accuracy = 0;
  double log_loss = 0;  // the mean of -ln p(true class), with p at least 1e-15
  std::vector<std::string> classes{};
  /// Rows by true class, columns by predicted class. A last row counts labels that the model lacks.
  std::vector<std::vector<std::size_t>> confusion{};

  double rmse = 0;  // over all targets, in their own units
  double r2 = 0;    // the mean of the targets' own
  std::vector<target_scores> targets{};

  std::vector<note> notes{};
};

namespace detail {

/// Gathers an evaluation from one set of rows or, in cross-validation, from several models'.
class evaluator {
 public:
  /// `names` has every class that any of the models knows.
  explicit evaluator(const encoding& names) {
    result_.task = names.task();
    result_.classes = names.classes;
    if (names.classes.empty())
      for (const target_column& column : names.targets) result_.targets.push_back({column.name});
    spreads_.resize(result_.targets.size());
  }

  /// With `strict`, it is an error if no label is one of the classes.
  template <real Real>
  void add(const model<Real>& trained, const table& given, bool strict = false) {
    const encoding& how = trained.encoding();
    const matched_table matched(how, given, true);
    const encoding targets{.targets = how.targets, .classes = result_.classes};
    const target_rows truth(
        targets, matched.data,
        {matched.columns.begin() + std::ssize(how.inputs), matched.columns.end()});
    if (strict) truth.require_a_known_class();
    table_encoder encoder = trained.make_encoder();
    encoder.start(matched.data, matched.columns);
    add(trained, truth,
        [&](std::span<const std::size_t> rows, Real* out) { encoder.write(rows, out); });
    const note_list notes = encoder.notes();
    result_.notes.insert(result_.notes.end(), notes.begin(), notes.end());
  }

  /// `write` gives the network's inputs for some of the table's rows. They pass a piece at a time,
  /// so that memory does not grow as rows times classes.
  template <real Real, std::invocable<std::span<const std::size_t>, Real*> Write>
  void add(const model<Real>& trained, const target_rows& truth, const Write& write) {
    constexpr std::size_t numbers_at_once = 1 << 18, fewest_rows = 64;
    const std::size_t width = trained.network().inputs(), classes = trained.classes().size();
    const std::size_t step = numbers_at_once / (width + classes) + fewest_rows;
    share_classes(trained.classes());
    std::vector<cell_reader> readers;
    readers.reserve(spreads_.size());
    for (std::size_t o = 0; o < spreads_.size(); ++o) readers.push_back(truth.reader_of(o));
    xt::xtensor<Real, 2> inputs;
    for (std::size_t first = 0; first < truth.rows.size(); first += step) {
      const std::size_t count = std::min(step, truth.rows.size() - first);
      inputs.resize({count, width});
      write(std::span(truth.rows).subspan(first, count), inputs.data());
      const auto answers = trained.answer_encoded(
          inputs, classes == 0 ? answer_kind::prediction : answer_kind::probabilities);
      for (std::size_t r = 0; r < count; ++r) {
        if (classes > 0) add_class(truth.class_of[first + r], {&answers(r, 0), classes});
        for (std::size_t o = 0; o < readers.size(); ++o)
          if (const cell_value cell = readers[o](truth.rows[first + r]);
              cell.state == cell_state::known)
            spreads_[o].add(cell.value, answers(r, o));
      }
    }
    result_.rows += truth.rows.size();
    result_.notes.insert(result_.notes.end(), truth.notes.begin(), truth.notes.end());
  }

  [[nodiscard]] evaluation result() const {
    evaluation done = result_;
    done.accuracy /= static_cast<double>(done.rows);
    done.log_loss /= static_cast<double>(done.rows);
    if (const std::size_t classes = done.classes.size(); classes > 0)
      done.confusion.assign(classes + 1, std::vector<std::size_t>(classes));
    for (const auto& [actual, predicted] : outcomes_) ++done.confusion[actual].at(predicted);

    // A target that no row has keeps scores of 0, and does not count.
    const auto count = static_cast<double>(
        std::ranges::count_if(spreads_, [](const spread& of) { return of.count > 0; }));
    for (std::size_t o = 0; o < spreads_.size(); ++o) {
      const spread& of = spreads_[o];
      if (of.count == 0) continue;
      done.targets[o].rmse = std::sqrt(of.error / of.count);
      done.targets[o].r2 = of.scatter > 0 ? 1 - of.error / of.scatter : of.error == 0 ? 1 : 0;
      done.rmse += of.error / of.count / count;
      done.r2 += done.targets[o].r2 / count;
    }
    done.rmse = std::sqrt(done.rmse);
    return done;
  }

 private:
  /// Welford's running scatter, and the squared error.
  struct spread {
    double count = 0, mean = 0, scatter = 0, error = 0;
    void add(double truth, double predicted) {
      const double step = truth - mean;
      mean += step / ++count;
      scatter += step * (truth - mean);
      error += (truth - predicted) * (truth - predicted);
    }
  };

  void share_classes(const std::vector<std::string>& classes) {
    const lookup all(result_.classes, fold_label);
    shared_.clear();
    own_.assign(result_.classes.size() + 1, not_found);
    for (const std::string& label : classes) {
      shared_.push_back(all(label));
      own_.at(shared_.back()) = shared_.size() - 1;
    }
  }

  void add_class(std::size_t actual, std::span<const double> probabilities) {
    const std::size_t predicted = shared_[static_cast<std::size_t>(
        std::ranges::max_element(probabilities) - probabilities.begin())];
    outcomes_.emplace_back(actual, predicted);
    result_.accuracy += actual == predicted ? 1 : 0;
    result_.log_loss -=
        std::log(std::max(own_[actual] == not_found ? 0 : probabilities[own_[actual]], 1e-15));
  }

  evaluation result_;
  std::vector<spread> spreads_;
  std::vector<std::pair<std::size_t, std::size_t>>
      outcomes_;             // each row's class, and its prediction
  index_list shared_, own_;  // from the model's classes to those of all the models, and back
};

}  // namespace detail

/// It is an error if no label is one of the model's classes.
template <real Real>
evaluation evaluate(const model<Real>& trained, const table& rows) {
  detail::evaluator sum(trained.encoding());
  sum.add(trained, rows, true);
  return sum.result();
}

template <real Real, number_matrix X, targets Y>
evaluation evaluate(const model<Real>& trained, const X& x, const Y& y) {
  const encoding& how = trained.encoding();
  const table rows = detail::borrowed_table(x, y);
  // The columns go by position, whatever else the training table had.
  const std::size_t given = rows.columns() - rows.origin().targets;
  if (given != how.inputs.size() || rows.origin().targets != how.targets.size())
    detail::fail("expected ", how.inputs.size(), " input columns and ", how.targets.size(),
                 " of targets, got ", given, " and ", rows.origin().targets);
  detail::require_rows(rows);
  const encoding only_targets{.targets = how.targets, .classes = how.classes};
  const detail::target_rows truth(only_targets, rows, rows.default_targets());
  truth.require_a_known_class();
  std::vector<double> raw(given);
  const std::size_t width = how.network_inputs();
  detail::evaluator sum(how);
  sum.add(trained, truth, [&](std::span<const std::size_t> some, Real* out) {
    for (std::size_t r = 0; r < some.size(); ++r) {
      for (std::size_t c = 0; c < given; ++c) raw[c] = rows.cells(c).numbers[some[r]];
      detail::at_row(some[r],
                     [&] { encode_row<double, Real>(how, raw, {out + r * width, width}); });
    }
  });
  return sum.result();
}

}  // namespace kbcc
