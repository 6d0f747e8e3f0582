// kbcc::fit with `exact` beside FANN's default cascade: kbcc-exact [FIRST_SEED].

#include <floatfann.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include <kbcc/kbcc.hpp>

namespace {

struct tally {
  std::size_t solved = 0;
  double units = 0;
  std::vector<double> milliseconds{};

  void add(bool won, std::size_t hidden, double seconds) {
    solved += won ? 1 : 0;
    units += static_cast<double>(hidden);
    milliseconds.push_back(1000 * seconds);
  }
  double print() {
    std::ranges::sort(milliseconds);
    const double median = milliseconds[milliseconds.size() / 2];
    std::printf(" %zu of %zu | %.2f | %.3g |", solved, milliseconds.size(),
                units / static_cast<double>(milliseconds.size()), median);
    return median;
  }
};

/// A symmetric sigmoid output, trained until no output is off by 0.4 of its range.
void run_fann(const kbcc::dataset<>& data, unsigned seed, tally& runs) {
  const auto inputs = static_cast<unsigned>(data.inputs.shape(1));
  fann_train_data* rows = fann_create_train(static_cast<unsigned>(data.rows()), inputs, 1);
  for (std::size_t r = 0; r < data.rows(); ++r) {
    std::copy_n(&data.inputs(r, 0), inputs, rows->input[r]);
    rows->output[r][0] = 2 * data.targets(r, 0);
  }
  fann_scale_input_train_data(rows, -1, 1);
  fann* net = fann_create_shortcut(2, inputs, 1);
  std::srand(seed);
  fann_randomize_weights(net, -0.1F, 0.1F);
  fann_set_activation_function_output(net, FANN_SIGMOID_SYMMETRIC);
  fann_set_train_stop_function(net, FANN_STOPFUNC_BIT);
  fann_set_bit_fail_limit(net, 0.4F);
  const kbcc::detail::stopwatch clock;
  fann_cascadetrain_on_data(net, rows, 30, 0, 0);
  const double seconds = clock.seconds();
  fann_test_data(net, rows);
  runs.add(fann_get_bit_fail(net) == 0, fann_get_num_layers(net) - 2, seconds);
  fann_destroy(net);
  fann_destroy_train(rows);
}

void compare(const char* name, const kbcc::dataset<>& data, unsigned first_seed) {
  tally ours;
  tally theirs;
  for (unsigned seed = first_seed; seed < first_seed + 100; ++seed) {
    const auto model = kbcc::fit(data.inputs, data.targets, {.exact = true, .seed = seed});
    ours.add(model.summary().solved(), model.network().hidden_units(), model.summary().seconds);
  }
  for (unsigned seed = first_seed; seed < first_seed + 21; ++seed) run_fann(data, seed, theirs);
  std::printf("| %s |", name);
  const double our_time = ours.print();
  std::printf(" %.0f |\n", theirs.print() / our_time);
}

void generalise(unsigned first_seed) {
  const kbcc::dataset<> all = kbcc::parity(10);
  const kbcc::table rows = kbcc::make_table(all.inputs, all.targets);
  std::vector<double> accuracies;
  for (unsigned seed = first_seed; seed < first_seed + 20; ++seed) {
    const std::vector<std::size_t> order = kbcc::random_generator(seed).permutation(1024);
    const auto model =
        kbcc::fit(rows.select(std::span(order).first(768)), {.exact = true, .seed = seed});
    accuracies.push_back(
        100 * kbcc::evaluate(model, rows.select(std::span(order).subspan(768))).accuracy);
  }
  std::ranges::sort(accuracies);
  std::printf(
      "\nFrom three quarters of parity-10, the rest: median %.1f%% right, worst %.1f%%, of 20 "
      "draws\n",
      (accuracies[9] + accuracies[10]) / 2, accuracies[0]);
}

}  // namespace

int main(int argc, char** argv) {
  const auto first_seed = static_cast<unsigned>(argc > 1 ? std::stoul(argv[1]) : 1);
  std::printf(
      "| Problem | kbcc solved | Units | ms | FANN solved | Units | ms | Times faster |\n"
      "|---|---|---|---|---|---|---|---|\n");
  compare("Parity-8", kbcc::parity(8), first_seed);
  compare("Chessboard 8x8", kbcc::chessboard(8), first_seed);
  compare("Two spirals", kbcc::two_spirals(), first_seed);
  generalise(first_seed);
}
