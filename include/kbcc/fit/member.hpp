#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <kbcc/network/model.hpp>
#include <kbcc/training/category_vectors.hpp>
#include <kbcc/training/result.hpp>

namespace kbcc {

/// What has been learned from one fold's rows, or from all.
template <real Real = float>
struct member {
  kbcc::network<Real> network;
  std::vector<category_vectors<Real>>
      lookups{};                    // the vectors of each column that has many categories
  std::vector<recruit> recruits{};  // those that this run has given the network
};

/// A member as a model. The columns of `how` that have vectors get those of the lookups, if any.
template <real Real>
model<Real> model_of(member<Real> learned, encoding how) {
  auto next = learned.lookups.begin();
  std::size_t end = 0;
  for (input_column& column : how.inputs) {
    const std::size_t first = end + column.number_width();
    if (next != learned.lookups.end() && column.category_width() > 0 &&
        next->first_input == first) {
      column.vector_width = next->width();
      column.vectors.resize(next->vectors.size());
      detail::convert(next->vectors.data(), next->vectors.size(), column.vectors.data());
      ++next;
    }
    end += column.width();
  }
  return {std::move(learned.network), std::move(how)};
}

}  // namespace kbcc
