#pragma once

#include <cstddef>
#include <span>

#include <kbcc/cascade/pool_layout.hpp>
#include <kbcc/cascade/state.hpp>

namespace kbcc::detail {

/// One tile of a batch, after the pool's forward pass.
template <real Real>
struct pool_tile {
  strips rows;
  tile<const Real> columns;  // the frozen ones
  tile<const Real> values;   // of every copy
  tile<Real> spare;          // the objective's own scratch

  /// The same rows of another table. It takes `count` columns of the spare scratch.
  tile<const Real> read(const panels<Real>& table, std::size_t count) {
    return table.read(rows, take(spare, count));
  }
};

/// A score at work during one input phase: what the copies' values are worth, and how to raise it.
/// The pool calls `measure` and then `seeds` on each tile, and `score` once the sums are in.
template <real Real>
class objective {
 public:
  struct needs {
    std::size_t sums = 0;  // starting with the gradient of `parameters()`
    std::size_t scratch_columns = 0;
    /// Whether `seeds` must wait for `score`, at the cost of a second forward pass.
    bool two_passes = false;
    /// Whether the score is a mean over rows, and the seeds are those of the sum.
    bool per_row = false;
    /// Whether the score grows as the square of a copy's covariance with the error.
    bool squared = false;
  };

  virtual ~objective() = default;
  [[nodiscard]] virtual needs needed() const = 0;
  /// Weights of its own, trained along with the copies'.
  virtual std::span<Real> parameters() { return {}; }
  /// Sets and marks those of them that stand for the network's fixed weights.
  virtual void fix(fixed_weights<Real>& /*own*/) {}
  /// What `connect` needs, besides `parameters()`.
  virtual void exchange(archive& /*io*/) {}

  virtual void measure(pool_tile<Real> /*part*/, Real* /*sums*/) const {}
  /// The derivatives of minus the score by the values. They may be written to `room`.
  virtual tile<const Real> seeds(pool_tile<Real> part, tile<Real> room, Real* sums) const = 0;
  /// Adds a batch's share to each copy's score.
  virtual void score(const Real* sums, std::size_t batch_rows, std::span<double> scores) = 0;
  /// What a copy's gradient must still be multiplied by, after `score`.
  [[nodiscard]] virtual double slope_factor(std::size_t /*copy*/) const { return 1; }

  /// Sets the weights from the winner's values, which are the last columns that `output` reads.
  virtual void connect(std::size_t copy, block<Real>& output, random_generator& random) const = 0;
};

}  // namespace kbcc::detail
