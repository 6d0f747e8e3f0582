#pragma once

// The two trainers that `fit` instantiates anyway, with settings that reach each solver and score.

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include <kbcc/data/problems.hpp>
#include <kbcc/fit/trainers.hpp>
#include <kbcc/loss/cross_entropy.hpp>

namespace support {

using any_cascade = kbcc::any_cascade_trainer<float>;
using any_backprop = kbcc::any_backprop_trainer<float>;

/// Quickprop with covariance; Newton with projected covariance; L-BFGS with Cascade2 on batches.
inline std::vector<any_cascade::options> cascade_recipes() {
  std::vector<any_cascade::options> all(3);
  all[0].pool.optimizer = kbcc::optimizer::quickprop{.epsilon = 1, .decay = 0};
  all[1].solver = kbcc::solver::newton{};
  all[1].pool.score = kbcc::score::projected_covariance{};
  all[1].pool.optimizer = kbcc::optimizer::irprop{};
  all[2].solver = kbcc::solver::lbfgs{.memory = 3};
  all[2].pool.score = kbcc::score::loss_reduction{.weight_range = 0.5};
  all[2].pool.optimizer = kbcc::optimizer::adam{.rate = 0.1};
  all[2].pool.batch = 5;
  for (any_cascade::options* second_order : {&all[1], &all[2]}) {
    second_order->slope_offset = 0;
    second_order->weight_range = 0.1;
    second_order->loss = kbcc::loss::cross_entropy{};
  }
  return all;
}

inline kbcc::dataset<> first_rows(const kbcc::dataset<>& data, std::size_t count) {
  std::vector<std::size_t> rows(std::min(count, data.rows()));
  std::iota(rows.begin(), rows.end(), std::size_t{0});
  return kbcc::take_rows(data, rows);
}

}  // namespace support
