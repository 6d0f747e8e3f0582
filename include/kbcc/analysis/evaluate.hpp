#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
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
    add(trained, encode<Real>(how, given));
  }

  /// The rows' `class_of` counts among the classes of `names`.
  template <real Real>
  void add(const model<Real>& trained, const encoded_rows<Real>& rows) {
    result_.notes.insert(result_.notes.end(), rows.notes.begin(), rows.notes.end());
    if (result_.task == task::classify) return add_classes(trained, rows);
    const auto predicted = trained.answer_encoded(rows.data.inputs, answer_kind::prediction);
    for (std::size_t r = 0; r < rows.data.rows(); ++r) {
      ++result_.rows;
      for (std::size_t o = 0; o < spreads_.size(); ++o) {
        const scaling& scale = trained.encoding().targets[o].scale;
        const double truth = scale.centre + scale.spread * rows.data.targets(r, o);
        spreads_[o].add(truth, predicted(r, o), result_.rows);
      }
    }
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

  template <real Real>
  void add_classes(const model<Real>& trained, const encoded_rows<Real>& rows) {
    const auto shares = trained.answer_encoded(rows.data.inputs, answer_kind::probabilities);
    const std::size_t count = shares.shape(1);
    std::vector<std::size_t> shared;  // the index in `names_` of each of the model's classes
    for (const std::string& label : trained.classes())
      shared.push_back(static_cast<std::size_t>(std::ranges::find(names_.classes, label) -
                                                names_.classes.begin()));
    for (std::size_t r = 0; r < rows.data.rows(); ++r) {
      const double* const row = shares.data() + r * count;
      const std::size_t predicted =
          shared[static_cast<std::size_t>(std::max_element(row, row + count) - row)];
      const std::size_t truth = rows.class_of[r];
      const auto own = std::ranges::find(shared, truth);
      ++result_.rows;
      ++result_.confusion[truth].at(predicted);
      result_.accuracy += truth == predicted ? 1 : 0;
      result_.log_loss -=
          std::log(std::max(own == shared.end() ? 0 : row[own - shared.begin()], 1e-15));
    }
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
  const detail::row_reader<double> raw(x, how.inputs.size());
  encoding numbers = detail::plain_encoding(how.inputs.size(), how.targets.size());
  numbers.classes = how.classes;
  for (std::size_t o = 0; o < how.targets.size(); ++o)
    numbers.targets[o].scale = how.targets[o].scale;
  for (std::size_t c = 0; c < how.inputs.size(); ++c) {
    numbers.inputs[c].scale = how.inputs[c].scale;
    numbers.inputs[c].bounds = how.inputs[c].bounds;
  }
  encoded_rows<Real> rows = encode<Real>(numbers, make_table(x, y));

  const std::size_t width = how.network_inputs();
  rows.data.inputs.resize({rows.rows.size(), width});
  for (std::size_t r = 0; r < rows.rows.size(); ++r)
    encode_row(how, std::span(raw.row(rows.rows[r]), how.inputs.size()),
               std::span(&rows.data.inputs(r, 0), width));
  detail::evaluator sum(how);
  sum.add(trained, rows);
  return sum.result();
}

}  // namespace kbcc
