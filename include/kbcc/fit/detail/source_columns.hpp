#pragma once

// A source is fed through plain weights, so each of its inputs must be a weighted sum of the
// host's. This gives the host's columns what that takes.

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/detail/infer_categories.hpp>
#include <kbcc/data/encode_row.hpp>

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
  const auto meaning = [](const input_column& each) {
    return each.kind() == column_kind::code ? column_kind::number : each.kind();
  };
  index_list shared;
  for (const input_column& column : wanted.inputs) {
    const std::size_t c = named ? by_name(column.name) : shared.size();
    shared.push_back(c < names.size() && meaning(column) == meaning(given.inputs[c]) ? c
                                                                                     : not_found);
  }
  return shared;
}

/// A column's inputs for each of the given categories, row after row.
inline std::vector<float> category_inputs(const input_column& column, const index_list& indices) {
  const std::size_t width = column.category_width();
  std::vector<float> all, row(column.width());
  for (const std::size_t index : indices) {
    std::ranges::fill(row, 0.0F);
    input_writer<float>{column, row.data()}.category(std::min(index, column.categories.size()));
    all.insert(all.end(), row.end() - static_cast<std::ptrdiff_t>(width), row.end());
  }
  return all;
}

/// The source's inputs for each of the host's categories, and last for one that the host lacks.
inline std::vector<float> vectors_seen_by(const input_column& source, const input_column& host) {
  const lookup by_label(source.categories, fold_label);
  index_list indices;
  for (const std::string& label : host.categories) indices.push_back(by_label(label));
  indices.push_back(not_found);
  return category_inputs(source, indices);
}

/// Adds the source's categories that the host lacks, keeping codes in order and a blank's last.
inline void add_categories(const input_column& source, input_column& host) {
  const std::size_t before = host.categories.size();
  if (!source.codes.empty()) {
    host.codes.insert(host.codes.end(), source.codes.begin(), source.codes.end());
    std::ranges::sort(host.codes);
    host.codes.erase(std::unique(host.codes.begin(), host.codes.end()), host.codes.end());
    host.categories.resize(host.codes.size());
    std::ranges::transform(host.codes, host.categories.begin(), number_text);
    return;
  }
  const lookup known(host.categories, fold_label);
  const auto end = static_cast<std::ptrdiff_t>(host.blank_index());
  std::vector<std::string> more;
  for (const std::string& label : source.categories)
    if (known(label) == not_found && !label.empty()) more.push_back(label);
  host.categories.insert(host.categories.begin() + end, more.begin(), more.end());
  if (source.knows_blanks() && !host.knows_blanks()) host.categories.emplace_back();
  if (host.fill.size() != before) return;
  host.fill.insert(host.fill.begin() + end, more.size(), 0);
  host.fill.resize(host.categories.size());
}

/// Gives a wide column vectors that start with those of its sources, and go on with its own.
/// Training must not replace them.
inline void carry_vectors(const std::vector<const input_column*>& sources, input_column& host) {
  const std::size_t rows = host.categories.size() + 1;
  std::vector<std::vector<float>> parts;
  parts.reserve(sources.size() + 1);
  for (const input_column* source : sources) parts.push_back(vectors_seen_by(*source, host));
  set_random_vectors(host);
  parts.push_back(std::exchange(host.vectors, {}));
  for (const input_column* source : sources) host.vector_width += source->category_width();
  for (std::size_t k = 0; k < rows; ++k)
    for (const std::vector<float>& part : parts)
      for (std::size_t width = part.size() / rows, j = 0; j < width; ++j)
        host.vectors.push_back(part[k * width + j]);
}

/// So that the host clips no value which the source would take as it is.
inline void widen_bounds(const input_column& source, input_column& host) {
  constexpr double most_spreads = 30;  // for a source with no bounds, such as a formula
  if (!host.bounds || !host.range) return;
  const interval likely = source.bounds.value_or(host.range->widened(1));
  const auto [centre, spread] = host.scale;
  const double reach = most_spreads * spread;
  for (const double end : {likely.low, likely.high})
    host.bounds =
        host.bounds->with(source.bounds ? end : std::clamp(end, centre - reach, centre + reach));
}

/// Extends the columns of a table that has just been inferred, so that they can feed the sources.
inline void serve_sources(const std::vector<encoding>& sources, encoding& host) {
  std::vector<std::vector<const input_column*>> readers(host.inputs.size());  // of the categories
  for (const encoding& source : sources) {
    const index_list shared = shared_inputs(source, host);
    for (std::size_t i = 0; i < shared.size(); ++i) {
      if (shared[i] == not_found) continue;
      const input_column& theirs = source.inputs[i];
      input_column& ours = host.inputs[shared[i]];
      widen_bounds(theirs, ours);
      ours.blank_flag |= theirs.blank_flag;
      add_absent(ours.periods, theirs.periods);
      add_absent(ours.format.missing_numbers, theirs.format.missing_numbers);
      // Among few categories, one that the table lacks is reported instead: it may be misspelt.
      if (!theirs.codes.empty() || theirs.categories.size() > few_categories)
        add_categories(theirs, ours);
      if (!theirs.categories.empty()) readers[shared[i]].push_back(&theirs);
    }
  }
  for (std::size_t c = 0; c < readers.size(); ++c)
    if (!readers[c].empty() && host.inputs[c].categories.size() > few_categories)
      carry_vectors(readers[c], host.inputs[c]);
}

}  // namespace kbcc::detail
