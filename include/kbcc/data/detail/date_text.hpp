#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <kbcc/data/detail/cell_text.hpp>

// Splits a date or a time, however it is spelled, into its parts.
namespace kbcc::detail {

/// A run of digits.
struct digit_run {
  int value = 0;
  std::size_t length = 0;
};

struct date_parts {
  std::array<digit_run, 3> numbers{};  // those that are not the time's, as they come
  std::size_t count = 0;
  int month = 0;                 // from 1, where it is named
  bool month_leads = false;      // as in Jan-24
  bool has_apostrophe = false;   // as in Jan '24
  char period = 0;               // 'q' for a quarter, 'm' for a month, 'w' for a week
  char separator = 0;            // the first after a number or a month
  std::optional<double> time{};  // seconds since midnight
};

/// From 1, for three letters or more of a month's name; otherwise 0.
inline int month_named(std::string_view word) {
  // English, German, French, Spanish, Italian, Portuguese and Dutch.
  static constexpr std::array<std::string_view, 12> names{
      " january januar janvier enero gennaio janeiro januari",
      " february februar février febrero febbraio fevereiro februari",
      " march märz mrz mars marzo março maart mrt",
      " april avril abril aprile",
      " may mai mayo maggio maio mei",
      " june juni juin junio giugno junho",
      " july juli juillet julio luglio julho",
      " august août agosto augustus",
      " september septembre septiembre settembre setembro",
      " october oktober octobre octubre ottobre outubro",
      " november novembre noviembre novembro",
      " december dezember décembre diciembre dicembre dezembro"};
  const std::string start = concat(' ', word);
  for (std::size_t m = 0; m < names.size() && word.size() >= 3; ++m)
    if (names[m].find(start) != std::string_view::npos) return static_cast<int>(m) + 1;
  return 0;
}

inline bool is_weekday(std::string_view word) {
  constexpr std::string_view names = " monday tuesday wednesday thursday friday saturday sunday";
  return word.size() >= 3 && names.find(concat(' ', word)) != std::string_view::npos;
}

class date_scanner {
 public:
  explicit date_scanner(std::string_view text) : rest_(text) {}

  std::optional<date_parts> scan() {
    constexpr std::size_t longest = 80;
    if (rest_.size() > longest) return {};
    while (!rest_.empty()) {
      const bool understood = is_digit(rest_[0])       ? take_number()
                              : is_word_part(rest_[0]) ? take_word()
                                                       : take_separator();
      if (!understood) return {};
    }
    return parts_;
  }

 private:
  static bool is_word_part(char c) { return is_letter(c) || !is_ascii(c); }

  [[nodiscard]] bool digit_follows(std::string_view marks) const {
    return rest_.size() > 1 && marks.find(rest_[0]) != std::string_view::npos && is_digit(rest_[1]);
  }

  digit_run take_digits(std::size_t skipped = 0) {
    constexpr std::size_t most_that_fit = 9;
    digit_run run;
    for (rest_.remove_prefix(skipped); !rest_.empty() && is_digit(rest_[0]); rest_.remove_prefix(1))
      if (run.length++ < most_that_fit) run.value = run.value * 10 + (rest_[0] - '0');
    return run;
  }

  /// 'a' or 'p' after removing AM or p.m., and otherwise 0.
  char take_half_of_day() {
    const std::size_t start = rest_.starts_with(' ') ? 1 : rest_.starts_with("\u202F") ? 3 : 0;
    if (rest_.size() < start + 2 || is_digit(rest_[start])) return 0;
    const std::string word = fold_case(rest_.substr(start, 4));
    const std::size_t length = word.ends_with(".m.") ? 4 : 2;
    if ((word[0] != 'a' && word[0] != 'p') || word[length / 2] != 'm') return 0;
    if (rest_.size() > start + length && is_lower(rest_[start + length])) return 0;  // America
    rest_.remove_prefix(start + length);
    return word[0];
  }

  bool set_time(int hour, int minute, double second, char half) {
    if (parts_.time || hour > (half == 0 ? 24 : 12) || minute > 59 || second >= 61) return false;
    if (half != 0) hour = hour % 12 + (half == 'p' ? 12 : 0);
    parts_.time = hour * 3600.0 + minute * 60.0 + second;
    return true;
  }

