#pragma once

// What both trainers ask of their rows and their network.

#include <cstddef>
#include <span>
#include <string_view>

#include <kbcc/data/dataset_view.hpp>
#include <kbcc/detail/finite.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc::detail {

template <real Real>
void check_shape(const dataset<Real>& data) {
  if (data.rows() == 0) fail("the training data has no rows");
  if (data.inputs.shape(1) == 0) fail("the training data has no input columns");
  if (data.targets.shape(0) != data.rows())
    fail("there are ", data.rows(), " rows of inputs but ", data.targets.shape(0), " of targets");
  if (data.targets.shape(1) == 0) fail("the training data has no target columns");
  if (data.classes > 0 && data.targets.shape(1) > 1)
    fail("classes need one column of targets, got ", data.targets.shape(1));
  if (!data.weights.empty() && data.weights.size() != data.rows())
    fail("there are ", data.rows(), " rows but ", data.weights.size(), " row weights");
}

template <real Real>
void check_finite(const xt::xtensor<Real, 2>& values, std::string_view what) {
  // The matrix has no padding, so the kernel takes only its whole vectors.
  const std::size_t whole = values.size() - values.size() % max_lanes;
  const bool clean = all_finite(best_instruction_set(), as_column(values.data(), whole));
  for (std::size_t i = clean ? whole : 0; i < values.size(); ++i)
    if (!is_finite(values.data()[i]))
      fail_not_finite(what, i / values.shape(1), i % values.shape(1), values.data()[i]);
}

template <real Real>
void check_row_weights(std::span<const Real> weights) {
  for (std::size_t r = 0; r < weights.size(); ++r)
    if (!is_finite(weights[r]) || weights[r] < 0)
      fail("row weights must be 0 or more, but row ", r + 1, " has ", weights[r]);
}

template <real Real>
double total_weight(const dataset_view<Real>& data) {
  double sum = 0;
  for (std::size_t r = 0; r < data.rows(); ++r) sum += data.weight(r);
  if (sum == 0) fail("every row has a weight of 0");
  return sum;
}

template <real Real>
void check_fits(const network<Real>& net, const dataset<Real>& data) {
  check_shape(data);
  check_row_weights<Real>(data.weights);
  check_finite(data.inputs, "inputs");
  check_finite(data.targets, "targets");
  if (data.inputs.shape(1) != net.inputs())
    fail("the network has ", net.inputs(), " inputs, but the data has ", data.inputs.shape(1));
  const std::size_t outputs = dataset_view<Real>(data).outputs();
  if (outputs != net.outputs())
    fail("the network has ", net.outputs(), " outputs, but the data has ", outputs,
         " target columns");
  for (std::size_t r = 0; r < data.rows() && data.classes > 0; ++r)
    if (const Real index = data.targets(r, 0);
        index < 0 || index >= static_cast<Real>(outputs) || index != std::floor(index))
      fail("targets: row ", r + 1, " is ", index, ", but the classes are 0 to ", outputs - 1);
}

/// Training could only fall back on weights that were never good.
template <real Real>
void check_finite_weights(const network<Real>& net) {
  for (std::size_t b = 0; b < net.blocks().size(); ++b)
    for (const Real& weight : net.blocks()[b].parameters())
      if (!is_finite(weight)) fail("block ", b, " of the network has a weight that is not finite");
}

}  // namespace kbcc::detail
