#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/column_names.hpp>
#include <kbcc/data/detail/infer_numbers.hpp>

// Whether a column holds dates, and which cycles they have. docs/tables.md states these rules.
namespace kbcc::detail {

/// What the texts of a column show, taken as dates. The counts are of cells.
struct date_survey {
  std::array<std::size_t, 3> readable{};  // in each `date_order`
  std::size_t missing = 0, like_versions = 0;
  const level* unordered = nullptr;  // the first text that needs an order
  const level* ambiguous = nullptr;  // the first that is two different dates
  char separator = 0;
  std::bitset<100> firsts{}, lasts{};  // the numbers at the ends of texts like 24-01-31
  std::bitset<100> lone{}, months{};   // of texts like Jan 24

  explicit date_survey(const std::vector<level>& texts) {
    for (const level& text : texts) {
      if (is_missing_among_numbers(text.label)) missing += text.count;
      const auto parts = date_scanner(text.label).scan();
      if (!parts) continue;
      std::array<std::optional<int>, 3> days;
      for (std::size_t k = 0; k < days.size(); ++k) {
        days[k] = day_number(*parts, static_cast<date_order>(k));
        if (days[k]) readable[k] += text.count;
      }
      if (parts->month != 0 && parts->count == 1 && parts->numbers[0].length == 2) {
        lone.set(static_cast<std::size_t>(parts->numbers[0].value));
        months.set(static_cast<std::size_t>(parts->month));
      }
      if (has_short_ends(*parts)) {
        firsts.set(static_cast<std::size_t>(parts->numbers[0].value));
        lasts.set(static_cast<std::size_t>(parts->numbers[parts->count - 1].value));
      }
      if (!needs_order(*parts)) continue;
      if (!unordered) unordered = &text, separator = parts->separator;
      if (!ambiguous && days[0] && days[1] && days[0] != days[1]) ambiguous = &text;
      if (parts->separator == '.' && parts->numbers[1].length == 1 && parts->numbers[2].length == 2)
        like_versions += text.count;
    }
  }