  /// Once a day with its full year has been read, any further number is the time.
  [[nodiscard]] bool has_full_day() const {
    return parts_.count + (parts_.month == 0 ? 0U : 1U) == 3 &&
           std::ranges::count(parts_.numbers, 4U, &digit_run::length) == 1;
  }

  bool take_time(int hour) {
    const std::string_view mark = rest_.substr(0, 1);
    const digit_run minute = take_digits(1);
    double second = 0;
    if (digit_follows(mark)) {
      second = take_digits(1).value;
      if (digit_follows(".,")) {
        const digit_run fraction = take_digits(1);
        second += fraction.value / powers_of_ten[std::min<std::size_t>(fraction.length, 9)];
      }
    }
    return minute.length == 2 && set_time(hour, minute.value, second, take_half_of_day());
  }

  bool add(digit_run run) {
    if (parts_.count == parts_.numbers.size()) return false;
    parts_.numbers[parts_.count++] = run;
    return true;
  }

  bool take_number() {
    const bool is_joined = std::exchange(is_joined_, false);
    const digit_run run = take_digits();
    const int high = run.value / 10000, middle = run.value / 100 % 100, low = run.value % 100;
    if (run.length == 8) return add({high, 4}) && add({middle, 2}) && add({low, 2});
    if (run.length == 6) return parts_.count == 3 && set_time(high, middle, low, 0);
    const bool is_time = has_full_day() && !is_joined;
    if (run.length == 4) return is_time ? set_time(middle, low, 0, 0) : add(run);
    if (run.length > 2) return false;
    // A whole time follows the year in SAS's 31JAN24:15:30:00.
    if (rest_.size() > 6 && rest_[0] == ':' && rest_[3] == ':' && rest_[6] == ':') return add(run);
    if (digit_follows(is_time ? ":.-h" : ":")) return take_time(run.value);
    const char half = take_half_of_day();
    return half == 0 && !is_time ? add(run) : set_time(run.value, 0, 0, half);
  }

  bool take_word() {
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word_part) - rest_.begin());
    const std::string_view typed = rest_.substr(0, length);
    const std::string word = fold_case(typed);
    rest_.remove_prefix(length);
    if (word == "q" || word == "w" || (word == "m" && parts_.count == 1 && digit_follows("01"))) {
      parts_.period = word[0];
      return true;
    }
    const bool has_number = parts_.count > 0 || parts_.time;
    if (has_number && is_among(word, {"t", "z", "st", "nd", "rd", "th", "of", "at", "de", "utc",
                                      "uhr", "年", "月", "日", "년", "월", "일"}))
      return true;
    if (const int month = month_named(word); month != 0 && parts_.month == 0) {
      parts_.month = month;
      parts_.month_leads = parts_.count == 0;
      return true;
    }
    if (parts_.time && has_full_day() && rest_.starts_with('/')) return skip_zone_name();
    const bool is_zone =
        word.size() <= 4 && (word.ends_with('t') ||
                             (has_full_day() && std::ranges::all_of(typed, is_upper)));  // GMT, MSK
    return (parts_.time && is_zone) || is_weekday(word);
  }

  /// Europe/Paris, [Europe/Paris] or (Central European Time).
  bool skip_zone_name() { return std::ranges::none_of(std::exchange(rest_, {}), is_digit); }

  bool take_separator() {
    if (parts_.time && digit_follows("+-")) {  // the zone's offset: the local clock is what counts
      take_digits(1);
      if (digit_follows(":")) take_digits(1);
      return true;
    }
    const char mark = rest_[0];
    if (parts_.time && has_full_day() && (mark == '(' || mark == '[')) return skip_zone_name();
    rest_.remove_prefix(1);
    is_joined_ = mark == '-' || mark == '.' || mark == '/';
    parts_.has_apostrophe |= mark == '\'';
    if (parts_.separator == 0 && (parts_.count > 0 || parts_.month > 0)) parts_.separator = mark;
    return std::string_view(" -/.,:'_").find(mark) != std::string_view::npos;
  }

  std::string_view rest_;
  date_parts parts_;
  bool is_joined_ = false;  // to the next number, as in the invoice 2024-01-31-0012
};

}  // namespace kbcc::detail
