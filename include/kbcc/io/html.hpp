#pragma once

// A model, and the run that made it, as one HTML page that needs no other file and no script.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/detail/file.hpp>
#include <kbcc/io/detail/report/errors.hpp>
#include <kbcc/io/detail/report/learning.hpp>
#include <kbcc/io/detail/report/output_map.hpp>
#include <kbcc/io/detail/report/parts.hpp>
#include <kbcc/io/svg.hpp>
#include <kbcc/plot/size_path.hpp>

namespace kbcc {

/// What there is to show besides the model. Each is borrowed, and may be left out.
template <real Real = float>
struct report_options {
  std::string title = "A kbcc model";
  const table* training = nullptr;
  const table* test = nullptr;  // if given, the figures are drawn from these rows
  const history<Real>* run = nullptr;
  /// If that run was a `fit`: it says which of the phases made the model.
  const fit_summary* summary = nullptr;
  /// If it was a `minimize`: its path is drawn in place of the epochs of its many trials.
  const shrinkage<Real>* shrinking = nullptr;
};

namespace detail::html {

template <real Real>
std::string overview(const model<Real>& trained, const report_options<Real>& options,
                     const std::optional<evaluation>& training,
                     const std::optional<evaluation>& test) {
  std::string table = "<table>\n";
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) table += "<tr>" + text("th", name) + text("td", value) + "</tr>\n";
  };
  const auto names = [&](const auto& columns) {
    std::vector<std::string> all;
    all.reserve(columns.size());
    for (const auto& column : columns) all.push_back(column.name);
    return (trained.encoding().has_header ? ""
            : all.size() > 1              ? "columns "
                                          : "column ") +
           listed(all);
  };
  const auto scores = [](const evaluation& found) {
    return concat(found.rows, " rows: ",
                  found.task == task::classify
                      ? "accuracy " + percent(found.accuracy)
                      : "RMSE " + quantity(found.rmse) + ", R² " + number_label(found.r2, 4));
  };
  const network<Real>& net = trained.network();
  add("Inputs", names(trained.encoding().inputs));
  if (options.shrinking) add("Unused inputs", listed(options.shrinking->unused_inputs));
  add("Targets", names(trained.encoding().targets));
  add("Classes", listed(trained.classes()));
  add("Network",
      concat(count_of(net.hidden_units(), "hidden unit"), " in ", count_of(net.depth(), "layer"),
             "; ", count_of(net.weight_count(), "weight"),
             net.nesting() > 0 ? " outside its sources" : ""));
  if (training) add("Training", scores(*training));
  if (test) add("Test", scores(*test));
  if (const fit_summary* run = options.summary) {
    add("Run",
        concat("ended as ", to_string(run->reason), ", after ", count_of(run->epochs(), "epoch"),
               " and ", number_label(run->seconds, 3), " s"));
    for (const note& each : run->notes) add("Note", to_string(each));
  }
  return table + "</table>\n";
}

/// The rows that the figures are drawn from: all, unless there are too many classes or inputs to
/// hold a number for each.
template <real Real>
encoded_rows<Real> drawn_rows(const encoding& columns, const table& given) {
  constexpr std::size_t most_numbers = std::size_t{1} << 24, fewest_rows = 200;
  const std::size_t most =
      std::max(fewest_rows, most_numbers / (columns.network_inputs() + columns.network_outputs()));
  if (given.rows() <= most) return encode<Real>(columns, given);
  std::vector<std::size_t> chosen = sample(given.rows(), most);
  std::ranges::sort(chosen);
  chosen[0] = 0;  // the model may know it for a header
  return encode<Real>(columns, given.select(chosen));
}

template <real Real>
std::string shrinking(const shrinkage<Real>& found) {
  return text("p", "The squared error of the best network that was found of each size.") +
         wide(plot::size_path(found, ""));
}

}  // namespace detail::html

template <real Real>
std::string format_report(const model<Real>& trained, const report_options<Real>& options = {}) {
  namespace html = detail::html;
  const encoding& how = trained.encoding();
  const table* const given = options.test ? options.test : options.training;
  const encoded_rows<Real> rows =
      given ? html::drawn_rows<Real>(how, *given) : encoded_rows<Real>{};
  const std::string where = !given         ? ""
                            : options.test ? ", on the test rows"
                                           : ", on the training rows";

  std::optional<evaluation> training, test;
  if (options.training) training = evaluate(trained, *options.training);
  if (options.training && options.test) training->confusion.clear();  // it can be huge
  if (options.test) test = evaluate(trained, *options.test);

  std::string page = detail::concat(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n",
      html::text("title", options.title), "<style>", html::style_sheet, "</style></head><body>\n",
      html::text("h1", options.title), html::overview(trained, options, training, test));
  if (options.shrinking)
    page += html::section("How it shrank", html::shrinking(*options.shrinking));
  else if (options.run)
    page += html::section("How it learned",
                          html::learning(options.run->observations(),
                                         options.summary ? options.summary->path : std::nullopt));
  page += html::section("The network", html::wide(format_svg(trained)));
  if (given && how.task() == task::classify)
    page += html::section("Confusion" + where, html::confusion(test ? *test : *training));
  if (given && how.task() == task::regress)
    page += html::section("Residuals" + where,
                          html::residuals(trained, rows.data, (test ? test : training)->rows));
  if (html::has_output_map(how))
    page += html::section("The output map" + where, html::output_map(trained, rows).markup());
  page +=
      html::section("What each part contributes" + where, html::part_table(trained, rows).markup());
  return page + "</body></html>\n";
}

/// Writes the whole file, or throws and leaves the old one as it was.
template <real Real>
void save_report(const model<Real>& trained, const std::filesystem::path& path,
                 const report_options<Real>& options = {}) {
  detail::write_file(path, format_report(trained, options));
}

}  // namespace kbcc
