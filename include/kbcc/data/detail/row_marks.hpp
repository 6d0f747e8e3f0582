#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include <kbcc/data/detail/bulk.hpp>

namespace kbcc::detail {

/// Whether `few` of the `rows` crowd into one of a column's texts, or into a sixteenth of its
/// numbers, more than chance would let them in any of `trials` columns. That k of n rows fall into
/// a share p of the table has a chance of at most exp(-n KL(k / n, p)).
[[gnu::cold]] inline bool column_marks(const column& cells, const index_list& rows,
                                       const index_list& few, std::size_t trials) {
  constexpr std::size_t bands = 16;
  const std::vector<double> sample = sorted_sample(numbers_in(cells, rows));
  const auto count = [&](const index_list& counted) {
    std::vector<double> shares(bands + cells.words.size() + 1);
    for (const std::size_t row : counted) {
      std::size_t group = bands + cells.code(row);
      if (cells.kind(row) == cell_kind::number)
        for (group = 0; group + 1 < bands; ++group)
          if (cells.numbers[row] <= sample[(group + 1) * sample.size() / bands]) break;
      shares[group] += 1 / static_cast<double>(counted.size());
    }
    return shares;
  };
  const std::vector<double> usual = count(rows), found = count(few);
  const double unlikely = 4 + std::log(static_cast<double>(bands * trials));
  for (std::size_t group = 0; group < usual.size(); ++group) {
    const double p = usual[group], q = found[group];
    if (q <= p + 1e-9) continue;
    const double rest = q > 1 - 1e-9 ? 0 : (1 - q) * std::log((1 - q) / (1 - p));
    if (static_cast<double>(few.size()) * (q * std::log(q / p) + rest) > unlikely) return true;
  }
  return false;
}

}  // namespace kbcc::detail
