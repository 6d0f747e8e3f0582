#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/fit/options.hpp>

namespace kbcc {

/// Those without a comment mean what they do in `fit_options`.
template <real Real = float>
struct minimize_options {
  /// The goal: every row stays solved.
  bool exact = false;
  /// Otherwise: the share by which the held-out error may exceed the lowest on the path.
  /// By default half of that error's standard error, but from 0.025 to 0.15.
  std::optional<double> tolerance{};
  /// Returns the network of this many hidden units, whether or not it keeps the goal.
  std::optional<std::size_t> size{};

  std::optional<model<Real>> from{};     // the model to shrink; without one, a new one is trained
  std::vector<std::size_t> hidden{};     // the new one's layer sizes
  std::optional<function<Real>> unit{};  // and its hidden unit
  std::optional<bias::chosen> bias{};    // the shape; a schedule sets its strength

  std::vector<std::string> targets{};
  std::vector<std::string> ignore{};
  std::optional<kbcc::task> task{};
  std::vector<double> weights{};
  std::string weight_column{};
  std::vector<std::string> categories{};
  std::vector<std::string> numbers{};
  std::vector<std::string> dates{};
  std::vector<std::string> missing{};
  std::optional<kbcc::date_order> date_order{};
  std::string groups{};
  std::optional<table> validation{};

  std::optional<double> max_seconds{};
  std::uint64_t seed = 1;
  kbcc::execution execution{};
  kbcc::observer<Real> observer{};
  const std::atomic<bool>* cancel = nullptr;

  /// What they ask of the training runs.
  [[nodiscard]] fit_options<Real> for_training() const {
    fit_options<Real> chosen;
    chosen.method = method::backprop;
    chosen.exact = exact;
    copy_column_options(*this, chosen);
    chosen.task = from && !task ? from->encoding().task() : task;
    chosen.validation = validation;
    chosen.from = from;
    chosen.hidden = hidden;
    chosen.max_seconds = max_seconds;
    chosen.seed = seed;
    chosen.execution = execution;
    chosen.observer = observer;
    chosen.cancel = cancel;
    chosen.unit = unit;
    return chosen;
  }

  void validate() const {
    for_training().validate();
    if (bias) detail::validate_policy<detail::any_bias_at_all>(*bias);
    if (tolerance) detail::check_not_negative("tolerance", *tolerance);
    if (tolerance && exact) detail::fail("tolerance has no use where every row is learned");
  }
};

}  // namespace kbcc
