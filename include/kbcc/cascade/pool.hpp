#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/bias/none.hpp>
#include <kbcc/cascade/covariance_objective.hpp>
#include <kbcc/cascade/input_phase.hpp>
#include <kbcc/cascade/phase.hpp>
#include <kbcc/cascade/score/scaled_covariance.hpp>
#include <kbcc/detail/finite.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/optimizer/quickprop.hpp>
#include <kbcc/training/bias_term.hpp>
#include <kbcc/training/optimizer_state.hpp>
#include <kbcc/unit/sigmoid.hpp>

namespace kbcc {
namespace detail {

/// Candidates have Quickprop constants of their own.
template <optimizer_policy Optimizer>
Optimizer candidate_optimizer() {
  if constexpr (std::same_as<Optimizer, optimizer::quickprop>)
    return {.epsilon = 1, .mu = 2, .decay = 0};
  else if constexpr (!single_optimizer<Optimizer>)
    return candidate_optimizer<std::variant_alternative_t<0, Optimizer>>();
  else
    return {};
}

template <real Real, score_policy Score>
std::unique_ptr<objective<Real>> make_objective(const Score& score, cascade_state<Real>& state,
                                                const pool_layout<Real>& layout) {
  return visit_policy(
      score, [&]<single_score Chosen>(const Chosen& chosen) -> std::unique_ptr<objective<Real>> {
        if constexpr (covariance_score<Chosen>)
          return std::make_unique<covariance_objective<Real, Chosen>>(chosen, state, layout);
        else
          return std::make_unique<typename Chosen::template objective<Real>>(chosen, state, layout);
      });
}

}  // namespace detail

template <real Real, score_policy Score, optimizer_policy Optimizer, bias_policy Bias>
struct pool_options {
  std::vector<candidate<Real>> candidates{{unit::sigmoid{}, 8}};
  Score score{};
  Optimizer optimizer = detail::candidate_optimizer<Optimizer>();
  bias_options<Bias> bias{};  // on a copy's incoming weights; its penalty comes off the score
  phase_options phase{.change = 0.03};
  std::size_t batch = all_rows;    // rows a step, for a score that is a mean over rows
  double descendant_factor = 0.8;  // on the others' covariances, where siblings compete

  void validate(std::size_t network_inputs) const {
    if (candidates.empty()) detail::fail("the pool has no candidates");
    for (const candidate<Real>& entry : candidates) entry.validate(network_inputs);
    detail::validate_policy(score);
    detail::validate_policy(optimizer);
    bias.validate();
    phase.validate();
    if (phase.max_epochs == 0) detail::fail("the pool's max_epochs must be 1 or more, got 0");
    if (batch == 0) detail::fail("batch must be 1 or more, got 0");
    detail::check_positive("descendant_factor", descendant_factor);
  }
};

/// What competes for a place in a cascade, and how it is scored and trained. A trainer makes one
/// for each input phase.
template <real Real = float, score_policy Score = score::scaled_covariance,
          optimizer_policy Optimizer = optimizer::quickprop, bias_policy Bias = bias::none>
class candidate_pool {
 public:
  using value_type = Real;
  using options = pool_options<Real, Score, Optimizer, Bias>;

  /// Draws fresh weights for every copy. It borrows the state.
  candidate_pool(options chosen, detail::cascade_state<Real>& state)
      : options_(std::move(chosen)),
        state_(state),
        phase_(options_.candidates, state, options_.descendant_factor, options_.batch,
               [&](const auto& layout) { return make_objective(options_.score, state, layout); }),
        memory_(options_.optimizer, phase_.weights.size()),
        own_memory_(options_.optimizer, phase_.scorer->parameters().size()),
        revision_(state.revision) {
    phase_.scorer->fix(own_memory_.fixed);
    for (const auto& each : phase_.layout.copies) {
      mask(each);
      detail::grouped_weights<Real> matrix{phase_.layout.weights_of(each, phase_.weights.data()),
                                           phase_.layout.weights_of(each, phase_.sums.data()),
                                           {},
                                           {}};
      detail::number_groups(options_.candidates[each.entry].function, each.net.count, 1,
                            matrix.unit_groups);
      biases_.emplace_back(std::vector{std::move(matrix)}, state.set());
    }
  }

  /// One epoch. Each step waits until the next batch, so that on whole batches the scores are
  /// those of the weights that would be installed.
  void epoch() {
    if (revision_ != state_.revision) {
      phase_.retarget(make_objective(options_.score, state_, phase_.layout), options_.batch);
      phase_.scorer->fix(own_memory_.fixed = {});
      revision_ = state_.revision;
    }
    const detail::flush_denormals scope;
    const std::size_t count = phase_.order.count();
    const auto limit =
        static_cast<double>(std::max(options_.phase.max_epochs, epochs_ + 1) * count);
    std::ranges::fill(phase_.scores, 0);
    phase_.order.shuffle(state_.random);
    for (std::size_t batch = 0; batch < count; ++batch) {
      if (pending_rows_ > 0) step(static_cast<double>(epochs_ * count + batch) / limit);
      pending_rows_ = 0;
      phase_.evaluate(batch);
      pending_rows_ = phase_.order.rows_in(batch);
    }
    for (std::size_t c = 0; c < biases_.size(); ++c)
      phase_.scores[c] -= biases_[c].penalty(options_.bias);
    ++epochs_;
  }

