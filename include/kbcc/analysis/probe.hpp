#pragma once

#include <cmath>
#include <cstddef>
#include <string>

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

}  // namespace kbcc
