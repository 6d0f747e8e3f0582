#pragma once

#include <algorithm>
#include <cstddef>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/io/detail/fann_file.hpp>
#include <kbcc/network/model.hpp>
#include <kbcc/unit/all.hpp>

namespace kbcc::detail {

/// Turns FANN's neurons into blocks. Neighbours in a layer share a block if they apply the same
/// function and none reads another; bias neurons become offsets.
template <real Real>
class fann_reader {
 public:
  explicit fann_reader(const fann_file& file)
      : file_(file), column_(file.neurons.size(), constant), net_(file.inputs) {}

  model<Real> read() && {
    const std::vector<run> runs = find_runs();
    const std::size_t first_output = file_.starts[file_.starts.size() - 2];
    const bool gathers =
        runs.empty() || runs.back().first != first_output || runs.back().count != file_.outputs;
    check_size(runs, gathers);
    for (const run& each : runs) add(each);
    if (gathers) gather_outputs(first_output);

    encoding how = plain_encoding(file_.inputs, file_.outputs);
    for (std::size_t i = 0; i < file_.inputs; ++i) how.inputs[i].scale = file_.input_scales[i];
    for (std::size_t o = 0; o < file_.outputs; ++o) how.targets[o].scale = file_.output_scales[o];
    return {std::move(net_), std::move(how)};
  }

 private:
  static constexpr std::size_t constant = ~std::size_t{0};

  struct run {
    std::size_t first, count;  // of the neurons
    std::size_t low, high;     // the columns that they read are from `low` up to `high`
  };

  /// FANN clips steepness times the sum to +-150 / steepness.
  static double limit_of(const fann_neuron& neuron) {
    return neuron.steepness > 0 ? std::clamp(150 / neuron.steepness, 1e-30, 1e30) : 150;
  }
  /// Whether the clip changes nothing that a float shows, or lies beyond any real use.
  static bool is_native(const fann_neuron& neuron) {
    const std::size_t f = neuron.activation;
    return f == 3 || f == 5 || f == 7 ? limit_of(neuron) >= 10
                                      : (f == 0 || f == 14) && limit_of(neuron) >= 1e6;
  }
  static bool alike(const fann_neuron& a, const fann_neuron& b) {
    return a.layer == b.layer && a.activation == b.activation &&
           ((is_native(a) && is_native(b)) || a.steepness == b.steepness);
  }
  /// The unit, and the factor by which its net input exceeds FANN's.
  static std::pair<function<Real>, double> unit_of(const fann_neuron& neuron) {
    if (!is_native(neuron)) return {unit::fann(neuron.activation, limit_of(neuron)), 1};
    if (neuron.activation == 3) return {unit::asymmetric_sigmoid{}, 2};
    if (neuron.activation == 5) return {unit::tanh{}, 1};
    if (neuron.activation == 7) return {unit::gaussian{}, std::numbers::sqrt2};
    if (neuron.activation == 14) return {unit::sine{}, 1};
    return {unit::linear{}, 1};
  }

  [[nodiscard]] std::span<const fann_link> links_of(std::size_t n) const {
    return std::span(file_.links).subspan(file_.neurons[n].first_link, file_.neurons[n].links);
  }

  std::vector<run> find_runs() {
    for (; columns_ < file_.inputs; ++columns_) column_[columns_] = columns_;
    std::vector<run> runs;
    const std::size_t end = file_.starts[file_.starts.size() - 2] + file_.outputs;
    for (std::size_t n = file_.inputs; n < end; ++n) {
      if (links_of(n).empty()) continue;
      run made{n, 1, constant, 0};
      for (const fann_link& link : links_of(n))
        if (const std::size_t c = column_[link.from]; c != constant)
          made = {n, 1, std::min(made.low, c), std::max(made.high, c + 1)};
      column_[n] = columns_++;
      run* const last = runs.empty() ? nullptr : &runs.back();
      if (last && last->first + last->count == n && made.high <= column_[last->first] &&
          alike(file_.neurons[last->first], file_.neurons[n]))
        *last = {last->first, last->count + 1, std::min(last->low, made.low),
                 std::max(last->high, made.high)};
      else
        runs.push_back(made);
    }
    for (run& each : runs)
      if (each.high == 0) each = {each.first, each.count, 0, 1};
    return runs;
  }

  /// Blocks are dense, so a few far-flung connections could claim much memory.
  void check_size(const std::vector<run>& runs, bool gathers) const {
    std::size_t weights = gathers ? file_.outputs * file_.outputs : 0;
    for (const run& each : runs) weights += each.count * (each.high - each.low);
    if (weights > limits::expanded_weights + 100 * file_.links.size())
      fail("its ", file_.links.size(), " connections are so sparse that they would take ", weights,
           " weights here");
  }

  void add(const run& each) {
    const auto [applied, factor] = unit_of(file_.neurons[each.first]);
    block<Real> added(applied, {each.low, each.high - each.low}, each.count);
    for (std::size_t k = 0; k < each.count; ++k) {
      for (const fann_link& link : links_of(each.first + k)) {
        const std::size_t c = column_[link.from];
        Real& weight = c == constant ? added.offset(k) : added.weight(k, c - each.low);
        weight += static_cast<Real>(factor * file_.neurons[each.first + k].steepness * link.weight);
        if (!is_finite(weight)) fail("a weight of neuron ", each.first + k, " is too large");
      }
    }
    net_.add(std::move(added));
  }

  /// Outputs of different kinds lie in several blocks, and one more must copy them.
  void gather_outputs(std::size_t first_output) {
    const auto columns = std::span(column_).subspan(first_output, file_.outputs);
    const std::size_t low = std::min(std::ranges::min(columns), columns_ - 1);
    block<Real> added(unit::linear{}, {low, columns_ - low}, file_.outputs);
    for (std::size_t o = 0; o < columns.size(); ++o)
      (columns[o] == constant ? added.offset(o) : added.weight(o, columns[o] - low)) = 1;
    net_.add(std::move(added));
  }

  const fann_file& file_;
  std::vector<std::size_t> column_;  // of each neuron
  std::size_t columns_ = 0;
  network<Real> net_;
};

}  // namespace kbcc::detail
