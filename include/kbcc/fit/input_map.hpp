#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/cascade/candidate.hpp>
#include <kbcc/fit/detail/source_columns.hpp>
#include <kbcc/network/decoder.hpp>
#include <kbcc/network/network_source.hpp>

namespace kbcc::detail {

/// The weights that feed a source the user's own values, from a network that has scaled them its
/// own way. What the table lacks is held at the source's own value for a missing cell.
template <real Real>
struct input_map {
  xt::xtensor<Real, 2> weights;  // as `candidate::input_map`

  std::vector<std::string> missing{};

  input_map(const encoding& wanted, const encoding& given)
      : weights(xt::xtensor<Real, 2>::from_shape(
            {wanted.network_inputs(), given.network_inputs() + 1})) {
    weights.fill(0);
    index_list starts{0};
    for (const input_column& column : given.inputs)
      starts.push_back(starts.back() + column.width());
    const index_list shared = shared_inputs(wanted, given);
    std::size_t row = 0;
    for (std::size_t c = 0; c < wanted.inputs.size(); row += wanted.inputs[c++].width()) {
      const input_column& column = wanted.inputs[c];
      if (shared[c] == not_found) {
        const std::vector<double> blank = blank_inputs(column);
        for (std::size_t k = 0; k < blank.size(); ++k)
          offset(row + k) = static_cast<Real>(blank[k]);
        missing.push_back(column.name);
        continue;
      }
      const input_column& from = given.inputs[shared[c]];
      const std::size_t first = starts[shared[c]];
      if (column.number_width() > 0) connect_number(column, row, from, first);
      if (!column.categories.empty())
        connect_categories(column, row + column.number_width(), from, first + from.number_width());
    }
  }

 private:
  Real& offset(std::size_t row) { return weights(row, weights.shape(1) - 1); }

  static std::vector<double> blank_inputs(const input_column& column) {
    std::vector<double> blank(column.width());
    input_writer<double>{column, blank.data()}.blank();
    return blank;
  }

  void connect_number(const input_column& to, std::size_t row, const input_column& from,
                      std::size_t first) {
    const double factor = from.scale.spread / to.scale.spread;
    const double shift = (from.scale.centre - to.scale.centre) / to.scale.spread;
    weights(row, first) = static_cast<Real>(factor);
    offset(row) = static_cast<Real>(shift);
    for (std::size_t k = 0; k < to.periods.size(); ++k) {
      const auto same = static_cast<std::size_t>(std::ranges::find(from.periods, to.periods[k]) -
                                                 from.periods.begin());
      for (std::size_t wave = 1; wave <= 2 && same < from.periods.size(); ++wave)
        weights(row + 2 * k + wave, first + 2 * same + wave) = 1;
    }
    if (!from.blank_flag) return;
    const std::size_t flag = first + from.number_width() - 1;
    if (to.blank_flag) weights(row + to.number_width() - 1, flag) = 1;
    // A formula or a rule has no value of its own for a blank, and takes the table's.
    if (to.range)
      weights(row, flag) =
          static_cast<Real>(blank_inputs(to)[0] - shift - factor * blank_inputs(from)[0]);
  }

  void connect_categories(const input_column& to, std::size_t row, const input_column& from,
                          std::size_t first) {
    const lookup by_label(from.categories, fold_label);
    for (const std::string& label : to.categories)
      if (!label.empty() && by_label(label) == not_found)
        missing.push_back(concat(to.name, " = ", label));
    const std::vector<float> seen = vectors_seen_by(to, from);
    const std::size_t width = to.category_width(), count = from.categories.size();
    // Unless an unseen category is spread over the others, it is all 0s, and only the offset acts.
    const bool has_shares = from.kind() == column_kind::category && !from.fill.empty();
    if (from.vectors.empty()) {
      for (std::size_t j = 0; j < width; ++j) {
        const float unseen = has_shares ? 0 : seen[count * width + j];
        offset(row + j) = unseen;
        for (std::size_t k = 0; k < count; ++k)
          weights(row + j, first + k) = seen[k * width + j] - unseen;
      }
    } else if (const std::size_t start = place_of(seen, width, from); start != not_found) {
      for (std::size_t j = 0; j < width; ++j) weights(row + j, first + start + j) = 1;
    } else {
      for (std::size_t j = 0; j < width; ++j) offset(row + j) = seen[count * width + j];
      missing.push_back(to.name);
    }
  }

  /// Where the wanted vectors start within each of the column's, or not_found.
  static std::size_t place_of(const std::vector<float>& wanted, std::size_t width,
                              const input_column& from) {
    for (std::size_t start = 0; start + width <= from.vector_width; ++start) {
      bool same = true;
      for (std::size_t k = 0; k <= from.categories.size() && same; ++k)
        same = std::equal(&wanted[k * width], &wanted[k * width] + width,
                          &from.vectors[k * from.vector_width + start]);
      if (same) return start;
    }
    return not_found;
  }
};

/// The names and scaling that a source expects. One without any takes raw values by position.
template <real Real>
encoding encoding_of(const function<Real>& source) {
  const network_source<Real>* nested = as_network(source);
  if (nested && nested->encoding()) return *nested->encoding();
  encoding plain = plain_encoding(source->inputs(), source->outputs());
  const std::vector<std::string> names = source->input_names();
  plain.has_header = !names.empty();
  for (std::size_t i = 0; i < names.size(); ++i) plain.inputs[i].name = names[i];
  return plain;
}

/// A source as an entry in a pool, with one copy directly connected if `direct`.
template <real Real>
candidate<Real> source_candidate(const function<Real>& source, std::size_t copies, bool direct,
                                 const encoding& given) {
  candidate<Real> entry{.function = source, .copies = copies, .direct = direct};
  if (direct) entry.input_map = input_map<Real>(encoding_of(source), given).weights;
  return entry;
}

}  // namespace kbcc::detail
