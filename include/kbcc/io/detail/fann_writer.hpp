#pragma once

#include <algorithm>
#include <cstddef>
#include <numbers>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/io/detail/exported_columns.hpp>
#include <kbcc/io/detail/symbol.hpp>

namespace kbcc::detail {

/// Writes each block, those inside sources too, as a layer of FANN's neurons.
template <real Real>
class fann_writer {
 public:
  explicit fann_writer(const model<Real>& exported) : how_(exported.encoding()) {
    for (const input_column& column : how_.inputs) {
      if (!column.categories.empty())
        fail("FANN has no categories, so it cannot take the column ", in_quotes(column.name));
      if (column.bounds)
        fail("FANN cannot draw in wild values, so it cannot take the column ",
             in_quotes(column.name), "; leave those cells blank and train again");
    }
    std::vector<value> inputs;
    for (; neurons_ < how_.inputs.size(); ++neurons_) inputs.push_back({neurons_, 1});
    const std::vector<value> outputs = add(exported.network(), inputs, source_tap::outputs);
    if (outputs[0].scale == 1) return;
    layers_.push_back({linear, nullptr, outputs, neurons_, outputs.size()});
  }

  [[nodiscard]] std::string write() const {
    const std::size_t inputs = how_.inputs.size();
    // Whether each layer reads just the one before it, or else all before it.
    bool layered = true, full = true;
    for (std::size_t l = 0; l < layers_.size(); ++l) {
      const layer& each = layers_[l];
      const std::size_t before = l == 0 ? 0 : layers_[l - 1].first;
      const bool whole = each.weights || each.width == 1;
      layered =
          layered && each.reads[0].neuron == before && each.reads.size() == each.first - before;
      layered = layered && (whole || each.width <= 1000);  // or copying takes millions of zeros
      full = full && whole && each.reads.size() == each.first;
    }
    const std::string idle = "(0, 0, 0) ";
    std::string sizes = concat(inputs + 1, ' '), neurons, links;
    for (std::size_t i = 0; i <= inputs; ++i) neurons += idle;
    for (std::size_t l = 0; l < layers_.size(); ++l) {
      const layer& each = layers_[l];
      sizes += concat(each.width + (layered ? 1 : 0), ' ');
      for (std::size_t k = 0; k < each.width; ++k) {
        neurons += concat('(', write_links(links, l, k, layered), ", ", each.kind.activation, ", ",
                          each.kind.steepness, ") ");
      }
      if (layered) neurons += idle;
    }
    return concat("FANN_FLO_2.1\nnum_layers=", layers_.size() + 1,
                  "\nlearning_rate=0.7\nconnection_rate=", layered || full ? "1" : "0.5",
                  "\nnetwork_type=", layered ? 0 : 1, training_defaults, "layer_sizes=", sizes,
                  '\n', scales(),
                  "neurons (num_inputs, activation_function, activation_steepness)=", neurons,
                  "\nconnections (connected_to_neuron, weight)=", links, '\n');
  }

 private:
  /// A unit's value is `scale` times that of a neuron whose weights are `gain` times the unit's.
  struct neuron_kind {
    std::size_t activation;
    double steepness, gain, scale;
  };
  /// FANN clips at 150 / steepness. A small power of 2 moves that out of the way, and rounds
  /// nothing.
  static constexpr double wide = 65536;
  static constexpr neuron_kind linear{0, 1 / wide, wide, 1};

  /// One of our columns. Neurons are numbered here without FANN's bias neurons.
  struct value {
    std::size_t neuron;
    double scale;
  };
  struct layer {
    neuron_kind kind;
    const block<Real>* weights;  // null if each neuron copies one value
    std::vector<value> reads;
    std::size_t first, width;
  };

