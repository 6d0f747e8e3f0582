#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/detail/lapack.hpp>

namespace kbcc::detail {

/// Solves with a symmetric positive definite matrix, through LAPACK.
class cholesky {
 public:
  cholesky() = default;
  /// Reads entry (i, j) at matrix[j size + i], for i >= j only.
  cholesky(std::vector<double> matrix, std::size_t size)
      : factor_(std::move(matrix)), size_(static_cast<xt::blas_index_t>(size)) {
    definite_ = cxxlapack::potrf<xt::blas_index_t>('L', size_, factor_.data(), size_) == 0;
  }

  [[nodiscard]] bool definite() const { return definite_; }

  /// Overwrites any number of right-hand sides, which lie end to end, with their solutions.
  void solve(std::span<double> sides) const {
    const auto count = static_cast<xt::blas_index_t>(sides.size()) / size_;
    cxxlapack::potrs<xt::blas_index_t>('L', size_, count, factor_.data(), size_, sides.data(),
                                       size_);
  }

 private:
  std::vector<double> factor_;
  xt::blas_index_t size_ = 0;
  bool definite_ = false;
};

}  // namespace kbcc::detail
