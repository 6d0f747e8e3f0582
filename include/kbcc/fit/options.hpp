#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <kbcc/bias/chosen.hpp>
#include <kbcc/cascade/candidate.hpp>
#include <kbcc/data/schema.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/executor.hpp>
#include <kbcc/loss/loss_function.hpp>
#include <kbcc/network/model.hpp>
#include <kbcc/training/observer.hpp>

namespace kbcc {

enum class method { cascade, backprop };

/// How much training the default may take: about a quarter of the normal, or ten times it.
enum class effort { quick, normal, best };

/// Something already known, offered for recruitment: a model, or any other source.
template <real Real = float>
struct knowledge {
  kbcc::function<Real> function;
  std::size_t copies = 4;  // that compete, where a pool is used

  knowledge(kbcc::function<Real> source, std::size_t count = 4)
      : function(std::move(source)), copies(count) {}
  knowledge(std::string name, const model<Real>& trained, std::size_t count = 4)
      : knowledge(source(std::move(name), trained), count) {}
  knowledge(const model<Real>& trained) : knowledge("source", trained) {}
};

/// Columns are given by name, or by number from 1.
template <real Real = float>
struct fit_options {
  kbcc::method method = method::cascade;
  /// The paper's own algorithm: every row trains, and inputs are not scaled.
  bool paper = false;
  /// Learn every row, holding none out.
  bool exact = false;
  kbcc::effort effort = effort::normal;

  std::vector<std::string> targets{};  // by default the last column, or `y`
  std::vector<std::string> ignore{};
  std::optional<kbcc::task> task{};  // by default the target's values decide
  std::vector<double> weights{};     // one for each row
  std::string weight_column{};
  /// These overrule what inference proposes, as in `encoding_options`.
  std::vector<std::string> categories{};
  std::vector<std::string> numbers{};
  std::vector<std::string> dates{};
  std::vector<std::string> missing{};
  std::optional<kbcc::date_order> date_order{};
  std::string groups{};
  /// Rows to choose the size by, in place of a share of the training rows. They never train.
  std::optional<table> validation{};

  std::optional<model<Real>> from{};  // goes on from this model; a cascade keeps its recruits
  std::vector<knowledge<Real>> sources{};
  bool direct = false;  // with `paper`: one copy of each source starts directly connected
  /// Recruits these units, one at a time, in place of the default's blocks.
  std::vector<candidate<Real>> pool{};
  std::optional<std::size_t> max_recruits{};
  std::optional<std::size_t> max_units{};  // hidden values in all

  std::vector<std::size_t> hidden{};    // back-propagation's layer sizes
  std::optional<std::size_t> epochs{};  // exactly so many
  std::optional<std::size_t> batch{};   // rows a step, or `all_rows`

  bool prune = false;  // afterwards removes the units that the lesion test finds not functional

  /// In place of squared error or cross-entropy. Held-out rows are then measured by it too.
  std::optional<loss_function<Real>> loss{};
  std::optional<function<Real>> unit{};  // of the dense hidden blocks; by default smooth ReLU
  std::optional<bias::chosen>
      bias{};  // in place of the weight decay that held-out rows would choose
  std::optional<double> strength{};

  std::optional<double> max_seconds{};
  std::uint64_t seed = 1;
  kbcc::execution execution{};
  kbcc::observer<Real> observer{};
  /// Once it is set, from any thread or a signal handler, the run ends with the best model at hand.
  const std::atomic<bool>* cancel = nullptr;

  void validate() const {
    const auto refuse = [](bool given, const char* name, const char* reason) {
      if (given) detail::fail(name, " ", reason);
    };
    const bool grows = method == method::cascade;
    for (const auto& [given, name] : {std::pair{!sources.empty(), "sources"},
                                      {!pool.empty(), "pool"},
                                      {max_recruits.has_value(), "max_recruits"},
                                      {max_units.has_value(), "max_units"}})
      refuse(given && !grows, name, "is for the cascade method");
    for (const auto& [given, name] : {std::pair{!hidden.empty(), "hidden"},
                                      {epochs.has_value(), "epochs"},
                                      {batch.has_value(), "batch"},
                                      {prune, "prune"}})
      refuse(given && grows, name, "is for back-propagation, not the cascade method");
    refuse(from && !hidden.empty(), "hidden", "cannot reshape the model that training starts from");
    refuse(direct && (!paper || sources.empty()), "direct", "needs paper and a source");
    refuse(strength && (!bias || std::holds_alternative<bias::none>(*bias)), "strength",
           "needs a bias");
    refuse(validation && (paper || exact), "validation", "has no use where every row is learned");
    refuse(epochs && validation, "validation", "has no use where the epochs are given");
    refuse(epochs && exact && !paper, "exact", "cannot be promised in a given number of epochs");
    refuse(!weights.empty() && !weight_column.empty(), "weights",
           "and weight_column exclude each other");
    for (const knowledge<Real>& each : sources) {
      refuse(each.function->kind() != function_kind::source, "sources",
             "holds a unit: put it in pool");
      detail::check_count("a source's copies", each.copies, 1024);
    }
    for (const std::size_t width : hidden) detail::check_count("hidden", width, limits::values);
    refuse(batch == 0U, "batch", "must be 1 or more, got 0");
    if (bias) bias_options<detail::any_bias_at_all>{*bias, strength.value_or(0)}.validate();
    if (unit && (*unit)->kind() != function_kind::unit)
      detail::fail("unit must be a hidden unit, not '", (*unit)->name(), "'");
    refuse(unit && from && !grows, "unit", "cannot reshape the model that training starts from");
    refuse(unit && grows && (paper || !pool.empty()), "unit", "is for blocks: put it in pool");
    if (max_seconds) detail::check_positive("max_seconds", *max_seconds);
  }
};

}  // namespace kbcc
