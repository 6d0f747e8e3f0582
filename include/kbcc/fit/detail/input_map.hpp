#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/cascade/candidate.hpp>
#include <kbcc/data/detail/lookup.hpp>
#include <kbcc/data/detail/notes.hpp>
#include <kbcc/network/decoder.hpp>
#include <kbcc/network/network_source.hpp>

namespace kbcc::detail {

/// The index among the given inputs of each wanted one, or not_found. They are matched by name, or
/// by position where either side has no names.
inline index_list shared_inputs(const encoding& wanted, const encoding& given) {
  std::vector<std::string> names;
  names.reserve(given.inputs.size());
  for (const input_column& column : given.inputs) names.push_back(column.name);
  const lookup by_name(names, fold_name);
  const auto is_there = [&](const input_column& each) { return by_name(each.name) != not_found; };
  // A source may also name the columns of a table with no header, by their numbers.
  const bool named =
      wanted.has_header && (given.has_header || std::ranges::all_of(wanted.inputs, is_there));
  index_list shared;
  for (const input_column& column : wanted.inputs) {
    const std::size_t c = named ? by_name(column.name) : shared.size();
    const bool fits =
        c < names.size() && column.categories.empty() == given.inputs[c].categories.empty();
    shared.push_back(fits ? c : not_found);
  }
  return shared;
}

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
      if (shared[c] != not_found) {
        connect(column, row, given.inputs[shared[c]], starts[shared[c]]);
      } else {
        for (std::size_t k = 0; k < column.width() && k < column.fill.size(); ++k)
          offset(row + k) = static_cast<Real>(column.fill[k]);
        missing.push_back(column.name);
      }
    }
  }

 private:
  Real& offset(std::size_t row) { return weights(row, weights.shape(1) - 1); }

  void connect(const input_column& to, std::size_t row, const input_column& from,
               std::size_t first) {
    if (to.categories.empty()) {
      weights(row, first) = static_cast<Real>(from.scale.spread / to.scale.spread);
      offset(row) = static_cast<Real>((from.scale.centre - to.scale.centre) / to.scale.spread);
      return;
    }
    const lookup by_label(from.categories, fold_label);
    for (std::size_t k = 0; k < to.width(); ++k) {
      if (const std::size_t same = by_label(to.categories[k]); same < from.width())
        weights(row + k, first + same) = 1;
      else
        missing.push_back(concat(to.name, " = ", to.categories[k]));
    }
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
