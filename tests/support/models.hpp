#pragma once

// Seeded models of every shape, for the tests of files and exports. No trainer is needed.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include <kbcc/predict.hpp>
#include <kbcc/unit/fann.hpp>

namespace support {

/// Blocks on any range of columns, with a source `nesting` deep that may be used twice, on either
/// tap, or as the output block.
template <kbcc::real Real>
kbcc::network<Real> any_network(kbcc::random_generator& random,
                                const std::vector<kbcc::function<Real>>& units, std::size_t inputs,
                                std::size_t outputs, std::size_t nesting) {
  kbcc::network<Real> net(inputs);
  const auto add = [&](const kbcc::function<Real>& function, std::size_t width, bool reads_all) {
    const std::size_t first = reads_all ? 0 : random.below(net.columns());
    const std::size_t count = reads_all ? net.columns() : 1 + random.below(net.columns() - first);
    kbcc::block<Real> block(function, {first, count}, width);
    block.randomize(random, 2 / std::sqrt(static_cast<double>(count + 1)));
    net.add(block);
  };
  const auto unit = [&] { return units[random.below(units.size())]; };
  add(unit(), 1 + random.below(19), true);
  if (nesting > 0) {
    const std::size_t width = 1 + random.below(4);
    const auto tap =
        random.below(2) == 0 ? kbcc::source_tap::outputs : kbcc::source_tap::net_inputs;
    const auto inner =
        kbcc::source("inner */ \"?", any_network(random, units, width, outputs, nesting - 1), tap);
    add(inner, width, false);
    if (random.below(2) == 0) add(inner, width, true);
    if (inner->outputs() == outputs && random.below(4) == 0) return net;
  }
  add(unit(), 1 + random.below(3), false);
  add(unit(), outputs, true);
  return net;
}

/// Members side by side under one output block. Each has a gate on every input, three steps or
/// waves of each gate, and two dense blocks of `width` units.
template <kbcc::real Real>
kbcc::network<Real> side_by_side(std::size_t inputs, std::size_t width, std::size_t outputs,
                                 const kbcc::function<Real>& output = kbcc::unit::linear{}) {
  using block = kbcc::block<Real>;
  constexpr std::size_t members = 5;
  kbcc::random_generator random(inputs);
  kbcc::network<Real> net(inputs);
  const auto add = [&](block added) {
    added.randomize(random, 1.5 / std::sqrt(static_cast<double>(added.inputs_of(0).count)));
    net.add(std::move(added));
  };
  for (std::size_t m = 0; m < members; ++m) {
    const std::size_t first = net.columns();
    std::vector<std::size_t> own, gates;
    for (std::size_t i = 0; i < inputs; ++i) own.push_back(i);
    for (std::size_t k = 0; k < 3 * inputs; ++k) gates.push_back(first + k / 3);
    add(block::per_input(kbcc::unit::linear{}, own));
    add(m % 2 == 0 ? block::per_input(kbcc::unit::tanh{}, gates)
                   : block::per_input(kbcc::unit::sine{}, gates));
    for (int twice = 0; twice < 2; ++twice)
      add({kbcc::unit::smooth_relu{}, {first, net.columns() - first}, width});
  }
  add({output, {inputs, net.columns() - inputs}, outputs});
  return net;
}

/// Names that would break out of a comment, a string or a label if they were written as they are.
inline std::string awkward_name(std::size_t index) {
  const std::vector<std::string> names{"*/ int broken; /*",
                                       "what?\?/",
                                       "say \"hi\" \\",
                                       "two\nlines",
                                       "Größe &amp; <b>\\N",
                                       "@$`%s",
                                       "\342\200\2561reversed\xE2\x80\xAC"};
  return names[index % names.size()] + (index < names.size() ? "" : std::to_string(index));
}

/// By the seed: 0 to 4 classes, categories, a timestamp, bounds, nesting to 3, and each kind of
/// unit.
template <kbcc::real Real>
kbcc::model<Real> any_model(std::uint64_t seed) {
  kbcc::random_generator random(seed);
  const auto scale = [&] { return kbcc::scaling{random.within(20), 0.5 + 3 * random.uniform()}; };
  kbcc::encoding how{.has_header = true};
  for (std::size_t c = 0; c < 3; ++c)
    how.inputs.push_back({awkward_name(seed + c), {}, scale(), {0.25}});
  if (seed % 7 == 3) how.inputs[0].scale = {1.7e9 + 0.5, 30};
  if (const auto [centre, spread] = how.inputs[0].scale; seed % 4 == 1 || seed % 4 == 2)
    how.inputs[0].bounds = {centre - spread, centre + spread / 2};
  if (seed % 3 == 0)
    how.inputs[1] = {"kind", {"a", awkward_name(seed), "c"}, {}, {0.5, 0.25, 0.25}};
  for (std::size_t k = 0; k < seed % 5; ++k)
    how.classes.push_back(seed % 2 == 0 ? awkward_name(seed + k)
                                        : std::to_string(100000001 + 2 * k));
  how.targets = {{"y"}};
  if (how.classes.empty()) how.targets = {{"y", scale()}, {awkward_name(seed + 3), scale()}};

  auto units = std::apply([](auto... unit) { return std::vector<kbcc::function<Real>>{unit...}; },
                          kbcc::unit::all{});
  units.insert(units.end(), 4, kbcc::unit::fann(seed % kbcc::unit::fann::activations, 2.9));
  return {any_network(random, units, how.network_inputs(), how.network_outputs(), seed % 4), how};
}

/// Raw rows like those that the model was made for.
inline xt::xtensor<double, 2> any_rows(const kbcc::encoding& how, std::size_t count) {
  kbcc::random_generator random(count);
  auto rows = xt::xtensor<double, 2>::from_shape({count, how.inputs.size()});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const kbcc::input_column& column = how.inputs[i % how.inputs.size()];
    rows.data()[i] = column.categories.empty()
                         ? column.scale.centre + column.scale.spread * random.normal()
                         : static_cast<double>(random.below(column.categories.size()));
    if (!column.codes.empty()) rows.data()[i] = column.codes[random.below(column.codes.size())];
    if (column.bounds && column.periods.empty() && random.below(8) == 0)
      rows.data()[i] = random.below(2) == 0 ? -9999 : 3e38;
  }
  return rows;
}

}  // namespace support
