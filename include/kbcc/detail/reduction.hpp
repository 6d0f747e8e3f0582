#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/detail/buffer.hpp>
#include <kbcc/detail/callback.hpp>
#include <kbcc/detail/denormals.hpp>
#include <kbcc/executor.hpp>
#include <kbcc/math/elementwise.hpp>

namespace kbcc::detail {

/// Every sum over rows goes through here. Tiles are summed in chunks that depend on the job alone,
/// and the chunks in order, so that the number of threads cannot change a result.
template <real Real>
class reduction {
 public:
  explicit reduction(const execution& where)
      : where_(where.started()), scratch_(where_.executor->workers()) {}

  [[nodiscard]] instruction_set set() const { return where_.set; }

  struct job {
    std::size_t tiles;
    std::size_t rows;             // in the fullest tile
    std::size_t scratch_columns;  // that a tile needs
    std::size_t row_cost;         // roughly, in multiplications
  };

  /// Sets `sums` to what `add(tile, scratch, partial_sums)` adds over all tiles. With one tile,
  /// the scratch is as the last call of the same shape left it.
  void run(const job& work, std::span<Real> sums,
           callback<void(std::size_t, tile<Real>, Real*)> add) {
    constexpr std::size_t most_chunks = 32;
    constexpr std::size_t chunk_cost = 1 << 18;  // worth handing to another thread
    constexpr std::size_t most_partials = 1 << 24;
    const std::size_t size = padded(sums.size());
    const std::size_t chunks =
        std::max<std::size_t>(1, std::min({most_chunks, work.tiles, most_partials / (size + 1),
                                           work.tiles * work.rows * work.row_cost / chunk_cost}));
    const bool alone = chunks == 1 || scratch_.size() == 1;
    partials_.resize(std::max(partials_.size(), size * (alone ? 1 : chunks)));

    const auto partial = [&](std::size_t chunk) {
      return chunk == 0 ? sums.data() : partials_.data() + (alone ? 0 : chunk * size);
    };
    const auto sum_chunk = [&](std::size_t chunk, std::size_t worker) {
      const flush_denormals scope;
      const std::size_t stride = stride_for(work.rows);
      buffer<Real>& scratch = scratch_[worker];
      scratch.resize(std::max(scratch.size(), work.scratch_columns * stride));
      std::fill_n(partial(chunk), sums.size(), Real{0});
      for (std::size_t t = chunk * work.tiles / chunks; t < (chunk + 1) * work.tiles / chunks; ++t)
        add(t, {scratch.data(), stride, work.scratch_columns, work.rows}, partial(chunk));
    };

    if (!alone) where_.executor->run(chunks, std::cref(sum_chunk));
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      if (alone) sum_chunk(chunk, 0);
      if (chunk > 0)
        add_scaled<Real>(set(), as_column(sums.data(), sums.size()),
                         as_column(partial(chunk), sums.size()), 1);
    }
  }

 private:
  execution where_;
  std::vector<buffer<Real>> scratch_;
  buffer<Real> partials_;
};

}  // namespace kbcc::detail
