#pragma once

#include <concepts>
#include <span>
#include <variant>

#include <kbcc/cascade/objective.hpp>

namespace kbcc {

/// A score of C, the covariances (as plain sums over rows) of a candidate's K values with the O
/// error signals, O to a value. `evaluate` returns it and writes its derivative by each entry.
/// The pool divides both by the signals' sum of squares. One that grows as the square of C declares
/// `squared`.
template <class S>
concept covariance_score =
    requires(const S score, std::span<const double> covariances, std::span<double> slopes) {
      { score.evaluate(covariances, slopes) } -> std::convertible_to<double>;
    };

template <class S>
concept squared_score = S::squared;

/// A score that brings an objective of its own.
template <class S>
concept objective_score =
    std::derived_from<typename S::template objective<float>, detail::objective<float>>;

template <class S>
concept single_score = std::copy_constructible<S> && (covariance_score<S> || objective_score<S>);

namespace detail {
template <single_score... Each>
void choice_of_scores(const std::variant<Each...>&);
}  // namespace detail

template <class S>
concept score_policy = single_score<S> || requires(S any) { detail::choice_of_scores(any); };

}  // namespace kbcc
