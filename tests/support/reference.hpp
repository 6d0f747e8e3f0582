#pragma once

// The published formulas as plain loops in double. They share no arithmetic with the library.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <kbcc/bias/all.hpp>
#include <kbcc/data/dataset.hpp>
#include <kbcc/predict.hpp>

namespace reference {

using numbers = std::vector<double>;

inline double unit(std::string_view name, double a) {
  if (name == "sigmoid") return 1 / (1 + std::exp(-a)) - 0.5;
  if (name == "asymmetric_sigmoid") return 1 / (1 + std::exp(-a));
  if (name == "tanh") return std::tanh(a);
  if (name == "gaussian") return std::exp(-a * a / 2);
  if (name == "sine") return std::sin(a);
  if (name == "relu") return std::max(a, 0.0);
  if (name == "smooth_relu") return a > 1 ? a : std::pow(std::max(a + 1, 0.0), 2) / 4;
  if (name == "linear") return a;
  throw std::logic_error("add the formula of " + std::string(name) + " to the reference");
}

/// A formula source of two inputs and two outputs.
struct swirl {
  std::string_view name = "swirl";
  std::size_t inputs = 2;
  std::size_t outputs = 2;

  template <kbcc::real Real>
  void forward(std::span<const Real> in, std::span<Real> out) const {
    out[0] = std::sin(in[0] * in[1]);
    out[1] = std::cos(in[0] - 2 * in[1]);
  }
};

template <kbcc::real Real>
numbers net_inputs(const kbcc::block<Real>& block, const numbers& columns) {
  numbers net(block.width());
  for (std::size_t k = 0; k < net.size(); ++k) {
    net[k] = block.offset(k);
    for (std::size_t i = 0; i < block.reads().count; ++i)
      net[k] += block.weight(k, i) * columns[block.reads().first + i];
  }
  return net;
}

/// The inputs, hidden values and outputs of one row.
template <kbcc::real Real>
numbers columns(const kbcc::network<Real>& net, numbers row) {
  for (const kbcc::block<Real>& block : net.blocks()) {
    numbers values = net_inputs(block, row);
    if (const auto* source = kbcc::as_network(block.function())) {
      const kbcc::network<Real>& inner = *source->network();
      const numbers all = columns(inner, values);
      values.assign(all.data() + all.size() - inner.outputs(), all.data() + all.size());
      if (source->tap() == kbcc::source_tap::net_inputs)
        values = net_inputs(inner.output_block(), all);
    } else if (block.function()->name() == "swirl") {
      swirl{}.forward<double>(numbers(values), values);
    } else if (block.function()->name() == "softmax") {
      double sum = 0;
      for (double& value : values) sum += value = std::exp(value);
      for (double& value : values) value /= sum;
    } else {
      for (double& value : values) value = unit(block.function()->name(), value);
    }
    row.insert(row.end(), values.begin(), values.end());
  }
  return row;
}

template <kbcc::real Real>
numbers columns(const kbcc::network<Real>& net, const kbcc::dataset<Real>& data, std::size_t row) {
  return columns(net, numbers(&data.inputs(row, 0), &data.inputs(row, 0) + net.inputs()));
}

/// The row's weight, where their mean is 1.
inline double row_weight(const kbcc::dataset<double>& data, std::size_t row) {
  double sum = 0;
  for (const double weight : data.weights) sum += weight;
  return data.weights.empty() ? 1 : data.weights[row] * static_cast<double>(data.rows()) / sum;
}

/// Half the squared error of the rows from `first` up to `end`.
inline double loss(const kbcc::network<double>& net, const kbcc::dataset<double>& data,
                   std::size_t first, std::size_t end) {
  double sum = 0;
  for (std::size_t r = first; r < end; ++r) {
    const numbers all = columns(net, data, r);
    for (std::size_t o = 0; o < net.outputs(); ++o)
      sum += row_weight(data, r) *
             std::pow(all[all.size() - net.outputs() + o] - data.targets(r, o), 2) / 2;
  }
  return sum;
}

/// One weight or offset of a network.
struct link {
  double* value;
  std::size_t block;
  std::size_t unit;
  std::size_t column;  // that a weight reads
  bool is_offset;
};

/// Those of the blocks from `first` up to `end`.
inline std::vector<link> links(kbcc::network<double>& net, std::size_t first, std::size_t end) {
  std::vector<link> all;
  for (std::size_t b = first; b < end; ++b) {
    const kbcc::column_range reads = net.blocks()[b].reads();
    for (std::size_t k = 0; k < net.blocks()[b].width(); ++k) {
      all.push_back({&net.offset(b, k), b, k, 0, true});
      for (std::size_t i = 0; i < reads.count; ++i)
        all.push_back({&net.weight(b, k, i), b, k, reads.first + i, false});
    }
  }
  return all;
}

/// Central differences.
template <std::invocable Objective>
numbers gradient(const std::vector<link>& links, const Objective& objective) {
  constexpr double step = 1e-5;
  numbers slopes;
  for (const link& each : links) {
    const double centre = *each.value;
    *each.value = centre + step;
    const double above = objective();
    *each.value = centre - step;
    slopes.push_back((above - objective()) / (2 * step));
    *each.value = centre;
  }
  return slopes;
}

/// Hanson and Pratt's equations 7, 9, 11, 12 and 14 over some links, times the strength.
inline double penalty(const kbcc::network<double>& net, const std::vector<link>& links,
                      const kbcc::bias_options<kbcc::bias::any>& bias) {
  namespace shape = kbcc::bias;
  double sum = 0;
  for (const link& each : links) {
    const double square = each.is_offset && !bias.offsets ? 0 : *each.value * *each.value;
    if (std::holds_alternative<shape::quadratic>(bias.shape)) sum += square;
    if (std::holds_alternative<shape::rumelhart>(bias.shape)) sum += square / (1 + square);
  }
  for (std::size_t b = 0; b < net.hidden_blocks().size(); ++b) {
    const kbcc::column_range values = net.columns_of(b);
    const bool apart = net.blocks()[b].function()->kind() == kbcc::function_kind::unit;
    numbers sizes(values.count);
    for (const link& each : links) {
      if (each.is_offset && !bias.offsets) continue;
      if (each.block == b && bias.group != kbcc::unit_group::outgoing)
        sizes[apart ? each.unit : 0] += std::abs(*each.value);
      if (each.column >= values.first && each.column < values.end() &&
          bias.group != kbcc::unit_group::incoming)
        sizes[apart ? each.column - values.first : 0] += std::abs(*each.value);
    }
    for (const double size : sizes) {
      if (const auto* hyperbolic = std::get_if<shape::hyperbolic>(&bias.shape))
        sum += size / (1 + hyperbolic->lambda * size);
      if (const auto* exponential = std::get_if<shape::exponential>(&bias.shape))
        sum += 1 - std::exp(-exponential->lambda * size);
    }
  }
  return bias.strength * sum;
}

/// Equation 3's beta for one link.
inline double retained(const link& each, const kbcc::bias_options<kbcc::bias::any>& bias) {
  const bool decays = std::holds_alternative<kbcc::bias::decay>(bias.shape);
  return decays && (bias.offsets || !each.is_offset) ? 1 - bias.strength : 1;
}

/// Fahlman's rule for one weight, case by case as he gives it.
struct quickprop {
  double last_step = 0;
  double last_slope = 0;

  double step(double slope, double epsilon, double mu) {
    const double shrink = mu / (1 + mu);
    double next = 0;
    if (last_step < 0) {
      if (slope > 0) next -= epsilon * slope;
      next +=
          slope >= shrink * last_slope ? mu * last_step : last_step * slope / (last_slope - slope);
    } else if (last_step > 0) {
      if (slope < 0) next -= epsilon * slope;
      next +=
          slope <= shrink * last_slope ? mu * last_step : last_step * slope / (last_slope - slope);
    } else {
      next = -epsilon * slope;
    }
    last_slope = slope;
    return last_step = next;
  }
};

}  // namespace reference
