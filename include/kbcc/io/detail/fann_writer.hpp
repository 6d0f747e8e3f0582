#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/io/detail/fann_inputs.hpp>
#include <kbcc/io/detail/symbol.hpp>

namespace kbcc::detail {

inline bool has_scaling(const encoding& columns) {
  const auto scaled = [](const auto& column) { return column.scale != scaling{}; };
  return std::ranges::any_of(columns.inputs, scaled) ||
         (columns.classes.empty() && std::ranges::any_of(columns.targets, scaled));
}

/// Whether the columns are such as a FANN network brings: they come from no table, and are at most
/// scaled. That scaling goes back into FANN's own parameters, where the user's program expects it.
inline bool has_fann_columns(const encoding& columns) {
  return columns.columns.empty() && std::ranges::all_of(columns.inputs, is_only_scaled) &&
         !has_floor(columns);
}

/// Writes each block, those inside sources too, as a layer of FANN's neurons.
template <real Real>
class fann_writer {
 public:
  explicit fann_writer(const model<Real>& exported)
      : model_(exported),
        columns_(exported.encoding()),
        fann_scales_(has_fann_columns(columns_)),
        layers_(columns_.inputs.size()) {
    const fann_sums outputs = add(exported.network(), add_inputs(), source_tap::outputs);
    if (!columns_.classes.empty())
      layers_.end_with(class_outputs(outputs), linear());
    else if (fann_scales_)
      layers_.end_with(outputs, linear());
    else
      end_with_targets(outputs);
  }

  [[nodiscard]] std::string write() const {
    if (!has_scaling(columns_)) return layers_.text<Real>("scale_included=0\n");
    std::vector<scaling> inputs(columns_.inputs.size()), outputs(layers_.outputs());
    for (std::size_t c = 0; fann_scales_ && c < inputs.size(); ++c)
      inputs[c] = columns_.inputs[c].scale;
    for (std::size_t o = 0; fann_scales_ && columns_.classes.empty() && o < outputs.size(); ++o)
      outputs[o] = columns_.targets[o].scale;
    return layers_.text<Real>("scale_included=1\n" + scale_lines("in", inputs) +
                              scale_lines("out", outputs));
  }

 private:
  static fann_kind linear(double size = 1) { return fann_unclipped(fann_activation::linear, size); }

  static fann_kind kind_of(const function<Real>& applied) {
    using activation = fann_activation;
    if (is_unit<unit::linear>(applied)) return linear();
    if (is_unit<unit::sigmoid>(applied)) return {activation::sigmoid_symmetric, 0.5, 1, 0.5};
    if (is_unit<unit::asymmetric_sigmoid>(applied)) return {activation::sigmoid, 0.5};
    if (is_unit<unit::tanh>(applied)) return {activation::sigmoid_symmetric, 1};
    if (is_unit<unit::gaussian>(applied)) return {activation::gaussian, 0.5, std::numbers::sqrt2};
    if (is_unit<unit::sine>(applied)) return fann_unclipped(activation::sin_symmetric);
    if (is_unit<unit::relu>(applied)) return fann_relu();
    if (!is_unit<unit::fann>(applied))
      fail(in_quotes(applied->name()),
           " is a program's own unit or source, and FANN has no activation function like it");
    const unit::fann own(applied->parameters());
    return {static_cast<activation>(own.activation()), 150 / own.limit(), own.limit() / 150};
  }

  fann_sums add_inputs() {
    if (!fann_scales_ &&
        (has_scaling(columns_) || !std::ranges::all_of(columns_.inputs, is_only_scaled)))
      return fann_inputs(layers_, columns_).values();
    fann_sums inputs;
    for (std::size_t c = 0; c < columns_.inputs.size(); ++c) inputs.push_back(fann_sum::of(c));
    return inputs;
  }

