#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>

#include <kbcc/network/model.hpp>
#include <kbcc/training/network_error.hpp>

namespace kbcc {

/// Rows on which a network is measured, and not trained.
template <real Real = float>
struct probe {
  std::string name{};
  dataset<Real> data{};
};

/// Both count each row by its weight.
struct probe_scores {
  double rmse = 0;     // over rows and outputs, but for the targets that a row lacks
  double correct = 0;  // the share of rows whose every output is within the score threshold
};

template <real Real>
probe_scores measure(const network<Real>& net, const dataset<Real>& data, const goal& wanted = {}) {
  detail::check_fits(net, data);
  wanted.validate();
  const double tolerance = detail::goal_test(wanted, net.output_block().function()).tolerance();
  const xt::xtensor<Real, 2> outputs = net.predict(data.inputs);
  const double total = detail::total_weight<Real>(data);
  double squares = 0, cells = 0, correct = 0;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    const double weight = data.weights.empty() ? 1 : data.weights[r];
    bool close = true;
    for (std::size_t o = 0; o < net.outputs(); ++o) {
      if (data.targets(r, o) == no_target<Real>) continue;
      cells += weight;
      const double miss = static_cast<double>(outputs(r, o)) - data.targets(r, o);
      squares += weight * miss * miss;
      close = close && std::abs(miss) < tolerance;
    }
    correct += close ? weight : 0;
  }
  return {cells > 0 ? std::sqrt(squares / cells) : 0, correct / total};
}

/// The same for a model, on rows in the user's own units. Classes have one target, as `predict`
/// gives it. Their RMSE is that of the probabilities, and a row is correct if its class is the
/// likeliest. A number is close within the threshold times its standard deviation in training.
template <real Real>
probe_scores measure(const model<Real>& trained, const dataset<Real>& data,
                     const goal& wanted = {}) {
  const encoding& how = trained.encoding();
  detail::check_shape(data);
  wanted.validate();
  if (data.targets.shape(1) != how.targets.size())
    detail::fail("the model has ", how.targets.size(), " targets, but the data has ",
                 data.targets.shape(1));
  const bool classes = how.task() == task::classify;
  const auto answers = classes ? trained.probabilities(data.inputs) : trained.predict(data.inputs);
  const std::vector<double> labels = detail::decoder(how, trained.network()).class_values();
  const std::size_t width = answers.shape(1);
  double squares = 0, correct = 0;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    const double weight = data.weights.empty() ? 1 : data.weights[r];
    const double* const row = &answers(r, 0);
    const auto is_true = [&](std::size_t k) {
      return static_cast<Real>(labels[k]) == data.targets(r, 0);
    };
    bool close =
        !classes || is_true(static_cast<std::size_t>(std::max_element(row, row + width) - row));
    for (std::size_t o = 0; o < width; ++o) {
      const double miss = row[o] - (classes ? static_cast<double>(is_true(o)) : data.targets(r, o));
      squares += weight * miss * miss;
      close = close &&
              (classes || std::abs(miss) < wanted.score_threshold * how.targets[o].scale.spread);
    }
    correct += close ? weight : 0;
  }
  const double total = detail::total_weight<Real>(data);
  return {std::sqrt(squares / total / static_cast<double>(width)), correct / total};
}

}  // namespace kbcc
