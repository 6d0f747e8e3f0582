#pragma once

// The C statements that turn `row` into the network's inputs in `v`, and the tables that they read.

#include <algorithm>
#include <cstddef>
#include <numbers>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/io/detail/c_network.hpp>
#include <kbcc/io/detail/row_expansion.hpp>

namespace kbcc::detail {

/// Constant arrays, whose names start with the prefix.
class c_tables {
 public:
  explicit c_tables(std::string prefix) : prefix_(std::move(prefix)) {}
  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  void add(std::string_view name, std::span<const double> values, bool doubles) {
    define(doubles ? "double" : "float", name, c_list(values, doubles));
    bytes_ += values.size() * (doubles ? sizeof(double) : sizeof(float));
  }
  void add_indices(std::string_view name, std::span<const double> values) {
    define("long", name, c_index_list(values));
    bytes_ += values.size() * c_long_bytes;
  }

  /// Joins the steps' own lists. That of step i runs from NAME_start[i] up to NAME_start[i + 1].
  /// Returns false, and adds nothing, if they are all empty.
  template <std::ranges::range Steps, std::invocable<const std::ranges::range_value_t<Steps>&> Part>
  bool add_joined(std::string_view name, const Steps& steps, const Part& part, bool doubles) {
    std::vector<double> all, starts{0};
    for (const auto& step : steps) {
      const auto& own = std::invoke(part, step);
      all.insert(all.end(), own.begin(), own.end());
      starts.push_back(static_cast<double>(all.size()));
    }
    if (all.empty()) return false;
    add(name, all, doubles);
    add_indices(concat(name, "_start"), starts);
    return true;
  }

 private:
  void define(std::string_view type, std::string_view name, std::string_view list) {
    code_ += concat("\nstatic const ", type, ' ', prefix_, '_', name, "[] = ", list, ";\n");
  }

  std::string prefix_, code_;
  std::size_t bytes_ = 0;
};

/// The text is for `c_code`. `doubles` tells the type of the row, and `Real` that of `v`.
template <real Real>
class c_row {
 public:
  static constexpr std::string_view inner = sizeof(Real) == 4 ? "float" : "double";

  c_row(const encoding& columns, bool doubles, c_tables& tables)
      : steps_(columns, doubles), doubles_(doubles), tables_(tables) {}

  std::string write() {
    const std::string numbers = steps_.numbers.empty() ? "" : read_numbers();
    return numbers + (steps_.lookups.empty() ? "" : read_lookups());
  }

 private:
  /// The head of a loop over the steps, with the step's number in `x` and its inputs at `to`.
  template <std::ranges::range Steps>
  std::string loop_over(const Steps& steps, std::string_view name) {
    using step = std::ranges::range_value_t<Steps>;
    tables_.add_indices(concat(name, "_column"), list_of(steps, &step::column));
    tables_.add_indices(concat(name, "_input"), list_of(steps, &step::input));
    return concat("  for (long i = 0; i < ", steps.size(), "; ++i) {\n    const $ x = row[@_", name,
                  "_column[i]];\n    ", inner, " *to = v + @_", name, "_input[i];\n");
  }

  void number_table(std::string_view name, double number_step::* part) {
    tables_.add(name, list_of(steps_.numbers, part), doubles_);
  }

  std::string read_numbers() {
    const std::vector<number_step>& steps = steps_.numbers;
    std::string text = loop_over(steps, "number");
    number_table("centre", &number_step::centre);
    number_table("factor", &number_step::factor);
    number_table("shift", &number_step::shift);
    number_table("fill", &number_step::fill);
    text +=
        "    $ value = (x - @_centre[i]) * @_factor[i] + @_shift[i];\n"
        "    int blank = isnan(x) != 0;\n";
    if (tables_.add_joined("marker", steps, &number_step::markers, doubles_))
      text +=
          "    for (long k = @_marker_start[i]; k < @_marker_start[i + 1]; ++k)\n"
          "      blank = blank || x == @_marker[k];\n";
    if (steps_.has_bounds) {
      number_table("low", &number_step::low);
      number_table("high", &number_step::high);
      text += concat(
          "    if (value < @_low[i] || value > @_high[i]) {\n"
          "      const $ bound = value < @_low[i] ? @_low[i] : @_high[i];\n"
          "      const $ excess = log1p`(log1p`(fmin`(fabs`(value - bound), ",
          c_number(farthest_excess, doubles_),
          ")));\n      value = value < bound ? bound - excess : bound + excess;\n    }\n");
    }
    text += concat("    *to = (", inner, ")(blank ? @_fill[i] : value);\n");
    if (tables_.add_joined("period", steps, &number_step::periods, doubles_))
      text += concat(
          "    for (long k = @_period_start[i]; k < @_period_start[i + 1]; ++k) {\n"
          "      const $ angle = ",
          c_number(2 * std::numbers::pi, doubles_),
          " * (x / @_period[k] - floor`(x / @_period[k]));\n", "      *++to = (", inner,
          ")(blank ? 0 : sin`(angle));\n", "      *++to = (", inner,
          ")(blank ? 0 : cos`(angle));\n    }\n");
    if (std::ranges::any_of(steps, &number_step::flag)) {
      tables_.add_indices("has_flag", list_of(steps, &number_step::flag));
      text += concat("    if (@_has_flag[i]) to[1] = (", inner, ")blank;\n");
    }
    return text + "  }\n";
  }

  std::string read_lookups() {
    const std::vector<lookup_step>& steps = steps_.lookups;
    std::string text = loop_over(steps, "category");
    tables_.add_indices("count", list_of(steps, &lookup_step::count));
    tables_.add_indices("blank", list_of(steps, &lookup_step::blank));
    tables_.add_indices("width", list_of(steps, &lookup_step::width));
    tables_.add_indices("one_hot", list_of(steps, &lookup_step::one_hot));
    tables_.add_joined("vector", steps, &lookup_step::table, sizeof(Real) == 8);
    text += R"(    const long count = @_count[i];
    long index = isnan(x) ? @_blank[i] : x >= 0 && x < ($)count && x == floor`(x) ? (long)x : count;
)";
    if (tables_.add_joined("code", steps, &lookup_step::codes, doubles_))
      text += R"(    if (@_code_start[i] < @_code_start[i + 1]) {
      const $ *const codes = @_code + @_code_start[i];
      index = 0;
      for (long end = count; end - index > 1;) {
        const long middle = (index + end) / 2;
        if (x < codes[middle]) end = middle; else index = middle;
      }
      if (x != codes[index]) index = count;
    }
)";
    return text +
           R"(    const long first = @_vector_start[i] + (@_one_hot[i] ? 0 : index * @_width[i]);
    for (long k = 0; k < @_width[i]; ++k)
      to[k] = !@_one_hot[i] || index == count ? @_vector[first + k] : k == index ? 1 : 0;
  }
)";
  }

  row_expansion steps_;
  bool doubles_;
  c_tables& tables_;
};

}  // namespace kbcc::detail
