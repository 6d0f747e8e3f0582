#pragma once

// What a FANN neuron is made of: a weighted sum of earlier neurons, and an activation function.

#include <cmath>
#include <cstddef>
#include <vector>

#include <kbcc/io/detail/exported_columns.hpp>

namespace kbcc::detail {

/// A constant plus weighted neurons, which are numbered without FANN's bias neurons.
struct fann_sum {
  struct term {
    std::size_t neuron;
    double weight;
  };

  double constant = 0;
  std::vector<term> terms{};

  static fann_sum of(std::size_t neuron) { return {0, {{neuron, 1}}}; }

  void add(const fann_sum& other, double weight = 1) {
    constant += weight * other.constant;
    for (const term& each : other.terms) terms.push_back({each.neuron, weight * each.weight});
  }
  fann_sum operator*(double weight) const {
    fann_sum product;
    product.add(*this, weight);
    return product;
  }
  fann_sum operator+(double more) const { return {constant + more, terms}; }
  fann_sum operator-(double less) const { return *this + -less; }
};

/// Those that are written, by their numbers in fann_activationfunc_enum.
enum class fann_activation {
  linear = 0,
  sigmoid = 3,
  sigmoid_symmetric = 5,
  gaussian = 7,
  elliot_symmetric = 11,
  linear_piece = 12,
  linear_piece_symmetric = 13,
  sin_symmetric = 14,
  cos_symmetric = 15,
};

/// A unit's value is `scale` times that of a neuron whose weights are `gain` times the unit's.
struct fann_kind {
  fann_activation activation = fann_activation::linear;
  double steepness = 0, gain = 1, scale = 1;
};

/// Multiplying by this in place of `size` rounds nothing.
inline double power_of_two_near(double size) { return std::ldexp(1.0, std::ilogb(size)); }

/// FANN clips a net input at 150 / steepness. These kinds move that to 10 million times `size`.
inline constexpr double fann_headroom = 65536;

inline fann_kind fann_unclipped(fann_activation activation, double size = 1) {
  const double gain = fann_headroom * power_of_two_near(size);
  return {activation, 1 / gain, gain};
}

/// A ReLU, as a long linear piece.
inline fann_kind fann_relu(double size = 1) {
  const double length = 128 * fann_headroom * power_of_two_near(size);
  return {fann_activation::linear_piece, 1 / length, 1, length};
}

}  // namespace kbcc::detail
