#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/training/row_cache.hpp>

namespace kbcc {

/// As a batch size: one step for all the rows.
inline constexpr std::size_t all_rows = static_cast<std::size_t>(-1);

namespace detail {

/// Cuts an epoch into batches, and a batch into tiles. Gathering single rows costs more than a
/// small network's arithmetic, so batches are drawn in strips of 16 or 4 rows where those fit.
template <real Real>
class batches {
 public:
  batches() = default;
  batches(std::size_t rows, std::size_t size)
      : rows_(rows), size_(std::min(size, rows)), run_(run_for(size_)) {
    if (!whole())
      for (std::size_t start = 0; start < rows; start += run_) starts_.push_back(start);
  }

  [[nodiscard]] bool whole() const { return size_ == rows_; }
  [[nodiscard]] std::size_t count() const { return divide_up(rows_, size_); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t rows_in(std::size_t batch) const {
    return std::min(size_, rows_ - batch * size_);
  }
  [[nodiscard]] std::size_t tiles_in(std::size_t batch) const {
    return divide_up(rows_in(batch), tile_rows);
  }
  [[nodiscard]] std::size_t tile_height() const { return std::min(size_, tile_rows); }
  [[nodiscard]] std::size_t rows_in(std::size_t batch, std::size_t t) const {
    return std::min(tile_rows, rows_in(batch) - t * tile_rows);
  }

  /// A short last strip stays last.
  void shuffle(random_generator& random) {
    if (!whole()) random.shuffle(std::span(starts_).first(rows_ / run_));
  }

  /// The first `spare.columns` columns of a batch's tile: where they lie if the batch is the whole
  /// table, and otherwise gathered into `spare`.
  [[nodiscard]] tile<const Real> read(const panels<Real>& table, std::size_t batch, std::size_t t,
                                      tile<Real> spare) const {
    if (whole() && !spare.is_packed_row()) return table[t].slice(0, spare.columns);
    copy_to(table, batch, t, spare);
    return spare;
  }

  void copy_to(const panels<Real>& table, std::size_t batch, std::size_t t,
               const tile<Real>& to) const {
    if (whole()) {
      const std::size_t first = 0;
      if (to.is_packed_row()) return table.template gather<1>(&first, to);
      return copy(table[t], to);
    }
    const std::size_t* starts = starts_.data() + (batch * size_ + t * tile_rows) / run_;
    if (run_ == 1) return table.template gather<1>(starts, to);
    if (run_ == 4) return table.template gather<4>(starts, to);
    table.template gather<max_lanes>(starts, to);
  }

  void exchange(archive& io) {
    io.expect(concat(size_), "batch size");
    io(starts_);
    for (const std::size_t start : starts_) archive::require(start % run_ == 0 && start < rows_);
  }

 private:
  static std::size_t run_for(std::size_t size) {
    if (size % max_lanes == 0) return max_lanes;
    return size > max_lanes && size % 4 == 0 ? 4 : 1;
  }

  std::size_t rows_ = 0;
  std::size_t size_ = 1;
  std::size_t run_ = 1;
  std::vector<std::size_t> starts_;
};

}  // namespace detail
}  // namespace kbcc