  fann_sums add(const network<Real>& net, fann_sums columns, source_tap tap) {
    fann_sums values;
    for (const block<Real>& each : net.blocks()) {
      fann_sums nets(each.width());
      for (std::size_t k = 0; k < each.width(); ++k) {
        nets[k].constant = each.offset(k);
        for (std::size_t i = each.inputs_of(k).first; i < each.inputs_of(k).end(); ++i)
          nets[k].add(columns[each.reads().first + i], each.weight(k, i));
      }
      const bool applies = &each != &net.output_block() || tap == source_tap::outputs;
      values = applies ? apply(each.function(), nets) : add_layer(layers_, linear(), nets);
      columns.insert(columns.end(), values.begin(), values.end());
    }
    return values;
  }

  fann_sums apply(const function<Real>& applied, const fann_sums& nets) {
    if (const network_source<Real>* nested = as_network(applied))
      return add(*nested->network(), add_layer(layers_, linear(), nets), nested->tap());
    if (applied->kind() == function_kind::softmax) return fann_softmax(layers_, nets);
    if (is_unit<unit::smooth_relu>(applied)) return fann_smooth_relu(layers_, nets);
    return add_layer(layers_, kind_of(applied), nets);
  }

  void end_with_targets(fann_sums outputs) {
    double largest = 1;
    if (has_floor(columns_)) layers_.start_layer();
    for (std::size_t o = 0; o < outputs.size(); ++o) {
      const auto [centre, spread] = columns_.targets[o].scale;
      const double size = std::abs(centre) + std::abs(spread);
      outputs[o] = outputs[o] * spread + centre;
      if (columns_.targets[o].never_negative) outputs[o] = layers_.add(fann_relu(size), outputs[o]);
      largest = std::max(largest, size);
    }
    layers_.end_with(outputs, linear(largest));
  }

  /// As many outputs as the training file had, each running between the two values that it had.
  [[nodiscard]] fann_sums class_outputs(fann_sums outputs) const {
    const std::size_t count = columns_.classes.size();
    const logistic_form range = model_.network().output_block().function().range();
    interval ends = columns_.one_of_n.value_or(interval{range.low, range.high});
    if (count == 2 && columns_.one_of_n) {
      outputs.insert(outputs.begin(), outputs[0] * -1 + (range.low + range.high));
    } else if (count == 2) {
      const std::vector<double> labels = decoder(columns_, model_.network()).class_values();
      const bool like_outputs = std::abs(labels[0]) <= 1 && std::abs(labels[1]) <= 1;
      ends = like_outputs ? interval{labels[0], labels[1]} : interval{0, 1};
    }
    for (fann_sum& output : outputs)
      output =
          (output - range.low) * ((ends.high - ends.low) / (range.high - range.low)) + ends.low;
    return outputs;
  }

  /// FANN scales x to ((x - mean) / deviation + 1) factor + new_min, all in floats. With a tiny
  /// factor, that 1 rounds away none of a small x.
  static std::string scale_lines(std::string_view side, const std::vector<scaling>& scales) {
    constexpr double tiny = 0x1p-40;
    std::string mean, deviation, least, factors;
    for (const scaling& scale : scales) {
      const double factor = scale == scaling{} ? tiny : 1;
      // The new minimum makes up for the rounding of the mean.
      const auto rounded = exportable<float>(scale.centre);
      mean += concat(rounded, ' ');
      deviation += concat(exportable<float>(scale.spread * factor), ' ');
      least += concat(exportable<float>((rounded - scale.centre) / scale.spread - factor), ' ');
      factors += concat(exportable<float>(factor), ' ');
    }
    return concat("scale_mean_", side, '=', mean, "\nscale_deviation_", side, '=', deviation,
                  "\nscale_new_min_", side, '=', least, "\nscale_factor_", side, '=', factors,
                  '\n');
  }

  const model<Real>& model_;
  const encoding& columns_;
  bool fann_scales_;  // otherwise the network's own neurons scale
  fann_layers layers_;
};

}  // namespace kbcc::detail
