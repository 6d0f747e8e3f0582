// The core's peak, the reading of text, and the memory that a million rows take.

#include <sys/resource.h>

#include <array>
#include <string>

#include <kbcc/io/read_table.hpp>
#include <kbcc/kbcc.hpp>

#include "cases.hpp"

namespace micro {
namespace {

/// Multiplies and adds in registers. The time is that of one floating operation.
void peak(benchmark::State& state, kbcc::instruction_set set) {
  constexpr std::size_t chains = 12;
  constexpr std::size_t rounds = 10000;
  const auto kernel = []<kbcc::vector_lanes T>(float* value, std::size_t* operations)
                          __attribute__((always_inline)) {
                            const T factor = *value;
                            std::array<T, chains> sums;
#pragma GCC unroll 12
                            for (std::size_t k = 0; k < chains; ++k) sums[k] = factor + k;
                            for (std::size_t round = 0; round < rounds; ++round)
#pragma GCC unroll 12
                              for (std::size_t k = 0; k < chains; ++k)
                                sums[k] = multiply_add(sums[k], factor, factor);
#pragma GCC unroll 12
                            for (std::size_t k = 1; k < chains; ++k) sums[0] += sums[k];
                            *value = kbcc::detail::sum_lanes(sums[0]);
                            *operations = 2 * rounds * chains * T::width;
                          };
  std::size_t operations = 0;
  const auto run = [&] {
    float value = 0.5F;
    benchmark::DoNotOptimize(value);
    kbcc::detail::dispatch<float>(set, kernel, &value, &operations);
    benchmark::DoNotOptimize(value);
  };
  run();
  time(state, operations, run);
}

/// The time is that of one byte.
void read_table(benchmark::State& state, const shape& size) {
  const kbcc::dataset<float> data = problem(size);
  std::string text;
  for (std::size_t i = 0; i < data.inputs.size(); ++i)
    text += kbcc::detail::concat(data.inputs.data()[i], (i + 1) % size.inputs == 0 ? '\n' : ',');
  time(state, text.size(), [&] { benchmark::DoNotOptimize(kbcc::parse_table(text)); });
}

/// The process's peak, so each of these wants a run of its own.
void add_memory(const char* who, void (*learn)(const kbcc::dataset<float>&)) {
  constexpr shape size{1'000'000, 100, 16, 1};
  add("memory", size, who, [=](benchmark::State& state) {
    const kbcc::dataset<float> data = problem(size);
    time(state, 1, [&] { learn(data); });
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["peak_bytes"] = 1024 * static_cast<double>(usage.ru_maxrss);
  });
}

}  // namespace

void add_limits(kbcc::instruction_set set) {
  add("peak", {}, "kbcc", [=](auto& state) { peak(state, set); });
  constexpr shape text{50'000, 20, 0, 1};
  add("read_table", text, "kbcc", [=](auto& state) { read_table(state, text); });
  add_memory("backprop", [](const kbcc::dataset<float>& data) {
    kbcc::backprop_trainer<>(data, {.batch = 256, .max_epochs = 1}).train();
  });
  add_memory("cascade", [](const kbcc::dataset<float>& data) {
    kbcc::cascade_trainer<> trainer(data);
    for (int recruit = 0; recruit < 4; ++recruit) {
      trainer.output_epoch();
      trainer.input_epoch();
      trainer.recruit_best();
    }
  });
  add_memory("borrowing", [](const kbcc::dataset<float>& data) {
    kbcc::backprop_trainer<>(kbcc::borrow(data), {.batch = 256, .max_epochs = 1}).train();
  });
  add_memory("fit", [](const kbcc::dataset<float>& data) {
    benchmark::DoNotOptimize(kbcc::fit(data.inputs, data.targets, {.max_seconds = 8}));
  });
}

}  // namespace micro
