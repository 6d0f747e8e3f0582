#pragma once

// A model as one C99 file, which allocates nothing and needs only math.h.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/detail/file.hpp>
#include <kbcc/io/detail/c_row.hpp>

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
        doubles_(needs_double(exported)),
        tables_(prefix) {}

  std::string write() {
    c_network<Real> networks(prefix_);
    const auto top = networks.add(model_.network());
    std::string body =
        concat("  ", inner, " v[", top.room, "];\n", c_row<Real>(how_, doubles_, tables_).write());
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
        " *\n * Memory: ", tables_.bytes() + networks.constant_bytes(),
        " bytes of constants, beside any labels; ", top.room * sizeof(Real),
        " bytes of stack, beside ", model_.network().nesting() + 3,
        " small frames\n * and those of math.h. No heap, and no state between calls.\n */\n\n",
        code(concat("#include <math.h>\n\nenum { @_inputs = ", how_.inputs.size(),
                    ", @_answers = ", answers, " };\n", signature, ";\n")),
        labels(), networks.code(), tables_.code(),
        code(concat('\n', signature, " {\n", body, "}\n")));
  }

 private:
  static constexpr std::string_view inner = c_row<Real>::inner;

  [[nodiscard]] std::string code(std::string_view text) const {
    return c_code(text, prefix_, doubles_);
  }
  [[nodiscard]] std::string number(double value) const { return c_number(value, doubles_); }

  [[nodiscard]] std::string labels() const {
    if (how_.classes.empty()) return {};
    std::string text = code(
        "extern const char *const @_classes[@_answers];\n\n"
        "const char *const @_classes[@_answers] = {\n");
    for (const std::string& label : how_.classes)
      text += concat("  ", detail::quoted(label), ",\n");
    return text + "};\n";
  }

  std::string write_targets() {
    const target_lists targets(how_, doubles_);
    tables_.add("target_centre", targets.centre, doubles_);
    tables_.add("target_spread", targets.spread, doubles_);
    std::string text =
        "  for (long k = 0; k < @_answers; ++k) {\n"
        "    answer[k] = @_target_centre[k] + @_target_spread[k] * ($)out[k];\n";
    if (has_floor(how_)) {
      tables_.add("target_floor", targets.floor, doubles_);
      text += "    if (answer[k] < @_target_floor[k]) answer[k] = @_target_floor[k];\n";
    }
    return text + "  }\n  return 0;\n";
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
  c_tables tables_;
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
