#include <span>
#include <utility>

#include <kbcc/kbcc.hpp>

#include "cases.hpp"

namespace micro {
namespace {

shape longer(shape size, std::size_t times) {
  size.rows *= times;
  return size;
}

template <kbcc::real Real>
void candidate_epochs(benchmark::State& state, const shape& size, const kbcc::execution& where,
                      const kbcc::candidate<Real>& entry, std::size_t times = 1) {
  using trainer_type = kbcc::cascade_trainer<kbcc::candidate_pool<Real>>;
  const typename trainer_type::options options{
      .pool = {.candidates = {entry}, .phase = {.max_epochs = phase_epochs(size), .patience = 0}},
      .max_epochs = static_cast<std::size_t>(-1),
      .execution = where};
  trainer_type trainer(problem<Real>(longer(size, times)), options);
  time(state, phase_epochs(size), [&] {
    trainer.set_pool(options.pool);
    if (trainer.input_phase().epochs < phase_epochs(size))
      state.SkipWithError("the phase ended early");
  });
}

template <kbcc::real Real>
kbcc::network<Real> layered(const shape& size) {
  return kbcc::layered<Real>(
      size.inputs, {{kbcc::unit::tanh{}, size.hidden}, {kbcc::unit::tanh{}, size.outputs}});
}

kbcc::network<float> cascade(const shape& size) {
  kbcc::network<float> net(size.inputs);
  kbcc::random_generator random(1);
  while (net.hidden_units() < size.hidden) {
    kbcc::block<float> unit(kbcc::unit::sigmoid{}, {0, net.columns()}, 1);
    unit.randomize(random, 0.5);
    net.add(unit);
  }
  return net;
}

template <kbcc::real Real>
void backprop_epoch(benchmark::State& state, const shape& size, const kbcc::execution& where,
                    std::size_t batch, const kbcc::bias::any& bias = {}) {
  kbcc::backprop_trainer<Real, kbcc::bias::any> trainer(
      layered<Real>(size), problem<Real>(size),
      {.optimizer = {.rate = 0.001}, .bias = {bias, 1e-5}, .batch = batch, .execution = where});
  time(state, 1, [&] { trainer.epoch(); });
}

template <kbcc::real Real>
void predict_batch(benchmark::State& state, const shape& size, kbcc::instruction_set set) {
  const kbcc::dataset<Real> data = problem<Real>(size);
  const kbcc::network<Real> net = layered<Real>(size);
  time(state, size.rows, [&] { benchmark::DoNotOptimize(net.predict(data.inputs, set)); });
}

template <class Predictor>
  requires requires(const Predictor predictor) { predictor.make_workspace(); }
void predict_rows(benchmark::State& state, const shape& size, const Predictor& predictor,
                  kbcc::instruction_set set) {
  const kbcc::dataset<float> data = problem(size);
  kbcc::workspace<float> memory = predictor.make_workspace(set);
  time(state, size.rows, [&] {
    for (std::size_t r = 0; r < size.rows; ++r)
      benchmark::DoNotOptimize(
          predictor.predict(std::span(data.inputs.data() + r * size.inputs, size.inputs), memory));
  });
}

void add_candidate_epochs(const shape& size, kbcc::instruction_set set) {
  const kbcc::unit::sigmoid unit;
  for (const std::size_t threads : {1U, 2U})
    add("candidate_epoch", size, threads == 1 ? "kbcc" : "two_threads", [=](auto& state) {
      candidate_epochs<float>(state, size, {threads, set}, {unit, size.hidden});
    });
  add("candidate_epoch", size, "double",
      [=](auto& state) { candidate_epochs<double>(state, size, {1, set}, {unit, size.hidden}); });
  if (size.rows < 10000)
    add("candidate_epoch", size, "ten_times_the_rows", [=](auto& state) {
      candidate_epochs<float>(state, size, {1, set}, {unit, size.hidden}, 10);
    });
  // As many weights train as with plain units, and each source has 40 more of its own.
  add("candidate_epoch", size, "four_4-8-1_sources", [=](auto& state) {
    const auto source = kbcc::source("source", kbcc::layered<float>(4, {{unit, 8}, {unit, 1}}));
    candidate_epochs<float>(state, size, {1, set}, {source, size.hidden / 4});
  });
}

void add_backprop_epochs(const shape& size, kbcc::instruction_set set) {
  using work = std::pair<const char*, std::size_t>;
  for (const work& each : {work{"full_batch_epoch", kbcc::all_rows}, work{"batch_64_epoch", 64},
                           work{"per_pattern_epoch", 1}}) {
    const std::size_t batch = each.second;
    const auto add_float = [&](const char* who, std::size_t threads, const kbcc::bias::any& bias) {
      add(each.first, size, who,
          [=](auto& state) { backprop_epoch<float>(state, size, {threads, set}, batch, bias); });
    };
    add_float("kbcc", 1, {});
    add(each.first, size, "double",
        [=](auto& state) { backprop_epoch<double>(state, size, {1, set}, batch); });
    if (batch > 1) add_float("two_threads", 2, {});
    if (batch == kbcc::all_rows) {
      add(each.first, size, "ten_times_the_rows",
          [=](auto& state) { backprop_epoch<float>(state, longer(size, 10), {1, set}, batch); });
      continue;
    }
    add_float("decay_bias", 1, kbcc::bias::decay{});
    add_float("quadratic_bias", 1, kbcc::bias::quadratic{});
    add_float("rumelhart_bias", 1, kbcc::bias::rumelhart{});
    add_float("hyperbolic_bias", 1, kbcc::bias::hyperbolic{});
    add_float("exponential_bias", 1, kbcc::bias::exponential{});
  }
}

void add_predictions(const shape& size, kbcc::instruction_set set) {
  add("predict_row", size, "kbcc",
      [=](auto& state) { predict_rows(state, size, layered<float>(size), set); });
  add("predict_row", size, "model",
      [=](auto& state) { predict_rows(state, size, kbcc::model(layered<float>(size)), set); });
  add("predict_batch", size, "kbcc", [=](auto& state) { predict_batch<float>(state, size, set); });
  add("predict_batch", size, "double",
      [=](auto& state) { predict_batch<double>(state, size, set); });
  add("predict_batch", size, "model", [=](auto& state) {
    const kbcc::dataset<float> data = problem(size);
    const kbcc::model model(layered<float>(size));
    time(state, size.rows, [&] { benchmark::DoNotOptimize(model.predict(data.inputs)); });
  });
}

}  // namespace

void add_ours(kbcc::instruction_set set) {
  for (const shape& size : pool_shapes) add_candidate_epochs(size, set);
  for (const shape& size : layered_shapes) {
    add_backprop_epochs(size, set);
    add_predictions(size, set);
  }
  add("predict_row", cascade_shape, "kbcc",
      [=](auto& state) { predict_rows(state, cascade_shape, cascade(cascade_shape), set); });
}

}  // namespace micro
