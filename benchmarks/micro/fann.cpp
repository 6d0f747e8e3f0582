#include <floatfann.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "cases.hpp"

namespace micro {
namespace {

using fann_network = std::unique_ptr<fann, decltype(&fann_destroy)>;
using fann_rows = std::unique_ptr<fann_train_data, decltype(&fann_destroy_train)>;

unsigned count(std::size_t size) { return static_cast<unsigned>(size); }

fann_rows rows_for(const shape& size) {
  const kbcc::dataset<float> data = problem(size);
  fann_rows rows(fann_create_train(count(size.rows), count(size.inputs), count(size.outputs)),
                 fann_destroy_train);
  for (std::size_t r = 0; r < size.rows; ++r) {
    std::copy_n(&data.inputs(r, 0), size.inputs, rows->input[r]);
    std::copy_n(&data.targets(r, 0), size.outputs, rows->output[r]);
  }
  return rows;
}

fann_network layered(const shape& size) {
  fann_network net(
      fann_create_standard(3, count(size.inputs), count(size.hidden), count(size.outputs)),
      fann_destroy);
  fann_set_activation_function_hidden(net.get(), FANN_SIGMOID_SYMMETRIC);
  fann_set_activation_function_output(net.get(), FANN_SIGMOID_SYMMETRIC);
  fann_set_train_error_function(net.get(), FANN_ERRORFUNC_LINEAR);
  fann_set_learning_rate(net.get(), 0.001F);
  fann_set_learning_momentum(net.get(), 0.8F);
  return net;
}

fann_network cascade(const shape& size) {
  std::vector<unsigned> layers(size.hidden + 2, 1);
  layers[0] = count(size.inputs);
  fann_network net(fann_create_shortcut_array(count(layers.size()), layers.data()), fann_destroy);
  fann_set_activation_function_hidden(net.get(), FANN_SIGMOID_SYMMETRIC);
  fann_set_activation_function_output(net.get(), FANN_SIGMOID_SYMMETRIC);
  return net;
}

void candidate_epochs(benchmark::State& state, const shape& size) {
  const fann_rows rows = rows_for(size);
  const fann_network net(fann_create_shortcut(2, count(size.inputs), count(size.outputs)),
                         fann_destroy);
  fann_activationfunc_enum sigmoid = FANN_SIGMOID_SYMMETRIC;
  fann_type steepness = 0.5F;
  fann_set_activation_function_output(net.get(), sigmoid);
  fann_set_cascade_activation_functions(net.get(), &sigmoid, 1);
  fann_set_cascade_activation_steepnesses(net.get(), &steepness, 1);
  fann_set_cascade_num_candidate_groups(net.get(), count(size.hidden));
  fann_set_cascade_min_cand_epochs(net.get(), count(phase_epochs(size)));
  fann_set_cascade_max_cand_epochs(net.get(), count(phase_epochs(size)));
  fann_set_cascade_max_out_epochs(net.get(), 1);
  fann_train_outputs(net.get(), rows.get(), 0);
  time(state, phase_epochs(size), [&] {
    fann_initialize_candidates(net.get());
    if (fann_train_candidates(net.get(), rows.get()) < static_cast<int>(phase_epochs(size)))
      state.SkipWithError("FANN ended its phase early");
  });
}

void backprop_epoch(benchmark::State& state, const shape& size, fann_train_enum algorithm) {
  const fann_rows rows = rows_for(size);
  const fann_network net = layered(size);
  fann_set_training_algorithm(net.get(), algorithm);
  time(state, 1, [&] { fann_train_epoch(net.get(), rows.get()); });
}

void prediction(benchmark::State& state, const shape& size, const fann_network& net) {
  const fann_rows rows = rows_for(size);
  time(state, size.rows, [&] {
    for (std::size_t r = 0; r < size.rows; ++r)
      benchmark::DoNotOptimize(fann_run(net.get(), rows->input[r]));
  });
}

}  // namespace

void add_fann() {
  for (const shape& size : pool_shapes)
    add("candidate_epoch", size, "fann", [size](auto& state) { candidate_epochs(state, size); });
  for (const shape& size : layered_shapes) {
    add("full_batch_epoch", size, "fann",
        [size](auto& state) { backprop_epoch(state, size, FANN_TRAIN_BATCH); });
    add("per_pattern_epoch", size, "fann",
        [size](auto& state) { backprop_epoch(state, size, FANN_TRAIN_INCREMENTAL); });
    // FANN has no batch form.
    add("predict_row", size, "fann",
        [size](auto& state) { prediction(state, size, layered(size)); });
  }
  add("predict_row", cascade_shape, "fann",
      [](auto& state) { prediction(state, cascade_shape, cascade(cascade_shape)); });
}

}  // namespace micro
