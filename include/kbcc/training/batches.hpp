#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/detail/archive.hpp>
#include <kbcc/math/tile.hpp>
#include <kbcc/random.hpp>

namespace kbcc {

/// As a batch size: one step for all the rows.
inline constexpr std::size_t all_rows = static_cast<std::size_t>(-1);

namespace detail {

/// The rows of one tile: strips of `height` neighbours or, without `starts`, the table's own tile.
struct strips {
  std::size_t index = 0;  // of the tile within its batch
  const std::size_t* starts = nullptr;
  std::size_t height = tile_rows;

  /// The table's row for one of the tile's.
  std::size_t operator[](std::size_t row) const {
    if (!starts) return index * tile_rows + row;
    return height == 1 ? starts[row] : starts[row / height] + row % height;
  }
};

/// Cuts an epoch into batches, and a batch into tiles. Gathering single rows can cost more than a
/// small network's arithmetic, so batches are drawn in strips of 16 or 4 rows where those fit.
class batches {
 public:
  batches() = default;
  batches(std::size_t rows, std::size_t size)
      : rows_(rows), size_(std::min(size, rows)), height_(strip_height(size_)) {
    if (whole()) return;
    for (std::size_t start = 0; start < rows; start += height_) starts_.push_back(start);
    starts_.push_back(0);  // so that every strip has a next one, to fetch ahead
  }

  [[nodiscard]] bool whole() const { return size_ == rows_; }
  /// Whether a table of so many columns is gathered faster from whole rows than from panels.
  [[nodiscard]] bool prefers_rows(std::size_t columns) const {
    return !whole() && (height_ == 1 || columns > 8 * height_);
  }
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
  [[nodiscard]] strips tile_of(std::size_t batch, std::size_t t) const {
    if (whole()) return {t};
    const std::size_t first = batch * size_ + t * tile_rows;
    return {t, starts_.data() + (height_ == 1 ? first : first / height_), height_};
  }

  /// A short last strip stays last.
  void shuffle(random_generator& random) {
    if (!whole()) random.shuffle(std::span(starts_).first(rows_ / height_));
  }

  void exchange(archive& io) {
    io.expect(concat(size_), "batch size");
    io(starts_);
    for (const std::size_t start : starts_) archive::require(start % height_ == 0 && start < rows_);
  }

 private:
  static std::size_t strip_height(std::size_t size) {
    if (size % max_lanes == 0) return max_lanes;
    return size > max_lanes && size % 4 == 0 ? 4 : 1;
  }

  std::size_t rows_ = 0;
  std::size_t size_ = 1;
  std::size_t height_ = 1;
  std::vector<std::size_t> starts_;
};

}  // namespace detail

}  // namespace kbcc
