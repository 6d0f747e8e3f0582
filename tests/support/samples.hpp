#pragma once

// Seeded networks and data, and trainers whose policies are chosen at run time, so that a bundle
// instantiates each trainer once.

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <variant>
#include <vector>

#include <kbcc/backprop/trainer.hpp>
#include <kbcc/bias/all.hpp>
#include <kbcc/cascade/score/fahlman.hpp>
#include <kbcc/cascade/trainer.hpp>
#include <kbcc/data/problems.hpp>
#include <kbcc/loss/all.hpp>
#include <kbcc/optimizer/all.hpp>

#include "support/numbers.hpp"
#include "support/reference.hpp"

namespace support {

using either_score = std::variant<kbcc::score::scaled_covariance, kbcc::score::fahlman>;
using backprop =
    kbcc::backprop_trainer<double, kbcc::bias::any, kbcc::optimizer::any, kbcc::loss::any>;
using cascade = kbcc::cascade_trainer<
    kbcc::candidate_pool<double, either_score, kbcc::optimizer::quickprop, kbcc::bias::any>,
    kbcc::optimizer::quickprop, kbcc::loss::any, kbcc::bias::any>;

/// Every built-in function that is not a source.
template <kbcc::real Real>
std::vector<kbcc::function<Real>> units() {
  return std::apply([](auto... unit) { return std::vector<kbcc::function<Real>>{unit...}; },
                    kbcc::unit::all{});
}

/// Each bias, on each group, with and without offsets.
inline std::vector<kbcc::bias_options<kbcc::bias::any>> biases(double strength) {
  namespace bias = kbcc::bias;
  using enum kbcc::unit_group;
  std::vector<kbcc::bias_options<bias::any>> all;
  for (const bias::any& shape :
       {bias::any{}, bias::any{bias::decay{}}, bias::any{bias::quadratic{}},
        bias::any{bias::rumelhart{}}, bias::any{bias::hyperbolic{0.7}},
        bias::any{bias::exponential{0.3}}})
    for (const kbcc::unit_group group : {incoming, outgoing, both})
      for (const bool offsets : {false, true}) all.push_back({shape, strength, group, offsets});
  return all;
}

/// Inputs within +-1 and targets within +-0.5; if `weighted`, uneven row weights, some of them 0.
template <kbcc::real Real = double>
kbcc::dataset<Real> random_rows(std::size_t rows, std::size_t inputs, std::size_t targets,
                                bool weighted = false) {
  kbcc::random_generator random(rows + inputs);
  kbcc::dataset<Real> data{xt::xtensor<Real, 2>::from_shape({rows, inputs}),
                           xt::xtensor<Real, 2>::from_shape({rows, targets})};
  for (Real& x : data.inputs.storage()) x = static_cast<Real>(random.within(1));
  for (Real& t : data.targets.storage()) t = static_cast<Real>(random.within(0.5));
  for (std::size_t r = 0; weighted && r < rows; ++r)
    data.weights.push_back(static_cast<Real>(r % 5 == 1 ? 0 : 0.1 + 3 * random.uniform()));
  return data;
}

/// Blocks of every kind on random ranges of columns, with sources `nesting` deep on either tap.
/// The outputs are sigmoids that read every column.
template <kbcc::real Real = double>
kbcc::network<Real> random_network(std::size_t inputs, std::size_t outputs, std::size_t nesting,
                                   std::uint64_t seed) {
  kbcc::random_generator random(seed);
  kbcc::network<Real> net(inputs);
  const auto add = [&](const kbcc::function<Real>& function, std::size_t width, std::size_t first) {
    kbcc::block<Real> block(function, {first, net.columns() - first}, width);
    block.randomize(random, 2 / std::sqrt(static_cast<double>(block.reads().count + 1)));
    net.add(block);
  };
  const std::vector<kbcc::function<Real>> choices = units<Real>();
  add(choices[seed % choices.size()], 1 + random.below(19), 0);
  if (nesting > 0) {
    const std::size_t width = 1 + random.below(4);
    add(kbcc::source("inner",
                     random_network<Real>(width, 1 + random.below(3), nesting - 1, seed + 1),
                     seed % 2 == 0 ? kbcc::source_tap::outputs : kbcc::source_tap::net_inputs),
        width, random.below(net.columns()));
  }
  if (seed % 3 == 0) add(kbcc::source<Real>(reference::swirl{}), 2, random.below(net.columns()));
  add(choices[random.below(choices.size())], 1 + random.below(5), random.below(net.columns()));
  add(kbcc::unit::sigmoid{}, outputs, 0);
  return net;
}

inline void check_same_weights(kbcc::network<double> actual, kbcc::network<double> expected,
                               std::size_t blocks, double tolerance) {
  const auto found = reference::links(actual, 0, blocks);
  const auto wanted = reference::links(expected, 0, blocks);
  REQUIRE(found.size() == wanted.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    check_close(*found[i].value, *wanted[i].value, tolerance);
}

template <kbcc::real Real>
bool has_finite_weights(const kbcc::network<Real>& net) {
  for (const kbcc::block<Real>& block : net.blocks())
    for (const Real weight : block.parameters())
      if (!kbcc::detail::is_finite(weight)) return false;
  return true;
}

}  // namespace support
