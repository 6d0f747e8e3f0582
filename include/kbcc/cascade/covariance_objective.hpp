#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/cascade/residuals.hpp>
#include <kbcc/cascade/score/concept.hpp>

namespace kbcc::detail {

/// G = score(C) / Q with C_ko = sum_p v_kp r_op, so dG/dv_kp = sum_o (dscore/dC_ko) r_op / Q.
/// That needs the finished C, hence two passes. With one value and one output, dscore/dC is a
/// single factor that can be applied afterwards, and one pass gives the same exact gradient.
template <real Real, covariance_score Score>
class covariance_objective final : public objective<Real> {
 public:
  covariance_objective(Score rule, cascade_state<Real>& state, const pool_layout<Real>& layout)
      : score_(std::move(rule)),
        layout_(layout),
        residuals_(state),
        outputs_(state.net.outputs()),
        set_(state.set()),
        covariances_(layout.values * outputs_),
        slopes_(covariances_.size()),
        descent_(covariances_.size()),
        zeros_(layout.values) {}

  [[nodiscard]] typename objective<Real>::needs needed() const override {
    return {.sums = outputs_ * layout_.values,
            .scratch_columns = outputs_,
            .two_passes = two_passes(),
            .squared = squared_score<Score>};
  }

  void measure(pool_tile<Real> part, Real* sums) const override {
    add_dots<Real>(set_, {{sums, layout_.values, outputs_, layout_.values},
                          part.read(residuals_.scaled, outputs_),
                          part.values});
  }

  tile<const Real> seeds(pool_tile<Real> part, tile<Real> room, Real* /*sums*/) const override {
    const tile<const Real> signals = part.read(residuals_.scaled, outputs_);
    if (!two_passes()) return repeated(signals, layout_.values);
    combine<Real>(set_, {room, signals, descent_.data(), outputs_, 1, zeros_.data()});
    return room;
  }

  void score(const Real* sums, std::size_t /*batch_rows*/, std::span<double> scores) override {
    const double q = residuals_.sum_of_squares;
    for (std::size_t k = 0; k < layout_.values; ++k)
      for (std::size_t o = 0; o < outputs_; ++o)
        covariances_[k * outputs_ + o] = q * sums[o * layout_.values + k];
    for (std::size_t c = 0; c < scores.size(); ++c) {
      const column_range values = layout_.copies[c].values;
      const std::size_t first = values.first * outputs_;
      const std::size_t count = values.count * outputs_;
      const double value =
          score_.evaluate(std::span<const double>(covariances_).subspan(first, count),
                          std::span(slopes_).subspan(first, count));
      scores[c] += q > 0 ? value / q : 0;
    }
    for (std::size_t i = 0; i < slopes_.size(); ++i) descent_[i] = static_cast<Real>(-slopes_[i]);
  }

  [[nodiscard]] double slope_factor(std::size_t copy) const override {
    return two_passes() ? 1 : -slopes_[copy];
  }

  /// Small random weights, opposite in sign to the covariances, unless the score has its own rule.
  void connect(std::size_t copy, block<Real>& output, random_generator& random) const override {
    const column_range values = layout_.copies[copy].values;
    const std::size_t first_new = output.reads().count - values.count;
    for (std::size_t k = 0; k < values.count; ++k) {
      for (std::size_t o = 0; o < outputs_; ++o) {
        const double covariance = covariances_[(values.first + k) * outputs_ + o];
        double weight = (covariance < 0 ? 1 : -1) * random.uniform();
        if constexpr (requires { score_.output_weight(covariance); })
          weight =
              score_.output_weight(covariance == 0 ? 0 : covariance / residuals_.sum_of_squares);
        output.weight(o, first_new + k) = static_cast<Real>(weight);
      }
    }
  }

  void exchange(archive& io) override { io(covariances_, residuals_.sum_of_squares); }

 private:
  [[nodiscard]] bool two_passes() const { return covariances_.size() > layout_.copies.size(); }

  Score score_;
  const pool_layout<Real>& layout_;
  residuals<Real> residuals_;
  std::size_t outputs_;
  instruction_set set_;
  std::vector<double> covariances_;
  std::vector<double> slopes_;
  std::vector<Real> descent_;
  std::vector<Real> zeros_;
};

}  // namespace kbcc::detail