  [[nodiscard]] std::size_t epochs() const { return epochs_; }
  /// One for each copy, from the latest epoch.
  [[nodiscard]] std::span<const double> scores() const { return phase_.scores; }

  /// The copy that would be installed now; none if every one has overflowed.
  [[nodiscard]] std::optional<std::size_t> best() const {
    std::optional<std::size_t> winner;
    for (std::size_t c = 0; c < phase_.scores.size(); ++c)
      if (detail::is_finite(phase_.scores[c]) && (!winner || merit(c) > merit(*winner)) &&
          has_finite_weights(c))
        winner = c;
    return winner;
  }
  /// A copy's score as it counts in the choice.
  [[nodiscard]] double merit(std::size_t copy) const {
    const double score = phase_.scores[copy];
    // Baluja and Fahlman's factor is on the covariance itself.
    const double factor = phase_.layout.copies[copy].preference;
    return score > 0 ? score * factor * (phase_.needs.squared ? factor : 1) : score;
  }

  /// Freezes a copy into the network, after which the pool is of no more use.
  recruit install(std::size_t copy) {
    const auto& winner = phase_.layout.copies[copy];
    const candidate<Real>& entry = options_.candidates[winner.entry];
    const auto weights = phase_.layout.weights_of(winner, std::as_const(phase_.weights).data());
    block<Real> frozen(entry.function, {0, weights.reads()}, weights.width());
    detail::copy(weights, frozen.map());
    block<Real> output =
        state_.net.output_block().reading({0, state_.frozen_columns() + winner.values.count});
    phase_.scorer->connect(copy, output, state_.random);
    state_.install(std::move(frozen), std::move(output));
    return {std::string(entry.function->name()), entry.is_source(), winner.values.count,
            winner.entry, phase_.scores[copy]};
  }

  void exchange(detail::archive& io) {
    std::span<Real> own = phase_.scorer->parameters();
    io(phase_.weights, phase_.sums, phase_.scores, own, *phase_.scorer, memory_, own_memory_,
       epochs_, pending_rows_, revision_);
    if (revision_ == state_.revision) io(phase_.order);
  }

 private:
  void mask(const typename detail::pool_layout<Real>::copy& which) {
    const auto map = phase_.layout.weights_of(which, phase_.weights.data());
    for (const std::size_t input : options_.candidates[which.entry].masked_inputs) {
      for (std::size_t k = 0; k < map.width(); ++k) {
        map.weights(input, k) = 0;
        memory_.fixed.fix(phase_.weights,
                          static_cast<std::size_t>(&map.weights(input, k) - phase_.weights.data()));
      }
    }
  }

  [[nodiscard]] bool has_finite_weights(std::size_t copy) const {
    const auto map = phase_.layout.weights_of(phase_.layout.copies[copy], phase_.weights.data());
    return detail::all_finite(state_.set(), map.weights) &&
           detail::all_finite(state_.set(), detail::as_column(map.offsets, map.width()));
  }

  void step(double progress) {
    for (detail::bias_term<Real>& each : biases_) {
      each.add_slope(options_.bias, phase_.needs.per_row ? static_cast<double>(pending_rows_) : 1);
      each.shrink(options_.bias);
    }
    // Fahlman divides a candidate's epsilon by the rows and by its number of weights.
    const std::size_t fan_in = phase_.needs.per_row ? 1 : state_.frozen_columns() + 1;
    const double scale = 1 / static_cast<double>(phase_.order.size() * fan_in);
    memory_.step(options_.optimizer, state_.set(), phase_.weights, phase_.sums.data(), scale,
                 progress);
    if (const std::span<Real> own = phase_.scorer->parameters(); !own.empty())
      own_memory_.step(options_.optimizer, state_.set(), own,
                       phase_.sums.data() + phase_.weights.size(), scale, progress);
  }

  options options_;
  detail::cascade_state<Real>& state_;
  detail::input_phase<Real> phase_;
  detail::optimizer_state<Real> memory_;
  detail::optimizer_state<Real> own_memory_;
  std::vector<detail::bias_term<Real>> biases_;
  std::size_t revision_;  // of the state, that the objective was made for
  std::size_t epochs_ = 0;
  std::size_t pending_rows_ = 0;  // in the batch whose gradient awaits its step
};

template <class P>
concept pool_policy = real<typename P::value_type> && requires(P pool) {
  typename P::options;
  pool.epoch();
  { pool.install(*pool.best()) } -> std::same_as<recruit>;
};

}  // namespace kbcc
