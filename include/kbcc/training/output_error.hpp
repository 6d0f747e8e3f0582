#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/loss/loss_function.hpp>
#include <kbcc/training/goal.hpp>
#include <kbcc/training/result.hpp>

namespace kbcc::detail {

/// Sigmoid and softmax outputs can never reach a target outside their range.
template <real Real>
void check_target_row(const function<Real>& output, std::span<const Real> targets,
                      std::size_t row) {
  if (!output.gives_probabilities()) return;
  const logistic_form range = output.range();
  double sum = 0;
  for (std::size_t o = 0; o < targets.size(); ++o) {
    if (targets[o] < range.low || targets[o] > range.high)
      fail("targets: row ", row + 1, ", column ", o + 1, " is ", targets[o], ", outside the range ",
           range.low, " to ", range.high, " of ", output->name(), " outputs");
    sum += targets[o];
  }
  if (output->kind() == function_kind::softmax && std::abs(sum - 1) > 1e-3)
    fail("targets: row ", row + 1, " adds up to ", sum, ", but softmax outputs add up to 1");
}

/// Compares a tile of outputs with its targets: the seeds for the backward pass, and the sums
/// that a `training_error` is made of.
template <real Real>
class output_error {
 public:
  /// The numbers that `add` adds to.
  static constexpr std::size_t sum_count = max_lanes;

  /// Fahlman adds `slope_offset` to a sigmoid output's slope, so that a saturated one still learns.
  output_error(loss_function<Real> loss, function<Real> output, const goal& wanted,
               double slope_offset)
      : loss_(std::move(loss)),
        output_(std::move(output)),
        wanted_(wanted),
        goal_(wanted, output_),
        slope_offset_(output_->form() ? static_cast<Real>(slope_offset) : 0) {
    wanted.validate();
    check_not_negative("slope_offset", slope_offset);
    if (output_->kind() == function_kind::source)
      fail("the outputs must be units or a softmax, not the source '", output_->name(), "'");
    curvature_per_slope_ = loss_.curvature_per_slope(output_);
  }

  /// Checks the targets, and takes their spread for the error index.
  void aim_at(const dataset_view<Real>& data) {
    for (std::size_t r = 0; r < data.rows() && data.whole().classes == 0; ++r)
      check_target_row(output_, data.targets(r), data.place(r));
    goal_ = goal_test(wanted_, output_, data);
  }

  [[nodiscard]] const function<Real>& output() const { return output_; }

  /// `pass` has been run forward. `terms` is scratch of the outputs' shape.
  void add(const activation<Real>& pass, const const_tile<Real>& targets,
           const const_tile<Real>& weights, const tile<Real>& terms, const tile<Real>& net_seeds,
           Real* sums) const {
    loss_.evaluate(output_, pass, targets, terms, net_seeds, slope_offset_);
    // A packed row runs along the lanes, so its one weight is applied afterwards.
    const bool packed = targets.is_packed_row();
    const auto rule = [packed, tolerance = static_cast<Real>(goal_.tolerance())]<vector_lanes T>(
                          const T& term, const T& y, const T& t, const T& given)
                          __attribute__((always_inline)) {
                            const T weight = packed ? T(1) : given;
                            const T gap = unless_blank(t, y - t);
                            const T miss = select(abs(gap) < tolerance, T(0), sign(weight));
                            return std::array<T, 3>{weight * term, weight * gap * gap, miss};
                          };
    const const_tile<Real> spread = packed ? targets : repeated(weights, targets.columns);
    const auto tally =
        totals<3>(pass.set, rule, terms.read_only(), pass.values.read_only(), targets, spread);
    const Real weight = packed ? *weights.data : 1;
    sums[0] += weight * tally[0];
    sums[1] += weight * tally[1];
    sums[2] += weight > 0 ? tally[2] : 0;
    if (!packed)
      multiply(pass.set, net_seeds, spread);
    else if (weight != 1)
      scale(pass.set, net_seeds, weight);
  }

  /// Writes the loss's second derivative by each net input, as Gauss and Newton estimate it: the
  /// unit's slope squared, unless the loss knows better. `ones` is scratch of the same shape.
  void curvature(const activation<Real>& pass, const_tile<Real> weights, tile<Real> ones,
                 tile<Real> out) const {
    std::fill_n(ones.data, ones.columns * ones.stride, Real{1});
    if (output_->kind() == function_kind::softmax) {
      const auto rule = [](auto& slope, const auto& y)
                            __attribute__((always_inline)) { slope = y * (1 - y); };
      elementwise(pass.set, rule, out, pass.values.read_only());
    } else {
      output_->backward(pass, ones, out);
    }
    if (curvature_per_slope_)
      scale(pass.set, out, static_cast<Real>(*curvature_per_slope_));
    else
      multiply(pass.set, out, out);
    multiply(pass.set, out, repeated(weights, out.columns));
  }

  /// Adds the sums of one batch to the error of an epoch of `rows` rows.
  void tally(const Real* sums, std::size_t rows, training_error& error) const {
    error.loss += sums[0] / static_cast<double>(rows);
    error.squared_error += sums[1];
    error.misses += is_finite(sums[2]) ? static_cast<std::size_t>(sums[2]) : 0;
    error.solved = goal_.met(error.misses, error.squared_error);
  }

  void exchange(archive& io) { io(goal_); }

 private:
  loss_function<Real> loss_;
  function<Real> output_;
  goal wanted_;
  goal_test goal_;
  Real slope_offset_;
  std::optional<double> curvature_per_slope_;
};

}  // namespace kbcc::detail
