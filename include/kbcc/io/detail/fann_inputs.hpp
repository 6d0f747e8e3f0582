#pragma once

// The first layers of a FANN network, which turn a raw row into the model's network inputs.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <kbcc/data/encode_row.hpp>
#include <kbcc/data/note.hpp>
#include <kbcc/io/detail/fann_formulas.hpp>

namespace kbcc::detail {

/// Whether the network's input is the scaled number and nothing else.
inline bool is_only_scaled(const input_column& column) {
  return column.width() == 1 && column.kind() == column_kind::number && !column.bounds &&
         column.format.missing_numbers.empty();
}

class fann_inputs {
 public:
  fann_inputs(fann_layers& layers, const encoding& columns) : layers_(layers) {
    layers.start_layer();
    fann_sums scaled;
    for (std::size_t c = 0; c < columns.inputs.size(); ++c)
      scaled.push_back(add_scaled(columns.inputs[c], fann_sum::of(c)));
    for (std::size_t c = 0; c < columns.inputs.size(); ++c)
      add_column(columns.inputs[c], fann_sum::of(c), scaled[c]);
    const fann_sums clipped = fann_soft_clip(layers, bounded_);
    for (std::size_t i = 0; i < clipped.size(); ++i) values_[bounded_places_[i]].add(clipped[i]);
    if (!std::ranges::all_of(columns.inputs, is_only_scaled))
      values_ = add_layer(layers, fann_unclipped(fann_activation::linear), values_);
  }

  [[nodiscard]] const fann_sums& values() const { return values_; }

 private:
  /// The neuron rounds nothing but the difference, however far the centre lies from 0.
  fann_sum add_scaled(const input_column& column, const fann_sum& raw) {
    if (column.kind() == column_kind::category)
      fail("FANN has no categories, so it cannot take the ", column_label(column.name));
    if (column.kind() == column_kind::date)
      fail("FANN has no dates, so it cannot take the ", column_label(column.name),
           "; train without it, with ", option_and_flag("ignore"));
    const auto [centre, spread] = column.scale;
    const double rounded = exportable<float>(centre), step = power_of_two_near(spread);
    const fann_sum steps =
        layers_.add(fann_unclipped(fann_activation::linear), (raw - rounded) * (1 / step));
    return steps * (step / spread) + (rounded - centre) / spread;
  }

  /// A Gaussian so narrow that it is 1 at the number, and 0 at any other.
  fann_sum add_test(const input_column& column, const fann_sum& raw, double number) {
    constexpr double sharpness = 0x1p30;
    const double step = std::min(1.0, power_of_two_near(column.scale.spread));
    return layers_.add({fann_activation::gaussian, 1},
                       (raw - exportable<float>(number)) * (sharpness / step));
  }

  void add_column(const input_column& column, const fann_sum& raw, const fann_sum& scaled) {
    const auto [centre, spread] = column.scale;
    const std::size_t first = values_.size();
    values_.resize(first + column.width());
    if (column.bounds) {
      bounded_.push_back(
          {scaled,
           {(column.bounds->low - centre) / spread, (column.bounds->high - centre) / spread}});
      bounded_places_.push_back(first);
    } else {
      values_[first] = scaled;
    }
    for (const double marker : column.format.missing_numbers) {
      const fann_sum is_blank = add_test(column, raw, marker);
      values_[first].add(is_blank,
                         blank_fill(column) - (soft_clip(column, marker) - centre) / spread);
      if (column.blank_flag) values_[first + 1].add(is_blank);
    }
    if (column.kind() == column_kind::code) add_codes(column, raw, first + column.number_width());
  }

  void add_codes(const input_column& column, const fann_sum& raw, std::size_t first) {
    const std::size_t width = column.vector_width, unseen = column.codes.size() * width;
    const bool has_vectors = !column.vectors.empty();
    for (std::size_t i = 0; has_vectors && i < width; ++i)
      values_[first + i].constant = column.vectors[unseen + i];
    for (std::size_t k = 0; k < column.codes.size(); ++k) {
      if (is_long_code(column.codes[k]))
        fail("FANN's floats cannot hold the code ", column.categories[k], " of ",
             column_label(column.name), "; train with it in ", option_and_flag("numbers"));
      const fann_sum is_code = add_test(column, raw, column.codes[k]);
      if (!has_vectors) values_[first + k] = is_code;
      for (std::size_t i = 0; has_vectors && i < width; ++i)
        values_[first + i].add(is_code, column.vectors[k * width + i] - column.vectors[unseen + i]);
    }
  }

  fann_layers& layers_;
  fann_sums values_;
  std::vector<fann_bounded> bounded_;
  std::vector<std::size_t> bounded_places_;  // among the values
};

}  // namespace kbcc::detail
