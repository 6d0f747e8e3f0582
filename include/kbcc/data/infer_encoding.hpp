#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/detail/column_uses.hpp>
#include <kbcc/data/detail/infer_targets.hpp>
#include <kbcc/data/detail/target_rows.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/data/schema.hpp>
#include <kbcc/data/table.hpp>

namespace kbcc {

struct inferred_encoding {
  kbcc::encoding encoding{};
  std::vector<note> notes{};  // on the file, then on the target, then on each other column
};

// What runs once a column is marked cold, which makes it quicker to compile.
namespace detail {

/// The steps of `infer_encoding`.
class inference {
 public:
  inference(const table& data, const encoding_options& options)
      : data_(data),
        options_(options),
        uses_(assign_columns(data, options)),
        asked_(given_task(data, uses_, options.task)),
        rows_(weighted_rows(data, options)),
        how_{.has_header = data.has_header(), .separator = data.origin().separator},
        notes_(data.origin().notes) {}

  [[gnu::cold]] inferred_encoding run() && {
    add_targets();
    for (const std::size_t c : uses_.inputs)
      attempt([&] { proposals_.push_back(propose_input(profile(c), uses_.roles[c], options_)); });
    report_refusals();
    keep_some_input();
    const bool counter = set_aside_counter();
    if (how_.classes.empty() && asked_ != task::regress)
      choose_task(profile(uses_.targets[0]), asked_.has_value(), proposals_, how_, notes_);
    for (std::size_t o = 0; o < how_.targets.size() && how_.classes.empty(); ++o)
      note_far_targets(profile(uses_.targets[o]), how_.targets[o].format, notes_);
    if (counter && how_.classes.empty()) propose_again(proposals_[0], column_role::numbers);
    find_codes();

    for (proposal& each : proposals_) {
      std::ranges::move(each.inputs, std::back_inserter(how_.inputs));
      std::ranges::move(each.notes, std::back_inserter(notes_));
    }
    for (std::size_t c = 0; c < data_.columns(); ++c) how_.columns.push_back(data_.name(c));
    return {std::move(how_), std::move(notes_)};
  }

 private:
  [[nodiscard]] column_profile profile(std::size_t c) const {
    return {data_, c, rows_, options_.missing};
  }

  /// Puts off a column's refusal, so that one run reports them all.
  template <std::invocable Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (const error& refusal) {
      refusals_.emplace_back(refusal.what());
    }
  }

  [[gnu::cold]] void report_refusals() const {
    if (refusals_.empty()) return;
    if (refusals_.size() == 1) fail(refusals_[0]);
    std::string all = concat(refusals_.size(), " columns cannot be read:");
    for (const std::string& each : refusals_) all += "\n  " + each;
    fail(all);
  }

  /// From here on, only the rows that have a target count.
  [[gnu::cold]] void add_targets() {
    for (const std::size_t c : uses_.targets) {
      const bool finds_markers = options_.scale_inputs && uses_.roles[c] == column_role::unsaid;
      attempt([&] { add_target(profile(c), asked_, finds_markers, how_, notes_); });
    }
    if (!refusals_.empty()) return;
    const std::size_t candidates = rows_.size();
    target_rows chosen(how_, data_, uses_.targets, std::move(rows_));
    rows_ = std::move(chosen.rows);
    std::ranges::move(chosen.notes, std::back_inserter(notes_));
    if (uses_.targets.size() == 1 && rows_.size() < candidates)
      note_ticked_target(profile(uses_.targets[0]), how_, notes_);
  }

  void propose_again(proposal& earlier, column_role role) const {
    earlier = propose_input(profile(earlier.column), role, options_);
  }

  static bool is_used(const proposal& each) { return !each.inputs.empty(); }

  /// With nothing else to learn from, x = 1, 2, 3 or a short list of names is the input.
  [[gnu::cold]] void keep_some_input() {
    constexpr std::size_t short_list = 50, longest_message = 400;
    if (std::ranges::any_of(proposals_, is_used)) return;
    std::string reasons;
    for (proposal& each : proposals_) {
      const note reason = each.notes.front();
      if (reason.kind == note_kind::row_numbers) propose_again(each, column_role::numbers);
      if (reason.kind == note_kind::identifiers && rows_.size() <= short_list)
        propose_again(each, column_role::categories);
      if (reasons.size() < longest_message) reasons += " " + to_string(reason);
    }
    if (std::ranges::none_of(proposals_, is_used))
      fail(data_.origin().name, " has no column to use as an input.", reasons,
           data_.columns() == 1 ? " Separate columns by commas, semicolons, tabs or spaces." : "");
  }

  /// In a file without names, a first column that counts would give sorted classes away.
  [[gnu::cold]] bool set_aside_counter() {
    constexpr std::size_t fewest_rows = 20;
    proposal& first = proposals_.front();
    if (data_.has_header() || data_.origin().lines.empty() || first.column != 0 ||
        !first.may_be_code || std::ranges::count_if(proposals_, is_used) < 2)
      return false;
    const column_profile p = profile(0);
    const std::vector<double> numbers = p.read(first.inputs[0].format).numbers;
    if (numbers.size() < fewest_rows || !counts_rows(numbers) ||
        group_values(numbers, numbers.size() - 1))
      return false;
    first = left_out(p, note_kind::row_numbers);
    return true;
  }

  [[gnu::cold]] void find_codes() {
    if (std::ranges::none_of(proposals_, &proposal::may_be_code)) return;
    const std::vector<double> target =
        signal_of(profile(uses_.targets[0]), how_.targets[0].format, how_.classes);
    for (proposal& each : proposals_)
      if (each.may_be_code) try_codes(profile(each.column), target, each);
  }

  const table& data_;
  const encoding_options& options_;
  column_uses uses_;
  std::optional<task> asked_;
  index_list rows_;
  encoding how_;
  note_list notes_;
  std::vector<proposal> proposals_;
  std::vector<std::string> refusals_;
};

}  // namespace detail

/// Decides how each column becomes plain numbers, from the rows that have a target and a weight
/// above 0. One error names every column that is refused.
[[gnu::cold]] inline inferred_encoding infer_encoding(const table& data,
                                                      const encoding_options& options = {}) {
  detail::require_rows(data);
  return detail::inference(data, options).run();
}

}  // namespace kbcc
