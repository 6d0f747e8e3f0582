#pragma once

#include <benchmark/benchmark.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <string>

#include <kbcc/data/dataset.hpp>
#include <kbcc/instruction_set.hpp>
#include <kbcc/random.hpp>

namespace micro {

struct shape {
  std::size_t rows, inputs, hidden, outputs;
};

/// For a pool of `hidden` sigmoid candidates.
inline constexpr std::array pool_shapes{shape{256, 16, 16, 1}, shape{4096, 64, 16, 1},
                                        shape{65536, 128, 16, 1}};
/// For a layered tanh network: the sizes of the pendigits, letter and optdigits tables.
inline constexpr std::array layered_shapes{shape{7494, 16, 32, 10}, shape{16000, 16, 128, 26},
                                           shape{3823, 64, 256, 10}};

/// For a cascade of single sigmoids, each of which has to wait for the one before.
inline constexpr shape cascade_shape{256, 16, 20, 1};

/// Each timed input phase has this many epochs; its setting up is timed with it.
constexpr std::size_t phase_epochs(const shape& size) { return size.rows > 10000 ? 10 : 50; }

/// Random inputs, and targets of +-0.5 that depend on them.
template <kbcc::real Real = float>
kbcc::dataset<Real> problem(const shape& size) {
  kbcc::dataset<Real> data{.inputs = xt::xtensor<Real, 2>::from_shape({size.rows, size.inputs}),
                           .targets = xt::xtensor<Real, 2>::from_shape({size.rows, size.outputs})};
  kbcc::random_generator random(1);
  for (Real& x : data.inputs.storage()) x = static_cast<Real>(random.within(1));
  for (std::size_t r = 0; r < size.rows; ++r)
    for (std::size_t o = 0; o < size.outputs; ++o)
      data.targets(r, o) = std::copysign(
          Real{0.5}, data.inputs(r, o % size.inputs) * data.inputs(r, (o + 1) % size.inputs));
  return data;
}

/// Registers "work/shape/who". The report sets each `who` beside "kbcc" on the same work and shape.
inline void add(const std::string& work, const shape& size, const std::string& who,
                const std::function<void(benchmark::State&)>& run) {
  const std::string name = kbcc::detail::concat(work, "/", size.rows, "x", size.inputs, "-",
                                                size.hidden, "-", size.outputs, "/", who);
  benchmark::RegisterBenchmark(name.c_str(), run)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

/// Times `iteration`, which does `count` of the things that the report gives the time of.
inline void time(benchmark::State& state, std::size_t count,
                 const std::function<void()>& iteration) {
  for ([[maybe_unused]] const auto tick : state) iteration();
  state.counters["count"] = static_cast<double>(count);
}

void add_ours(kbcc::instruction_set set);
void add_limits(kbcc::instruction_set set);
void add_fann();

}  // namespace micro
