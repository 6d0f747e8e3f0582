#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <kbcc/cascade/candidate.hpp>
#include <kbcc/data/detail/lookup.hpp>
#include <kbcc/network/decoder.hpp>
#include <kbcc/network/network_source.hpp>

namespace kbcc::detail {

/// The weights that feed a source the user's own values, from a network that has scaled them its
/// own way. Columns and categories are matched by name, or by position where either side has no
/// names. What the table lacks is held at the source's own value for a missing cell.
template <real Real>
struct input_map {
  xt::xtensor<Real, 2> weights;  // as `candidate::input_map`

  std::vector<std::string> missing{};

  input_map(const encoding& wanted, const encoding& given)
      : weights(xt::xtensor<Real, 2>::from_shape(
            {wanted.network_inputs(), given.network_inputs() + 1})) {
    weights.fill(0);
    std::vector<std::string> names;
    std::vector<std::size_t> starts;
    for (const input_column& column : given.inputs) {
      starts.push_back(names.empty() ? 0 : starts.back() + given.inputs[names.size() - 1].width());
      names.push_back(column.name);
    }
    const lookup by_name(names, fold_name);
    const auto shared = [&](const input_column& column) {
      return by_name(column.name) != not_found;
    };
    // A source may also name the columns of a table with no header, by their numbers.

    const bool named =
        wanted.has_header && (given.has_header || std::ranges::all_of(wanted.inputs, shared));
    std::size_t row = 0;
    for (std::size_t c = 0; c < wanted.inputs.size(); row += wanted.inputs[c++].width()) {
      const input_column& column = wanted.inputs[c];
      const std::size_t found = named ? by_name(column.name) : c;
      if (found < names.size() &&
          column.categories.empty() == given.inputs[found].categories.empty()) {
        connect(column, row, given.inputs[found], starts[found]);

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
