#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>

#include <kbcc/data/detail/typed_number.hpp>

// Numbers with something around them: $12.50, 12 kg, 15%, (22.25), <0.1, 10+.
namespace kbcc::detail {

struct amount {
  typed_number number{};
  std::string_view digits{}, unit{};  // parts of the cell
  bool negative = false;
  bool is_bound = false;
  int beyond = 0;  // -1 after "<", and 1 after ">"

  /// A strict bound moves by 1 in its last digit, so that >20 stays apart from 20.
  [[nodiscard]] double value(char decimal) const {
    using enum decimal_mark;
    const bool thousands = number.mark == (decimal == ',' ? maybe_point : maybe_comma);
    const double size = thousands ? std::round(number.value * 1000) : number.value;
    const std::size_t places =
        thousands || number.mark == none ? 0 : digits.size() - 1 - digits.find_last_of(".,");
    return (negative ? -size : size) +
           beyond / powers_of_ten[std::min(places, powers_of_ten.size() - 1)];
  }
};

/// Removes the first of `prefixes` that the text starts with, and any spaces after it.
inline std::string_view take_prefix(std::string_view& text,
                                    std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text = trim(text.substr(prefix.size()));
    return prefix;
  }
  return {};
}

inline std::string_view take_currency(std::string_view& text) {
  return take_prefix(
      text, {"$",   "€",  "£",  "¥",   "₹",   "₩",   "₽",   "₺",   "US$", "R$",  "A$",  "C$",
             "Rs.", "Rs", "kr", "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD"});
}

inline bool is_currency(std::string_view unit) {
  return !take_currency(unit).empty() && unit.empty();
}

/// "kg", "%", "km/h" or "m2", but not the rest of a code such as 12-B7.
inline bool is_unit_name(std::string_view text) {
  constexpr std::size_t longest = 12;
  if (text.ends_with("m2") || text.ends_with("m3")) text.remove_suffix(1);
  return text.size() <= longest && std::ranges::none_of(text, is_digit) &&
         (is_letter(text[0]) || !is_ascii(text[0]) || text.find_first_of("%$/") == 0);
}

/// "year" and "years" are one unit, but "m" and "ms" are two.
inline std::string_view singular(std::string_view unit) {
  return unit.size() > 2 && unit.ends_with('s') ? unit.substr(0, unit.size() - 1) : unit;
}

inline std::optional<amount> read_amount(std::string_view text) {
  amount found;
  if (text.starts_with('(') && text.ends_with(')')) {  // as accountants write a loss
    found.negative = true;
    text = trim(text.substr(1, text.size() - 2));
  }
  const std::string_view bound = take_prefix(text, {"<=", ">=", "≤", "≥", "<", ">"});
  found.is_bound = !bound.empty();
  found.beyond = bound == "<" ? -1 : bound == ">" ? 1 : 0;
  const auto take_sign = [&] {
    const std::string_view sign = take_prefix(text, {"-", "−", "+"});
    found.negative |= !sign.empty() && sign != "+";
    return !sign.empty();
  };
  const bool is_signed = take_sign();
  found.unit = take_currency(text);
  if (!is_signed) take_sign();
  if (text.empty() || (!is_digit(text[0]) && text[0] != '.')) return {};

  // The number ends at the last digit before any letter.
  const auto letter =
      static_cast<std::size_t>(std::ranges::find_if(text, is_letter) - text.begin());
  found.digits = text.substr(0, text.find_last_of("0123456789", letter) + 1);
  const auto number = read_typed_number(found.digits);
  if (!number) return {};
  found.number = *number;
  text = trim(text.substr(found.digits.size()));
  found.is_bound |= !take_prefix(text, {"+"}).empty();
  if (text.empty()) return found;
  if (!found.unit.empty() || !is_unit_name(text)) return {};
  found.unit = text;
  return found;
}

}  // namespace kbcc::detail
