#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include <kbcc/data/detail/typed_number.hpp>

// Numbers with something around them: $12.50, 12 kg, 15%, (22.25), 0.12-, <0.1, 10+.
namespace kbcc::detail {

struct amount {
  typed_number number{};
  std::string_view digits{};  // a part of the cell
  std::string unit{};         // "kg", "$" or "$/hr"
  double multiple = 1;
  bool negative = false, minus_trails = false;
  bool is_bound = false;
  int beyond = 0;  // -1 after "<", and 1 after ">"

  /// A strict bound moves by 1 in its last digit, so that >20 stays apart from 20.
  [[nodiscard]] double value(char decimal) const {
    using enum decimal_mark;
    const bool thousands = number.mark == (decimal == ',' ? maybe_point : maybe_comma);
    const double size = thousands ? std::round(number.value * 1000) : number.value;
    const std::size_t places =
        thousands || number.mark == none ? 0 : digits.size() - 1 - digits.find_last_of(".,");
    return multiple * ((negative ? -size : size) +
                       beyond / powers_of_ten[std::min(places, powers_of_ten.size() - 1)]);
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
      text, {"$",   "€",   "£",   "¥",   "₹",   "₩",   "₽",   "₺",   "US$", "R$",  "A$",  "C$",
             "Rs.", "Rs",  "kr",  "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD",
             "NZD", "SEK", "NOK", "DKK", "PLN", "CZK", "BRL", "MXN", "ZAR", "AED", "HK$", "NZ$",
             "CA$", "AU$", "S$",  "Rp",  "₱",   "₪",   "₫",   "฿",   "₦",   "₴",   "￥"});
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

/// Removes the number that the text starts with. It ends at the last digit before any letter but
/// that of an exponent.
inline bool take_number(std::string_view& text, amount& found) {
  if (text.empty() || (!is_digit(text[0]) && text[0] != '.')) return false;
  auto letter = std::ranges::find_if(text, is_letter);
  const std::string_view rest(letter, text.end());
  if (is_among(rest.substr(0, 2), {"e+", "e-", "E+", "E-"}))
    letter = std::find_if(letter + 1, text.end(), is_letter);
  const auto end = static_cast<std::size_t>(letter - text.begin());
  found.digits = text.substr(0, text.find_last_of("0123456789", end) + 1);
  const auto number = read_typed_number(found.digits);
  if (!number) return false;
  found.number = *number;
  text = trim(text.substr(found.digits.size()));
  return true;
}

/// What K, M or bn stands for after a sum of money; otherwise 0.
inline double multiple_named(std::string_view text) {
  if (is_among(text, {"k", "K"})) return 1e3;
  if (is_among(text, {"m", "M"})) return 1e6;
  return is_among(text, {"B", "bn"}) ? 1e9 : 0;
}

inline std::optional<amount> read_amount(std::string_view text) {
  amount found;
  const std::string_view bound = take_prefix(text, {"<=", ">=", "≤", "≥", "<", ">"});
  found.is_bound = !bound.empty();
  found.beyond = bound == "<" ? -1 : bound == ">" ? 1 : 0;
  // Accountants write a loss in brackets, and a zero as a dash after the currency.
  const auto take_sign = [&] { return take_prefix(text, {"-", "−", "–", "+", "("}); };
  std::string_view sign = take_sign();
  const std::string_view currency = take_currency(text);
  found.unit = currency;
  if (!currency.empty() && sign.empty() && text == "-") return found;
  if (sign.empty()) sign = take_sign();
  if (!take_number(text, found)) return {};
  found.negative = !sign.empty() && sign != "+";

  take_prefix(text, {",-", ".-"});  // no cents
  if (sign == "(" && take_prefix(text, {")"}).empty()) {
    if (!text.ends_with(')')) return {};
    text = trim(text.substr(0, text.size() - 1));
  }
  if (sign.empty() && (text == "-" || text.starts_with("- "))) {
    found.negative = found.minus_trails = true;
    text = trim(text.substr(1));
  }
  found.is_bound |= !take_prefix(text, {"+"}).empty();
  if (text.empty()) return found;
  if (!currency.empty() && multiple_named(text) != 0)
    found.multiple = multiple_named(text);
  else if (is_unit_name(text))
    found.unit += text;
  else
    return {};
  return found;
}

}  // namespace kbcc::detail
