#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/data/dataset_view.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/training/batches.hpp>
#include <kbcc/training/category_vectors.hpp>

namespace kbcc {

/// The vectors to start from, and how they learn. A step moves only those of its rows.
template <real Real = float>
struct lookup_options {
  std::vector<category_vectors<Real>> tables{};  // one for each column of `dataset::categories`
  /// About how far a vector moves in one epoch. It falls in a straight line, to 0 at the limit.
  double rate = 0.3;
  /// The pull toward 0 that a category gets in each epoch, beside one typical slope for each of its
  /// rows. So it holds a rare category more than a common one.
  double ridge = 0.5;
};

namespace detail {

/// Lookups at work in a trainer: it writes the vectors of a batch's rows, keeps their slopes, and
/// then steps.
template <real Real>
class lookup_tables {
 public:
  lookup_tables() = default;
  explicit lookup_tables(lookup_options<Real> chosen) : options_(std::move(chosen)) {
    check_not_negative("the rate of lookups", options_.rate);
    check_not_negative("the ridge of lookups", options_.ridge);
    for (const category_vectors<Real>& each : tables()) width_ += each.width();
    mean_squares_.resize(tables().size());
  }

  [[nodiscard]] const std::vector<category_vectors<Real>>& tables() const {
    return options_.tables;
  }

  /// Other vectors for tables of the same shapes.
  void set_tables(const std::vector<category_vectors<Real>>& others) { options_.tables = others; }

  /// The first of a network's inputs whose slopes are needed.
  [[nodiscard]] std::size_t first_input(std::size_t inputs) const {
    for (const category_vectors<Real>& each : tables()) inputs = std::min(inputs, each.first_input);
    return inputs;
  }

  /// `origin(r)` is the row of `data` that the trainer keeps as its row r.
  template <std::invocable<std::size_t> Origin>
  void set_data(const dataset_view<Real>& data, const Origin& origin) {
    if (tables().empty()) return;
    check(data.whole());
    indices_.clear();
    for (std::size_t r = 0; r < data.rows(); ++r)
      for (std::size_t c = 0; c < tables().size(); ++c)
        indices_.push_back(data.whole().categories(data.place(origin(r)), c));
    shares_.clear();
    for (std::size_t c = 0; c < tables().size(); ++c) {
      std::vector<Real>& counts = shares_.emplace_back(tables()[c].categories());
      for (std::size_t r = 0; r < data.rows(); ++r) ++counts[index(r, c)];
      for (Real& count : counts) count = 1 / std::max(count, Real{1});
    }
  }

  void write(const strips& rows, const tile<Real>& inputs) const {
    for (std::size_t c = 0; c < tables().size(); ++c)
      for (std::size_t r = 0; r < inputs.rows; ++r) tables()[c].write(index(rows[r], c), inputs, r);
  }

  void begin_batch(std::size_t rows) {
    if (tables().empty()) return;
    batch_.resize(rows);
    slopes_.resize(rows * width_);
  }

  /// Each tile of a batch has room of its own, so that tiles can run side by side.
  void keep_slopes(const strips& rows, const tile<Real>& input_seeds) {
    for (std::size_t r = 0; r < input_seeds.rows && width_ > 0; ++r) {
      const std::size_t place = rows.index * tile_rows + r;
      Real* slope = &slopes_[place * width_];
      batch_[place] = rows[r];
      for (const category_vectors<Real>& each : tables())
        for (std::size_t k = 0; k < each.width(); ++k)
          *slope++ = input_seeds(r, each.first_input + k);
    }
  }

  /// Slopes are divided by the root mean square of their table's, and each row gets its share of
  /// its category's step for the epoch.
  void step(double progress) {
    constexpr double smoothing = 0.1;
    const double rate = options_.rate * (1 - progress);
    for (std::size_t c = 0, first = 0; c < tables().size(); first += tables()[c++].width()) {
      const std::size_t width = tables()[c].width();
      const double square = mean_square(first, width);
      double& typical = mean_squares_[c];
      typical = std::max(typical + smoothing * (square - typical), square / 2);
      if (!(typical > 0) || !is_finite(typical)) continue;
      const auto per_slope = static_cast<Real>(1 / std::sqrt(typical));
      for (std::size_t r = 0; r < batch_.size(); ++r) {
        const std::size_t category = index(batch_[r], c);
        const Real share = shares_[c][category];
        const Real size = static_cast<Real>(rate) * std::sqrt(share);
        const Real kept = 1 / (1 + size * share * static_cast<Real>(options_.ridge));
        Real* const vector = options_.tables[c].vectors.data() + category * width;
        for (std::size_t k = 0; k < width; ++k)
          vector[k] = kept * (vector[k] - size * per_slope * slopes_[r * width_ + first + k]);
      }
    }
  }

 private:
  [[nodiscard]] std::size_t index(std::size_t row, std::size_t column) const {
    return indices_[row * tables().size() + column];
  }

  [[nodiscard]] double mean_square(std::size_t first, std::size_t width) const {
    double sum = 0;
    for (std::size_t r = 0; r < batch_.size(); ++r)
      for (const Real slope : std::span(slopes_).subspan(r * width_ + first, width))
        sum += slope * slope;
    return sum / static_cast<double>(batch_.size());
  }

  void check(const dataset<Real>& data) const {
    if (data.categories.shape(0) != data.rows() || data.categories.shape(1) != tables().size())
      fail("there are ", tables().size(), " lookups, so categories must be ", data.rows(), " by ",
           tables().size(), ", got ", data.categories.shape(0), " by ", data.categories.shape(1));
    for (std::size_t c = 0; c < tables().size(); ++c) {
      if (tables()[c].first_input + tables()[c].width() > data.inputs.shape(1))
        fail("lookup ", c, " reaches past the ", data.inputs.shape(1), " inputs");
      for (std::size_t r = 0; r < data.rows(); ++r)
        if (data.categories(r, c) >= tables()[c].categories())
          fail("row ", r + 1, " has category ", data.categories(r, c), ", but lookup ", c, " has ",
               tables()[c].categories());
    }
  }

  lookup_options<Real> options_;
  std::size_t width_ = 0;                  // of all tables together
  std::vector<std::uint32_t> indices_;     // row after row
  std::vector<std::vector<Real>> shares_;  // 1 over the rows of each category of each table
  std::vector<double> mean_squares_;
  std::vector<std::size_t> batch_;  // its rows
  std::vector<Real> slopes_;        // row after row
};

}  // namespace detail
}  // namespace kbcc
