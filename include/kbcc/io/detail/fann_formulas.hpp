#pragma once

// Functions that FANN lacks, each built from a few layers of those that it has.

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include <kbcc/io/detail/fann_layers.hpp>

namespace kbcc::detail {

using fann_sums = std::vector<fann_sum>;

/// Adds a neuron for each net input to the last layer.
inline fann_sums add_neurons(fann_layers& layers, const fann_kind& kind, fann_sums nets) {
  for (fann_sum& net : nets) net = layers.add(kind, net);
  return nets;
}

inline fann_sums add_layer(fann_layers& layers, const fann_kind& kind, const fann_sums& nets) {
  layers.start_layer();
  return add_neurons(layers, kind, nets);
}

/// With t = x clipped to +-1, the value is (t^2 + 2 t + 1) / 4 + max(x - 1, 0). The series of the
/// cosine gives t^2 = (15 - 16 cos(h t) + cos(2 h t)) / (6 h^2), within h^4 / 90.
inline fann_sums fann_smooth_relu(fann_layers& layers, const fann_sums& nets) {
  constexpr double h = 0.1875, share = 1 / (4 * 6 * h * h);
  const fann_sums x = add_layer(layers, fann_unclipped(fann_activation::linear), nets);
  const fann_sums clipped = add_layer(layers, {fann_activation::linear_piece_symmetric, 1}, x);
  fann_sums values;
  for (const fann_sum& net : x) values.push_back(layers.add(fann_relu(), net - 1) + 0.25);
  layers.start_layer();
  const fann_kind cosine{fann_activation::cos_symmetric, 1};
  for (std::size_t k = 0; k < nets.size(); ++k) {
    values[k].add(clipped[k], 0.5);
    values[k].add(layers.add(cosine, clipped[k] * h) - 1, -16 * share);
    values[k].add(layers.add(cosine, clipped[k] * (2 * h)) - 1, share);
  }
  return add_layer(layers, fann_unclipped(fann_activation::linear), values);
}

/// Probability k is 1 - u / (1 + u), which is Elliott's function of u, the sum of e^(x_j - x_k)
/// over the other classes j. Far down its tail a sigmoid is an exponential, so each pair of classes
/// takes one neuron.
inline fann_sums fann_softmax(fann_layers& layers, const fann_sums& nets) {
  constexpr std::size_t most_classes = 200;
  constexpr double tail = 16;  // the error is about e^-16
  if (nets.size() > most_classes)
    fail("FANN has no softmax, and one of ", nets.size(), " classes is too large to build from ",
         "its neurons; the limit is ", most_classes);
  const fann_sums x = add_layer(layers, fann_unclipped(fann_activation::linear), nets);
  layers.start_layer();
  fann_sums odds(x.size());
  for (std::size_t k = 0; k < x.size(); ++k) {
    for (std::size_t j = 0; j < x.size(); ++j) {
      if (j == k) continue;
      fann_sum lead = x[j] - tail;
      lead.add(x[k], -1);
      odds[k].add(layers.add({fann_activation::sigmoid, 0.5}, lead), std::exp(tail));
    }
  }
  fann_sums shares = add_layer(layers, fann_unclipped(fann_activation::elliot_symmetric), odds);
  for (fann_sum& share : shares) share = share * -1 + 1;
  return shares;
}

/// A scaled number, and the scaled bounds that it is softly clipped to.
struct fann_bounded {
  fann_sum value;
  interval bounds;
};

/// A linear piece clips each number hard, and Elliott's functions of the excess e add
/// ln(1 + ln(1 + e)).
inline fann_sums fann_soft_clip(fann_layers& layers, const std::vector<fann_bounded>& numbers) {
  struct curve {
    double knee, height;  // it is height e / (knee + e)
  };
  // Fitted by least squares. Their sum is within 3e-5 for e from 0 to a million.
  constexpr std::array<curve, 10> curves{{{0.806, 0.5679996},
                                          {2.1, 0.508039},
                                          {8.7, 0.3856583},
                                          {41.3, 0.2987437},
                                          {207, 0.2388659},
                                          {1070, 0.1978815},
                                          {5680, 0.1686152},
                                          {31100, 0.1483311},
                                          {185000, 0.140476},
                                          {1680000, 0.1840538}}};
  layers.start_layer();
  fann_sums values;
  for (const auto& [value, bounds] : numbers) {
    const double half = (bounds.high - bounds.low) / 2, middle = bounds.low + half;
    const fann_sum net = (value - middle) * (half > 0 ? 1 / half : 0);
    values.push_back(layers.add({fann_activation::linear_piece_symmetric, 1}, net) * half + middle);
  }
  layers.start_layer();
  const fann_kind elliott = fann_unclipped(fann_activation::elliot_symmetric);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    fann_sum excess = numbers[i].value;
    excess.add(values[i], -1);
    for (const auto& [knee, height] : curves)
      values[i].add(layers.add(elliott, excess * (1 / knee)), height);
  }
  return values;
}

}  // namespace kbcc::detail
