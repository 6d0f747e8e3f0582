#pragma once

// A model as one C99 file, which allocates nothing and needs only math.h.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/detail/file.hpp>
#include <kbcc/io/detail/c_network.hpp>

namespace kbcc {

struct c_options {
  std::string prefix = "model";  // of every name in the file, as in model_predict

  void validate() const {
    const auto letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    const auto allowed = [&](char c) { return letter(c) || detail::is_digit(c) || c == '_'; };
    if (prefix.empty() || !letter(prefix[0]) || !std::ranges::all_of(prefix, allowed))
      detail::fail("prefix must be a letter followed by letters, digits or underscores, got ",
                   detail::in_quotes(prefix));
  }
};

namespace detail {

/// The function that callers see: a raw row into `v`, the network, and `v` into the answer.
template <real Real>
class c_interface {
 public:
  c_interface(const model<Real>& exported, const std::string& prefix)
      : model_(exported),
        how_(exported.encoding()),
        prefix_(prefix),
        doubles_(needs_double(exported)) {}

  std::string write() {
    c_network<Real> networks(prefix_);
    const auto top = networks.add(model_.network());
    std::string body = concat("  ", inner, " v[", top.room, "];\n", read_row());
    body += concat("  ", top.name, "(v);\n  const ", inner, " *const out = v + ", top.first_output,
                   ";\n", how_.classes.empty() ? write_targets() : write_classes());
    const std::size_t answers = std::max(how_.classes.size(), how_.targets.size());
    const std::string signature = "int @_predict(const $ row[@_inputs], $ answer[@_answers])";
    return concat(
        code("/* A neural network exported by kbcc, in C99. Link it with -lm.\n *\n"),
        code(how_.classes.empty()
                 ? " * @_predict writes the targets to the answer, and returns 0.\n"
                 : " * @_predict writes each class's probability to the answer, and returns the\n"
                   " * number of the likeliest, whose label is in @_classes.\n"),
        " *\n", describe_columns(how_, " * "),
        " *\n * Memory: ", bytes_ + networks.constant_bytes(),
        " bytes of constants, beside any labels; ", top.room * sizeof(Real),
        " bytes of stack, beside ", model_.network().nesting() + 3,
        " small frames\n * and those of math.h. No heap, and no state between calls.\n */\n\n",
        code(concat("#include <math.h>\n\nenum { @_inputs = ", how_.inputs.size(),
                    ", @_answers = ", answers, " };\n", signature, ";\n")),
        labels(), networks.code(), tables_, code(concat('\n', signature, " {\n", body, "}\n")));
  }

 private:
  static constexpr std::string_view inner = sizeof(Real) == 4 ? "float" : "double";

  [[nodiscard]] std::string code(std::string_view text) const {
    return c_code(text, prefix_, doubles_);
  }
  [[nodiscard]] std::string number(double value) const { return c_number(value, doubles_); }

  void table(std::string_view name, const std::vector<double>& values) {
    tables_ +=
        code(concat("\nstatic const $ @_", name, "[] = ")) + c_list(values, doubles_) + ";\n";
    bytes_ += values.size() * (doubles_ ? 8 : 4);
  }

  [[nodiscard]] std::string labels() const {
    if (how_.classes.empty()) return {};
    std::string text = code(
        "extern const char *const @_classes[@_answers];\n\n"
        "const char *const @_classes[@_answers] = {\n");
    for (const std::string& label : how_.classes)
      text += concat("  ", detail::quoted(label), ",\n");
    return text + "};\n";
  }

  std::string read_row() {
    const input_tables inputs(how_, doubles_);
    table("centre", inputs.centre);
    table("factor", inputs.factor);
    table("shift", inputs.shift);
    table("fill", inputs.fill);
    std::string text =
        concat("  for (long i = 0; i < ", inputs.fill.size(), "; ++i) {\n", "    const $ x = row[",
               inputs.has_categories() ? "(long)@_column[i]" : "i",
               "];\n    $ value = (x - @_centre[i]) * @_factor[i] + @_shift[i];\n"
               "    int missing = isnan(x);\n");
    if (inputs.has_bounds) {
      table("low", inputs.low);
      table("high", inputs.high);
      text += concat(
          "    const $ bound = fmin`(fmax`(value, @_low[i]), @_high[i]);\n"
          "    const $ excess = log1p`(log1p`(fmin`(fabs`(value - bound), ",
          number(farthest_excess),
          ")));\n    value = value < bound ? bound - excess : bound + excess;\n");
    }
    if (inputs.has_categories()) {
      table("column", inputs.column);
      table("category", inputs.category);
      table("categories", inputs.categories);
      text +=
          "    if (@_categories[i] > 0) {\n"
          "      missing = missing || x < 0 || x >= @_categories[i] || x != floor`(x);\n"
          "      value = x == @_category[i] ? 1 : 0;\n    }\n";
    }
    return concat(text, "    v[i] = (", inner, ")(missing ? @_fill[i] : value);\n  }\n");
  }

  std::string write_targets() {
    table("target_centre", of_targets(how_, &scaling::centre));
    table("target_spread", of_targets(how_, &scaling::spread));
    return "  for (long k = 0; k < @_answers; ++k)\n"
           "    answer[k] = @_target_centre[k] + @_target_spread[k] * ($)out[k];\n  return 0;\n";
  }

  /// As `decoder` does.
  [[nodiscard]] std::string write_classes() const {
    if (how_.classes.size() == 1) return "  (void)out;\n  answer[0] = 1;\n  return 0;\n";
    const logistic_form range = model_.network().output_block().function().range();
    const auto share = [&](std::string_view k) {
      return concat("fmin`(fmax`((($)out[", k, "] - ", number(range.low), ") / ",
                    number(range.high - range.low), ", 0), 1)");
    };
    if (how_.classes.size() == 2)
      return concat("  answer[1] = ", share("0"),
                    ";\n  answer[0] = 1 - answer[1];\n"
                    "  return answer[1] > answer[0];\n");
    return concat(
        "  int best = 0;\n  $ sum = 0;\n  for (int k = 0; k < @_answers; ++k) {\n"
        "    sum += answer[k] = ",
        share("k"), " + ", number(1e-30),
        ";\n"
        "    if (out[k] > out[best]) best = k;\n  }\n"
        "  for (int k = 0; k < @_answers; ++k) answer[k] /= sum;\n  return best;\n");
  }

  const model<Real>& model_;
  const encoding& how_;
  const std::string& prefix_;
  bool doubles_;
  std::string tables_;
  std::size_t bytes_ = 0;
};

}  // namespace detail

/// The file's opening comment gives the order of columns, categories and classes, and its memory.
template <real Real>
std::string format_c(const model<Real>& exported, const c_options& options = {}) {
  options.validate();
  return detail::c_interface<Real>(exported, options.prefix).write();
}

template <real Real>
void save_c(const model<Real>& exported, const std::filesystem::path& path,
            const c_options& options = {}) {
  detail::write_file(path, format_c(exported, options));
}

}  // namespace kbcc
