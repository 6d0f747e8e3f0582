#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include <kbcc/data/detail/notes.hpp>
#include <kbcc/fit/detail/equal_rows.hpp>

namespace kbcc::detail {

/// As `problem::groups`: copies stay together, and so do the rows that share a value in the column
/// `named`, if there is one. A row that is blank there is on its own.
template <real Real>
std::vector<std::size_t> groups_of(const problem<Real>& task, const table& rows,
                                   const std::string& named) {
  std::vector<std::size_t> first = copied_rows(task);
  if (named.empty()) return first;
  if (first.empty()) first = first_indices(task.data.rows());
  const auto root = [&first](std::size_t row) {
    while (first[row] != row) row = first[row] = first[first[row]];
    return row;
  };
  const std::size_t column = rows.find(named);
  std::unordered_map<std::string, std::size_t> seen;
  for (std::size_t r = 0; r < first.size(); ++r) {
    if (rows.kind(task.table_rows[r], column) == cell_kind::missing) continue;
    const std::size_t one = root(r);
    const std::size_t other =
        root(seen.try_emplace(rows.text(task.table_rows[r], column), r).first->second);
    first[std::max(one, other)] = std::min(one, other);
  }
  for (std::size_t r = 0; r < first.size(); ++r) first[r] = root(r);
  return first;
}

}  // namespace kbcc::detail
