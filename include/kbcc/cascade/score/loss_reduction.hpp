#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/cascade/score/concept.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/detail/products.hpp>

namespace kbcc::score {

/// Cascade2: each copy has output weights of its own, which train with it on the true loss and are
/// installed with it. The score is the loss that it removes. Being a mean over rows, it can train
/// on minibatches.
struct loss_reduction {
  /// Each copy also trains its own version of the output weights that the network already has.
  bool retrain_outputs = true;
  double weight_range = 0;  // the new output weights start within +-this

  void validate() const { detail::check_not_negative("weight_range", weight_range); }

  template <real Real>
  class objective final : public detail::objective<Real> {
   public:
    objective(const loss_reduction& settings, detail::cascade_state<Real>& state,
              const detail::pool_layout<Real>& layout)
        : state_(state),
          layout_(layout),
          old_(state.net.output_block().shape()),
          retrain_(settings.retrain_outputs),
          loss_before_(state.measure().loss) {
      std::size_t size = 0;
      for (const auto& copy : layout.copies) {
        const detail::affine_shape fresh{copy.values.count, old_.width};
        heads_.push_back({fresh, size, size + fresh.size()});
        size += fresh.size() + (retrain_ ? old_.size() : 0);
      }
      detail::check_count("the number of output weights in a pool", size, limits::weights);
      weights_.resize(size);
      for (const head& each : heads_) {
        detail::randomize(each.shape.at(weights_.data() + each.first), state.random,
                          settings.weight_range);
        if (retrain_)
          std::ranges::copy(state.net.output_block().parameters(),
                            weights_.data() + each.first_old);
      }
    }

    [[nodiscard]] typename detail::objective<Real>::needs needed() const override {
      return {.sums = weights_.size() + heads_.size() * state_.sum_count,
              .scratch_columns = 5 * old_.width + 1,
              .per_row = true,
              .squared = true};
    }
    std::span<Real> parameters() override { return weights_; }
    void fix(detail::fixed_weights<Real>& own) override {
      if (!retrain_ || !state_.fixed.any()) return;
      for (const head& each : heads_) {
        state_.fixed.restore(state_.set(), weights_.data() + each.first_old);
        for (std::size_t i = 0; i < old_.size(); ++i)
          if (state_.fixed.holds(i)) own.fix(weights_, each.first_old + i);
      }
    }

    tile<const Real> seeds(detail::pool_tile<Real> part, tile<Real> room,
                           Real* sums) const override {
      const instruction_set set = state_.set();
      const std::size_t width = old_.width;
      const tile<const Real> targets = part.read(state_.rows.targets, width);
      const tile<const Real> row_weights = part.read(state_.rows.weights, 1);
      const activation<Real> pass{
          detail::take(part.spare, width), detail::take(part.spare, width), {}, set};
      const tile<Real> terms = detail::take(part.spare, width);
      const tile<Real> errors = detail::take(part.spare, width);
      detail::clear(room);
      for (std::size_t c = 0; c < heads_.size(); ++c) {
        const head& each = heads_[c];
        const tile<const Real> values = detail::slice(part.values, layout_.copies[c].values);
        const tile<const Real> fresh = each.shape.at(weights_.data() + each.first).weights;
        multiply_forward(set, old_weights(each), part.columns, pass.net);
        detail::multiply_forward<Real>(set, {fresh, nullptr}, values, pass.net);
        state_.error.output()->forward(pass);
        state_.error.add(pass, targets, row_weights, terms, errors, sums + error_sums(c));
        detail::add_dots<Real>(set, {each.shape.at(sums + each.first).weights, errors, values});
        if (retrain_) add_gradient(set, old_.at(sums + each.first_old), part.columns, errors);
        detail::multiply_backward(set, fresh, errors,
                                  detail::slice(room, layout_.copies[c].values));
      }
      return room;
    }

    void score(const Real* sums, std::size_t batch_rows, std::span<double> scores) override {
      for (std::size_t c = 0; c < scores.size(); ++c)
        scores[c] += (loss_before_ * static_cast<double>(batch_rows) - sums[error_sums(c)]) /
                     static_cast<double>(state_.rows.rows);
    }

    void connect(std::size_t copy, block<Real>& output,
                 random_generator& /*random*/) const override {
      const head& each = heads_[copy];
      detail::copy(each.shape.at(weights_.data() + each.first), output.map(), old_.reads);
      detail::copy(old_weights(each), output.map());
    }

   private:
    /// Where a copy's output weights lie: those from its own values, and those from the old
    /// columns.
    struct head {
      detail::affine_shape shape;
      std::size_t first;
      std::size_t first_old;
    };

    [[nodiscard]] detail::affine<const Real> old_weights(const head& each) const {
      return retrain_ ? old_.at(weights_.data() + each.first_old) : state_.net.output_block().map();
    }
    [[nodiscard]] std::size_t error_sums(std::size_t copy) const {
      return weights_.size() + copy * state_.sum_count;
    }

    const detail::cascade_state<Real>& state_;
    const detail::pool_layout<Real>& layout_;
    detail::affine_shape old_;
    bool retrain_;
    double loss_before_;
    std::vector<head> heads_;
    detail::buffer<Real> weights_;
  };
};

}  // namespace kbcc::score
