#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <kbcc/data/dataset.hpp>

namespace kbcc {

/// The rows of a data set, or some of them, as trainers take them. A data set converts to one,
/// whose rows a trainer copies; see `borrow` for one that it does not.
template <real Real = float>
class dataset_view {
 public:
  dataset_view(const dataset<Real>& data, bool borrowed = false)
      : data_(&data), borrowed_(borrowed) {}

  /// The given rows of this view, in the given order.
  [[nodiscard]] dataset_view select(std::vector<std::size_t> chosen) const {
    if (chosen.empty()) detail::fail("no rows were selected");
    for (std::size_t& row : chosen) {
      if (row >= rows()) detail::fail("no row ", row, " in a data set of ", rows());
      row = place(row);
    }
    dataset_view part(*data_, borrowed_);
    part.places_ = std::move(chosen);
    return part;
  }
  [[nodiscard]] dataset<Real> copy() const {
    return places_.empty() ? *data_ : take_rows(*data_, places_);
  }

  [[nodiscard]] std::size_t rows() const {
    return places_.empty() ? data_->rows() : places_.size();
  }
  [[nodiscard]] std::size_t inputs() const { return data_->inputs.shape(1); }
  [[nodiscard]] std::size_t outputs() const {
    return data_->classes > 0 ? data_->classes : data_->targets.shape(1);
  }

  [[nodiscard]] std::span<const Real> inputs(std::size_t row) const {
    return {data_->inputs.data() + place(row) * inputs(), inputs()};
  }
  /// As they are stored: see `dataset::classes`.
  [[nodiscard]] std::span<const Real> targets(std::size_t row) const {
    const std::size_t width = data_->targets.shape(1);
    return {data_->targets.data() + place(row) * width, width};
  }
  /// What one output should be.
  [[nodiscard]] Real target(std::size_t row, std::size_t output) const {
    if (data_->classes == 0) return targets(row)[output];
    return targets(row)[0] == static_cast<Real>(output) ? 1 : 0;
  }
  [[nodiscard]] Real weight(std::size_t row) const {
    return data_->weights.empty() ? 1 : data_->weights[place(row)];
  }

  /// The whole data set, and where one of the view's rows lies in it.
  [[nodiscard]] const dataset<Real>& whole() const { return *data_; }
  [[nodiscard]] std::size_t place(std::size_t row) const {
    return places_.empty() ? row : places_[row];
  }
  [[nodiscard]] bool borrowed() const { return borrowed_; }

 private:
  const dataset<Real>* data_;
  bool borrowed_;
  std::vector<std::size_t> places_;  // empty for every row
};

/// A trainer reads these inputs where they lie, which saves a copy and costs some speed. The data
/// set must stay as it is for as long as the trainer uses it.
template <real Real>
dataset_view<Real> borrow(const dataset<Real>& data) {
  return {data, true};
}
template <real Real>
void borrow(const dataset<Real>&& temporary) = delete;

namespace detail {

/// A view that takes no part in deduction, so that a data set converts.
template <real Real>
using rows_of = std::type_identity_t<dataset_view<Real>>;

}  // namespace detail

}  // namespace kbcc
