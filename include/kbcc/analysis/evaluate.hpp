#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <kbcc/network/model.hpp>

namespace kbcc {

struct target_scores {
  std::string name{};
  double rmse = 0;
  double r2 = 0;
};

/// How a model does on rows with known targets. Every row counts alike.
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

  std::vector<std::string> notes{};
};

namespace detail {

/// Gathers an evaluation from one set of rows or, in cross-validation, from several models'.
class evaluator {
 public:
  /// `names` has every class that any of the models knows.
  explicit evaluator(const encoding& names) : names_(names) {
    result_.task = names.task();
    result_.classes = names.classes;
    if (names.classes.empty())
      for (const target_column& column : names.targets) result_.targets.push_back({column.name});
    else
      result_.confusion.assign(names.classes.size() + 1,
                               std::vector<std::size_t>(names.classes.size()));
    spreads_.resize(result_.targets.size());
  }

  template <real Real>
  void add(const model<Real>& trained, const table& given) {
    encoding how = trained.encoding();
    how.classes = names_.classes;
    const matched_table matched(how, given, true);
    target_rows truth(how, matched.data, matched.columns);
    input_encoder encoder(how, matched.data, matched.columns);
    const std::size_t width = how.network_inputs(), step = (1U << 18) / (width + 1) + 64;
    const index_list shared = shared_classes(trained.classes());
    xt::xtensor<Real, 2> inputs;
    for (std::size_t first = 0; first < truth.rows.size(); first += step) {
      const std::size_t count = std::min(step, truth.rows.size() - first);
      inputs.resize({count, width});
      encoder.write(std::span(truth.rows).subspan(first, count), inputs.data());
      const auto answers = trained.answer_encoded(
          inputs, how.classes.empty() ? answer_kind::prediction : answer_kind::probabilities);
      for (std::size_t r = 0; r < count; ++r) add_row(truth, first + r, &answers(r, 0), shared);
    }
    encoder.add_notes(truth.notes);
    result_.notes.insert(result_.notes.end(), truth.notes.begin(), truth.notes.end());
  }

  /// `answers` has the predictions or the probabilities for every row of the table.
  void add(const target_rows& truth, const xt::xtensor<double, 2>& answers) {
    const index_list shared = shared_classes(truth.how.classes);
    for (std::size_t r = 0; r < truth.rows.size(); ++r)
      add_row(truth, r, &answers(truth.rows[r], 0), shared);
    result_.notes.insert(result_.notes.end(), truth.notes.begin(), truth.notes.end());
  }

  [[nodiscard]] evaluation result() const {
    evaluation done = result_;
    const auto rows = static_cast<double>(done.rows);
    done.accuracy /= rows;
    done.log_loss /= rows;
    const auto count = static_cast<double>(spreads_.size());
    for (std::size_t o = 0; o < spreads_.size(); ++o) {
      const spread& of = spreads_[o];
      done.targets[o].rmse = std::sqrt(of.error / rows);
      done.targets[o].r2 = of.scatter > 0 ? 1 - of.error / of.scatter : of.error == 0 ? 1 : 0;
      done.rmse += of.error / rows / count;
      done.r2 += done.targets[o].r2 / count;
    }
    done.rmse = std::sqrt(done.rmse);
    return done;
  }

 private:
  /// Welford's running scatter, and the squared error.
  struct spread {
    double mean = 0, scatter = 0, error = 0;
    void add(double truth, double predicted, std::size_t count) {
      const double step = truth - mean;
      mean += step / static_cast<double>(count);
      scatter += step * (truth - mean);
      error += (truth - predicted) * (truth - predicted);
    }
  };

  /// The index in `names_` of each of a model's classes.
  [[nodiscard]] index_list shared_classes(const std::vector<std::string>& classes) const {
    index_list shared;
    for (const std::string& label : classes)
      shared.push_back(static_cast<std::size_t>(std::ranges::find(names_.classes, label) -
                                                names_.classes.begin()));
    return shared;
  }

  void add_row(const target_rows& truth, std::size_t r, const double* answer,
               const index_list& shared) {
    ++result_.rows;
    for (std::size_t o = 0; o < spreads_.size(); ++o)
      spreads_[o].add(truth.data.number(truth.rows[r], truth.target_column(o)), answer[o],
                      result_.rows);
    if (result_.task == task::regress) return;
    const std::size_t predicted =
        shared[static_cast<std::size_t>(std::max_element(answer, answer + shared.size()) - answer)];
    const std::size_t actual = truth.class_of[r];
    const auto own = std::ranges::find(shared, actual);
    ++result_.confusion[actual].at(predicted);
    result_.accuracy += actual == predicted ? 1 : 0;
    result_.log_loss -=
        std::log(std::max(own == shared.end() ? 0 : answer[own - shared.begin()], 1e-15));
  }

  encoding names_;
  evaluation result_;
  std::vector<spread> spreads_;
};

}  // namespace detail

template <real Real>
evaluation evaluate(const model<Real>& trained, const table& rows) {
  detail::evaluator sum(trained.encoding());
  sum.add(trained, rows);
  return sum.result();
}

template <real Real, number_matrix X, targets Y>
evaluation evaluate(const model<Real>& trained, const X& x, const Y& y) {
  const encoding& how = trained.encoding();
  const table rows = detail::borrowed_table(x, y);
  const auto answers = how.classes.empty() ? trained.predict(x) : trained.probabilities(x);
  // The columns go by position, whatever else the training table had.
  encoding numbered = detail::plain_encoding(how.inputs.size(), how.targets.size());
  numbered.classes = how.classes;
  const detail::matched_table matched(numbered, rows, true);
  detail::evaluator sum(how);
  sum.add({numbered, rows, matched.columns}, answers);
  return sum.result();
}

}  // namespace kbcc
