#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/detail/buffer.hpp>
#include <kbcc/instruction_set.hpp>

namespace kbcc {

/// The memory for predicting one row at a time; one for each thread. It grows on first use with a
/// network larger than any before, and never allocates otherwise.
template <real Real = float>
class workspace {
 public:
  explicit workspace(instruction_set set = best_instruction_set()) : set_(detail::supported(set)) {}

  [[nodiscard]] instruction_set set() const { return set_; }
  tile<Real> row(std::size_t columns) {
    if (values_.size() < columns) values_.resize(columns);
    return {values_.data(), 1, columns, 1};
  }
  std::span<double> answers(std::size_t count) {
    if (answers_.size() < count) answers_.resize(count);
    return {answers_.data(), count};
  }

 private:
  instruction_set set_;
  detail::buffer<Real> values_;
  std::vector<double> answers_;
};

}  // namespace kbcc
