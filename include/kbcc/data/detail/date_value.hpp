#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include <kbcc/data/detail/date_text.hpp>
#include <kbcc/data/encoding.hpp>

// Dates as seconds since 1970, on the clock in which they are written.
namespace kbcc::detail {

inline constexpr double seconds_per_day = 86400;

/// Days since 1970. A year of two digits is from 1969 to 2068, as in POSIX.
inline std::optional<int> day_number(digit_run year, int month, int day) {
  if (year.length == 2) year.value += year.value < 69 ? 2000 : 1900;
  if (year.length < 2 || month > 12 || day > 31) return {};
  const auto date = std::chrono::year(year.value) / month / day;
  if (!date.ok()) return {};
  return static_cast<int>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// The first day of a month, quarter or ISO week. Only a likely year sets 2024-05 apart from a
/// code.
inline std::optional<int> first_day_of(digit_run year, char period, int number) {
  if (year.value < 1800 || year.value >= 2200 || number < 1) return {};
  if (period != 'w') return day_number(year, period == 'q' ? 3 * number - 2 : number, 1);
  if (number > 53) return {};
  const std::chrono::sys_days in_first_week(std::chrono::year(year.value) / 1 / 4);
  const auto monday = in_first_week - (std::chrono::weekday(in_first_week) - std::chrono::Monday);
  return static_cast<int>(monday.time_since_epoch().count()) + 7 * (number - 1);
}

/// Whether the numbers alone do not show which is the day, as in 03/04/2024.
inline bool needs_order(const date_parts& parts) {
  return parts.month == 0 && parts.count == 3 && parts.numbers[0].length != 4;
}

/// Whether the first or the last number could be the year, as in 24-01-31 or 24-Jan-31.
inline bool has_short_ends(const date_parts& parts) {
  return parts.count == (parts.month == 0 ? 3 : 2) && !parts.month_leads &&
         parts.numbers[0].length == 2 && parts.numbers[parts.count - 1].length == 2;
}

inline std::optional<int> day_number(const date_parts& parts, date_order order) {
  const auto& [a, b, c] = parts.numbers;
  const bool year_leads = order == date_order::year_first;
  if (parts.month != 0) {
    constexpr digit_run any_leap_year{2000, 4};
    if (parts.count == 2)
      return a.length == 4 || (year_leads && has_short_ends(parts))
                 ? day_number(a, parts.month, b.value)
                 : day_number(b, parts.month, a.value);
    if (parts.count != 1) return {};
    const bool is_year = a.length == 4 || year_leads || parts.has_apostrophe ||
                         (parts.month_leads && parts.separator == '-');
    return is_year ? day_number(a, parts.month, 1)
                   : day_number(any_leap_year, parts.month, a.value);
  }
  if (parts.count == 2)
    return a.length == 4 ? first_day_of(a, parts.period, b.value)
                         : first_day_of(b, parts.period, a.value);
  if (parts.period != 0) return {};
  if (parts.count == 0 && parts.time) return 0;
  if (parts.count != 3) return {};
  if (a.length == 4 || year_leads) return day_number(a, b.value, c.value);
  return order == date_order::day_first ? day_number(c, b.value, a.value)
                                        : day_number(c, a.value, b.value);
}

inline std::optional<double> seconds_of(const date_parts& parts, date_order order) {
  const auto day = day_number(parts, order);
  if (!day) return {};
  return *day * seconds_per_day + parts.time.value_or(0);
}

/// Without an order, a date that could be two is none.
inline std::optional<double> read_date(std::string_view text, std::optional<date_order> order) {
  const auto parts = date_scanner(text).scan();
  if (!parts) return {};
  if (order || !needs_order(*parts)) return seconds_of(*parts, order.value_or(date_order{}));
  const auto one = seconds_of(*parts, date_order::day_first);
  const auto other = seconds_of(*parts, date_order::month_first);
  if (one && other && *one != *other) return {};
  return one ? one : other;
}

/// 2024, 202401 or 20240131, and then perhaps the hour, the minute and the second.
inline std::optional<double> compact_date(double value) {
  if (!is_whole(value) || value < 0 || value >= 1e14) return {};
  auto rest = static_cast<long long>(value);
  double time = 0;  // in hours
  for (; rest >= 100'000'000; rest /= 100) {
    if (rest % 100 >= (rest < 10'000'000'000 ? 24 : 60)) return {};
    time = time / 60 + static_cast<double>(rest % 100);
  }
  // Seconds since 1970 have reached 18 in their first two of ten digits.
  if (value >= 1e8 && rest < 19'000'000) return {};
  int digits = static_cast<int>(rest);
  for (int missing = 0; missing < 2 && digits < 10'000'000; ++missing) digits = digits * 100 + 1;
  const digit_run year{digits / 10000, 4};
  const auto day = day_number(year, digits / 100 % 100, digits % 100);
  if (!day || !first_day_of(year, 0, 1)) return {};
  return *day * seconds_per_day + std::round(time * 3600);
}

inline std::optional<double> read_date(double value, date_number meaning) {
  constexpr double spreadsheet_day_of_1970 = 25569, latest = 1e15;
  if (meaning == date_number::none || std::abs(value) > latest) return {};
  if (meaning == date_number::compact) return compact_date(value);
  if (meaning == date_number::spreadsheet_day)
    return (value - spreadsheet_day_of_1970) * seconds_per_day;
  return meaning == date_number::seconds ? value : value / 1000;
}

/// "2024-01-31", or "10:30" for a time alone.
inline std::string date_text(double seconds) {
  const auto padded = [](unsigned number) { return concat(number < 10 ? "0" : "", number); };
  if (seconds >= 0 && seconds < seconds_per_day)
    return concat(padded(static_cast<unsigned>(seconds / 3600)), ':',
                  padded(static_cast<unsigned>(seconds / 60) % 60));
  constexpr double most_days = 1e7;  // which std::chrono::year can hold
  const double day = std::clamp(std::floor(seconds / seconds_per_day), -most_days, most_days);
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(static_cast<int>(day)))};
  return concat(static_cast<int>(date.year()), '-', padded(static_cast<unsigned>(date.month())),
                '-', padded(static_cast<unsigned>(date.day())));
}

}  // namespace kbcc::detail