  static neuron_kind kind_of(const function<Real>& applied) {
    if (is_unit<unit::linear>(applied)) return linear;
    if (is_unit<unit::sigmoid>(applied)) return {5, 0.5, 1, 0.5};
    if (is_unit<unit::asymmetric_sigmoid>(applied)) return {3, 0.5, 1, 1};
    if (is_unit<unit::tanh>(applied)) return {5, 1, 1, 1};
    if (is_unit<unit::gaussian>(applied)) return {7, 0.5, std::numbers::sqrt2, 1};
    if (is_unit<unit::sine>(applied)) return {14, 1 / wide, wide, 1};
    if (is_unit<unit::relu>(applied)) return {12, 1 / (wide * 128), 1, wide * 128};  // a long ramp
    if (!is_unit<unit::fann>(applied))
      fail("FANN has no activation function like ", in_quotes(applied->name()),
           "; it can express sigmoid, asymmetric_sigmoid, tanh, gaussian, sine, relu and linear");
    const unit::fann own(applied->parameters());
    return {own.activation(), 150 / own.limit(), own.limit() / 150, 1};
  }

  std::vector<value> add(const network<Real>& net, std::vector<value> columns, source_tap tap) {
    std::vector<value> values;
    for (const block<Real>& each : net.blocks()) {
      const bool applies = &each != &net.output_block() || tap == source_tap::outputs;
      const network_source<Real>* nested = applies ? as_network(each.function()) : nullptr;
      const neuron_kind kind = applies && !nested ? kind_of(each.function()) : linear;
      const auto reads = std::span(columns).subspan(each.reads().first, each.reads().count);
      layers_.push_back({kind, &each, {reads.begin(), reads.end()}, neurons_, each.width()});
      values.clear();
      for (std::size_t k = 0; k < each.width(); ++k) values.push_back({neurons_++, kind.scale});
      if (nested) values = add(*nested->network(), values, nested->tap());
      columns.insert(columns.end(), values.begin(), values.end());
    }
    return values;
  }

  /// Returns their number. The bias follows the layer before, or else the inputs.
  std::size_t write_links(std::string& text, std::size_t l, std::size_t k, bool layered) const {
    const layer& each = layers_[l];
    const std::size_t inputs = how_.inputs.size();
    std::vector<std::pair<std::size_t, double>> links;
    for (std::size_t i = 0; i < each.reads.size(); ++i) {
      if (!each.weights && !layered && i != k) continue;
      const auto [neuron, scale] = each.reads[i];
      const double weight = each.weights ? each.weights->weight(k, i) : i == k ? 1 : 0;
      links.emplace_back(neuron + (layered ? l : neuron < inputs ? 0 : 1), scale * weight);
    }
    const std::pair<std::size_t, double> bias(layered ? each.first + l : inputs,
                                              each.weights ? each.weights->offset(k) : 0);
    links.insert(std::ranges::lower_bound(links, bias), bias);
    for (const auto& [from, weight] : links)
      text += concat('(', from, ", ", exportable<Real>(each.kind.gain * weight), ") ");
    return links.size();
  }

  [[nodiscard]] std::string scales() const {
    bool needed = false;
    const auto side = [&](std::string_view name, const auto& columns, std::size_t count) {
      std::string mean, deviation, least, factor;
      for (std::size_t c = 0; c < count; ++c) {
        const scaling scale = name == "in" || how_.classes.empty() ? columns[c].scale : scaling{};
        needed = needed || scale != scaling{};
        // FANN holds the mean as a float; the new minimum makes up for its rounding.
        const auto rounded = exportable<float>(scale.centre);
        mean += concat(rounded, ' ');
        deviation += concat(exportable<float>(scale.spread), ' ');
        least += concat(exportable<float>((rounded - scale.centre) / scale.spread - 1), ' ');
        factor += "1 ";
      }
      return concat("scale_mean_", name, '=', mean, "\nscale_deviation_", name, '=', deviation,
                    "\nscale_new_min_", name, '=', least, "\nscale_factor_", name, '=', factor,
                    '\n');
    };
    const std::string lines = side("in", how_.inputs, how_.inputs.size()) +
                              side("out", how_.targets, how_.network_outputs());
    return needed ? "scale_included=1\n" + lines : "scale_included=0\n";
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

  const encoding& how_;
  std::vector<layer> layers_;
  std::size_t neurons_ = 0;
};

}  // namespace kbcc::detail
