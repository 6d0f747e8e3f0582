#include "table_flags.hpp"

#include <algorithm>
#include <stdexcept>

#include <kbcc/io/read_table.hpp>

#include "input.hpp"

namespace cli {
namespace {

/// A code is both a number and a category.
void require_role(const kbcc::encoding& columns, const std::vector<std::string>& named,
                  kbcc::column_kind role, const std::string& flag) {
  if (named.empty()) return;
  kbcc::table trained({.name = "the model's training table", .has_header = columns.has_header});
  for (const std::string& name :
       columns.columns.empty() ? kbcc::detail::wanted_names(columns, true) : columns.columns)
    trained.add_cells({.name = name});
  for (const std::string& given : named) {
    const std::string& name = trained.name(trained.find(given));
    const auto input = std::ranges::find(columns.inputs, name, &kbcc::input_column::name);
    if (input == columns.inputs.end() || input->kind() == role) continue;
    if (input->kind() == kbcc::column_kind::code && role != kbcc::column_kind::date) continue;
    kbcc::detail::fail("the model reads '", name, "' as a ", role_name(input->kind()),
                       "; to change that, give ", flag, " when you train");
  }
}

void add_markers(kbcc::cell_format& format, const std::vector<std::string>& markers) {
  for (const std::string& marker : markers) {
    format.missing.emplace_back(kbcc::detail::trim(marker));
    if (const auto number = kbcc::detail::read_typed_number(format.missing.back()))
      format.missing_numbers.push_back(number->value);
  }
}

}  // namespace

void check_table_flags(const table_flags& flags, const std::vector<std::string>& tables) {
  if (std::ranges::count(tables, "-") > 1)
    throw wrong_call("only one table can come from standard input");
  check_encoding(flags.encoding);
  judge_call([&] { kbcc::detail::validate(flags.reading); });
}

kbcc::model<> with_table_flags(const kbcc::model<>& model, const table_flags& flags) {
  using enum kbcc::column_kind;
  const kbcc::encoding_options& given = flags.columns;
  require_role(model.encoding(), given.categories, category, "--categories");
  require_role(model.encoding(), given.numbers, number, "--numbers");
  require_role(model.encoding(), given.dates, date, "--dates");
  if (given.missing.empty() && !given.date_order) return model;
  kbcc::encoding columns = model.encoding();
  for (kbcc::input_column& input : columns.inputs) {
    add_markers(input.format, given.missing);
    if (input.format.date && given.date_order) input.format.date->order = given.date_order;
  }
  for (kbcc::target_column& target : columns.targets) add_markers(target.format, given.missing);
  return {model.shared_network(), std::move(columns)};
}

const char* role_name(kbcc::column_kind kind) {
  using enum kbcc::column_kind;
  return kind == number     ? "number"
         : kind == date     ? "date"
         : kind == category ? "category"
                            : "number and code";
}

}  // namespace cli
