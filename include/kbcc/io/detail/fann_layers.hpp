#pragma once

// Layers of FANN's neurons, and the text that FANN reads them from.

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/io/detail/fann_sum.hpp>

namespace kbcc::detail {

class fann_layers {
 public:
  explicit fann_layers(std::size_t inputs) : starts_{0}, neurons_(inputs) {}

  [[nodiscard]] std::size_t outputs() const { return neurons_.size() - starts_.back(); }

  /// The neurons that are added next may read all those before them.
  void start_layer() {
    if (starts_.back() < neurons_.size()) starts_.push_back(neurons_.size());
  }

  /// Adds a neuron to the last layer, and returns its value.
  fann_sum add(const fann_kind& kind, const fann_sum& net) {
    neurons_.push_back({kind, net});
    return fann_sum::of(neurons_.size() - 1) * kind.scale;
  }

  /// Makes the last layer give these values. Linear neurons of the given kind copy them, unless
  /// that layer's own neurons can be changed to give them.
  void end_with(const std::vector<fann_sum>& outputs, const fann_kind& linear) {
    std::vector<neuron> changed;
    for (const fann_sum& output : outputs)
      if (const std::optional<neuron> own = changed_to_give(output)) changed.push_back(*own);
    if (changed.size() == outputs.size()) {
      neurons_.resize(starts_.back());
      neurons_.insert(neurons_.end(), changed.begin(), changed.end());
      return;
    }
    start_layer();
    for (const fann_sum& output : outputs) add(linear, output);
  }

  /// `scaling` holds the lines from scale_included on.
  template <real Real>
  [[nodiscard]] std::string text(std::string_view scaling) const {
    const auto [layered, full] = wiring();
    std::string sizes, neurons, links;
    for (std::size_t l = 0; l < starts_.size(); ++l) {
      const bool has_bias = layered || l == 0;
      sizes += concat(end_of(l) - starts_[l] + (has_bias ? 1 : 0), ' ');
      for (std::size_t n = starts_[l]; n < end_of(l); ++n) {
        const fann_kind& kind = neurons_[n].kind;
        const auto own = l == 0 ? link_map{} : links_of(neurons_[n].net, l, layered, full);
        neurons += concat('(', own.size(), ", ", static_cast<int>(kind.activation), ", ",
                          kind.steepness, ") ");
        for (const auto& [from, weight] : own)
          links += concat('(', from, ", ", exportable<Real>(kind.gain * weight), ") ");
      }
      if (has_bias) neurons += "(0, 0, 0) ";
    }
    return concat("FANN_FLO_2.1\nnum_layers=", starts_.size(),
                  "\nlearning_rate=0.7\nconnection_rate=", full ? "1" : "0.5",
                  "\nnetwork_type=", layered ? 0 : 1, training_defaults, "layer_sizes=", sizes,
                  '\n', scaling,
                  "neurons (num_inputs, activation_function, activation_steepness)=", neurons,
                  "\nconnections (connected_to_neuron, weight)=", links, '\n');
  }

 private:
  struct neuron {
    fann_kind kind{};
    fann_sum net{};
  };
  using link_map = std::map<std::size_t, double>;

  [[nodiscard]] std::size_t end_of(std::size_t layer) const {
    return layer + 1 < starts_.size() ? starts_[layer + 1] : neurons_.size();
  }

  /// On equal weights, FANN's two sigmoids differ only in range: 0 to 1, and -1 to 1.
  [[nodiscard]] std::optional<neuron> changed_to_give(const fann_sum& output) const {
    using enum fann_activation;
    if (output.terms.size() != 1 || output.terms[0].neuron < starts_.back()) return std::nullopt;
    neuron changed = neurons_[output.terms[0].neuron];
    const double weight = output.terms[0].weight;
    if (weight == 1 && output.constant == 0) return changed;
    fann_activation& activation = changed.kind.activation;
    if (activation != sigmoid && activation != sigmoid_symmetric) return std::nullopt;
    const double from = output.constant - (activation == sigmoid ? 0 : weight);
    const double to = output.constant + weight, low = std::min(from, to);
    if (std::max(from, to) != 1 || (low != 0 && low != -1)) return std::nullopt;
    activation = low == 0 ? sigmoid : sigmoid_symmetric;
    if (from > to) changed.net = changed.net * -1;
    return changed;
  }

  /// Whether each layer reads only the one before it, and whether each neuron is written with
  /// every link that it could have. FANN runs those faster, which is worth some weights of 0.
  [[nodiscard]] std::pair<bool, bool> wiring() const {
    constexpr std::size_t free_zeros = 1000;
    bool layered = true;
    std::size_t links = 0, all_layered = 0, all_shortcut = 0;
    for (std::size_t l = 1; l < starts_.size(); ++l) {
      for (std::size_t n = starts_[l]; n < end_of(l); ++n) {
        for (const fann_sum::term& term : neurons_[n].net.terms)
          layered = layered && term.neuron >= starts_[l - 1];
        links += neurons_[n].net.terms.size();
        all_layered += starts_[l] - starts_[l - 1];
        all_shortcut += starts_[l];
      }
    }
    return {layered, layered ? all_layered <= 2 * links + free_zeros : all_shortcut <= links};
  }

  /// By FANN's numbers, which count a bias neuron after each layer, or else after the inputs.
  [[nodiscard]] link_map links_of(const fann_sum& net, std::size_t layer, bool layered,
                                  bool full) const {
    const auto number = [&](std::size_t n) {
      return n + (layered ? layer - 1 : n < starts_[1] ? 0 : 1);
    };
    link_map links{{layered ? number(starts_[layer]) : starts_[1], net.constant}};
    for (std::size_t n = layered ? starts_[layer - 1] : 0; full && n < starts_[layer]; ++n)
      links[number(n)] = 0;
    for (const fann_sum::term& term : net.terms) links[number(term.neuron)] += term.weight;
    return links;
  }

  /// FANN needs every key, in this order. These are the values of a new network.
  static constexpr std::string_view training_defaults = R"(
learning_momentum=0
training_algorithm=2
train_error_function=1
train_stop_function=0
cascade_output_change_fraction=0.01
quickprop_decay=-0.0001
quickprop_mu=1.75
rprop_increase_factor=1.2
rprop_decrease_factor=0.5
rprop_delta_min=0
rprop_delta_max=50
rprop_delta_zero=0.1
cascade_output_stagnation_epochs=12
cascade_candidate_change_fraction=0.01
cascade_candidate_stagnation_epochs=12
cascade_max_out_epochs=150
cascade_min_out_epochs=50
cascade_max_cand_epochs=150
cascade_min_cand_epochs=50
cascade_num_candidate_groups=2
bit_fail_limit=0.35
cascade_candidate_limit=1000
cascade_weight_multiplier=0.4
cascade_activation_functions_count=10
cascade_activation_functions=3 5 7 8 10 11 14 15 16 17
cascade_activation_steepnesses_count=4
cascade_activation_steepnesses=0.25 0.5 0.75 1
)";

  std::vector<std::size_t> starts_;  // the first neuron of each layer, the inputs' too
  std::vector<neuron> neurons_;
};

}  // namespace kbcc::detail