  [[nodiscard]] std::size_t most_readable() const { return std::ranges::max(readable); }
  [[nodiscard]] bool tied() const {
    return readable[0] == readable[1] && readable[0] == most_readable();
  }
  /// Days run through a whole month. Years of two digits make a shorter run.
  [[nodiscard]] bool year_leads() const {
    constexpr std::size_t shortest_month = 28, fewest_months = 6;
    if (readable[2] > std::max(readable[0], readable[1])) return true;
    if (readable[2] < most_readable()) return false;
    const bool is_one_run = (lone & ~(lone << 1)).count() == 1;
    if (is_one_run && lone.count() < shortest_month && months.count() >= fewest_months) return true;
    return lasts.count() >= shortest_month && firsts.count() < lasts.count();
  }
  /// The one that reads the most cells. In a tie, slashes are American, but not between semicolons.
  [[nodiscard]] date_order best_order(char of_file) const {
    if (tied() && separator == '/' && of_file != ';') return date_order::month_first;
    return static_cast<date_order>(std::ranges::max_element(readable) - readable.begin());
  }
};

/// Whether nine filled cells in ten are dates. A few values like 1.2.10 are versions.
inline bool holds_date_texts(const column_profile& p, const date_survey& dates) {
  constexpr std::size_t most_versions = 32;
  if (dates.like_versions > 0 && p.texts.size() <= most_versions) return false;
  return dates.most_readable() > 0 &&
         dates.most_readable() * 10 >= (p.filled() - dates.missing) * 9;
}

/// How a column's plain numbers stand for dates, if they do. `named` says that they should.
[[gnu::cold]] inline date_number date_numbers(const std::vector<double>& numbers, bool named,
                                              bool insist) {
  constexpr interval days{1e4, 8e4}, seconds{1e8, 1e10}, milliseconds{1e11, 1e13};
  const double least_compact = insist ? 0 : named ? 1e5 : 1e7;  // 2024, 202401 or 20240131
  if (numbers.size() < (named || insist ? 1 : 3)) return date_number::none;
  if (std::ranges::all_of(numbers, [&](double x) { return x >= least_compact && compact_date(x); }))
    return date_number::compact;
  if (!named && !insist) return date_number::none;
  const interval range = range_of(numbers);
  const auto within = [&](const interval& usual) {
    return range.high <= usual.high && (insist || range.low >= usual.low);
  };
  if (within(days)) return date_number::spreadsheet_day;
  if (insist && range.high < seconds.low) return date_number::compact;  // which finds the slip
  if (within(seconds)) return date_number::seconds;
  return within(milliseconds) ? date_number::milliseconds : date_number::none;
}

/// Nothing unless the column's texts are dates. With `insist`, they must be.
[[gnu::cold]] inline std::optional<numeric_column> try_date_texts(const column_profile& p,
                                                                  std::optional<date_order> order,
                                                                  bool insist,
                                                                  std::string_view remedy) {
  const date_survey dates(p.texts);
  if (insist ? dates.most_readable() == 0 && p.number_cells > 0 : !holds_date_texts(p, dates))
    return {};
  numeric_column read{p.format};
  if (!order && dates.year_leads()) order = date_order::year_first;
  if (!order && dates.unordered) {
    order = dates.best_order(p.data.origin().separator);
    if (dates.tied() && dates.ambiguous) {
      read.notes.push_back(p.note_of(note_kind::date_order, *dates.ambiguous, 0));
      read.notes.back().other = order == date_order::day_first ? "day" : "month";
    }
  }
  read.format.date = {order, date_number::compact};
  read.values = p.read(read.format);
  if (read.values.unknowns > 0) refuse_cells(p, read, remedy);
  return read;
}

/// Reads a column of numbers again as dates, if that is what they are.
[[gnu::cold]] inline void try_date_numbers(const column_profile& p, std::optional<date_order> order,
                                           bool insist, numeric_column& read) {
  if (!insist && (p.from_matrix() || !read.format.unit.empty())) return;
  const date_number meaning = date_numbers(read.values.numbers, names_a_date(p.name()), insist);
  if (!insist && meaning == date_number::none) return;
  read.format.date = {order, meaning};
  read.values = p.read(read.format);
  if (read.values.unknowns > 0) refuse_cells(p, read, "");
}

/// Gives a date the cycles that its values resolve and span.
[[gnu::cold]] inline void add_cycles(std::vector<double> seconds, input_column& input,
                                     note_list& notes) {
  struct cycle {
    const char* name;
    double days, least_span;
    int harmonics;  // three of a week tell all seven days apart
  };
  constexpr std::array<cycle, 3> cycles{{{"the time of day", 1, 1.0 / 12, 4},
                                         {"the weekday", 7, 13, 3},
                                         {"the season", 365.2425, 300, 3}}};
  std::ranges::sort(seconds);
  const double span = (seconds.back() - seconds.front()) / seconds_per_day;
  double closest = span;
  for (std::size_t i = 1; i < seconds.size(); ++i)
    if (seconds[i] > seconds[i - 1])
      closest = std::min(closest, (seconds[i] - seconds[i - 1]) / seconds_per_day);
  // The range lets the user see a date that was misread.
  note said{.kind = note_kind::dates,
            .column = input.name,
            .other = concat("a trend from ", date_text(seconds.front()), " to ",
                            date_text(seconds.back()))};
  for (const cycle& each : cycles) {
    if (span < each.least_span || closest > 0.9 * each.days) continue;
    for (int k = 1; k <= each.harmonics; ++k)
      input.periods.push_back(each.days * seconds_per_day / k);
    said.other += concat(", ", each.name);
  }
  notes.push_back(said);
}

}  // namespace kbcc::detail
