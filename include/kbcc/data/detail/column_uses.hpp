#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/infer_inputs.hpp>
#include <kbcc/data/schema.hpp>

// The user's options, turned into columns and rows.
namespace kbcc::detail {

struct column_uses {
  index_list targets{}, inputs{};
  std::vector<column_role> roles{};  // for each of the table's columns
};

[[gnu::cold]] inline std::vector<column_role> given_roles(const table& data,
                                                          const encoding_options& options) {
  std::vector<column_role> roles(data.columns());
  const auto give = [&](const std::vector<std::string>& names, column_role role) {
    for (const std::string& name : names) {
      const std::size_t c = data.find(name);
      if (roles[c] != column_role::unsaid && roles[c] != role)
        fail(column_label(data, c), " can be only one of numbers, categories and dates");
      roles[c] = role;
    }
  };
  give(options.numbers, column_role::numbers);
  give(options.categories, column_role::categories);
  give(options.dates, column_role::dates);
  return roles;
}

[[gnu::cold]] inline column_uses assign_columns(const table& data,
                                                const encoding_options& options) {
  std::vector<std::string_view> use(data.columns());
  const auto claim = [&](std::size_t c, std::string_view purpose) {
    if (!use[c].empty() && (use[c] != purpose || purpose == "a target"))
      fail(column_label(data, c), " cannot be both ", use[c], " and ", purpose);
    use[c] = purpose;
  };
  column_uses result{.roles = given_roles(data, options)};
  for (const std::string& name : options.ignore) claim(data.find(name), "ignored");
  if (!options.groups.empty() && use[data.find(options.groups)].empty())
    claim(data.find(options.groups), "the groups");
  if (!options.weight_column.empty()) claim(data.find(options.weight_column), "the weight");
  for (const std::string& name : options.targets) result.targets.push_back(data.find(name));
  if (options.targets.empty()) {
    for (const std::size_t c : data.default_targets())
      if (use[c].empty()) result.targets.push_back(c);
    for (std::size_t c = data.columns(); c > 0 && result.targets.empty(); --c)
      if (use[c - 1].empty()) result.targets.push_back(c - 1);
    if (result.targets.empty()) fail(data.origin().name, " has no column left to be the target");
  }
  for (const std::size_t c : result.targets) {
    claim(c, "a target");
    if (result.roles[c] == column_role::dates)
      fail(column_label(data, c), " cannot be both dates and a target");
  }
  for (std::size_t c = 0; c < data.columns(); ++c)
    if (use[c].empty()) result.inputs.push_back(c);
  return result;
}

/// The task that the options or the targets' roles call for, if any.
[[gnu::cold]] inline std::optional<task> given_task(const table& data, const column_uses& uses,
                                                    std::optional<task> asked) {
  for (const std::size_t c : uses.targets) {
    if (uses.roles[c] == column_role::unsaid) continue;
    const task implied = uses.roles[c] == column_role::numbers ? task::regress : task::classify;
    if (asked && asked != implied)
      fail("the role given to the target, ", column_label(data, c), ", contradicts the task");
    asked = implied;
  }
  if (uses.targets.size() == 1) return asked;
  if (asked == task::classify)
    fail("classes need exactly one target column, got ", uses.targets.size());
  return task::regress;
}

/// One for each row, from the options or else from the file; or none.
inline const std::vector<double>& listed_weights(const table& data,
                                                 const encoding_options& options) {
  const bool given = !options.weights.empty() || !options.weight_column.empty();
  return given ? options.weights : data.origin().weights;
}

/// All rows but those of weight 0, which must affect nothing.
[[gnu::cold]] inline index_list weighted_rows(const table& data, const encoding_options& options) {
  const std::vector<double>& weights = listed_weights(data, options);
  if (!weights.empty() && weights.size() != data.rows())
    fail("there are ", data.rows(), " rows but ", weights.size(), " row weights");
  index_list rows = all_rows_of(data);
  if (!weights.empty()) std::erase_if(rows, [&](std::size_t row) { return weights[row] == 0; });
  if (!options.weight_column.empty()) {
    const column& cells = data.cells(data.find(options.weight_column));
    std::erase_if(rows, [&](std::size_t row) {
      return cells.kind(row) == cell_kind::number && cells.numbers[row] == 0;
    });
  }
  if (rows.empty()) fail(data.origin().name, ": every row has a weight of 0");
  return rows;
}

}  // namespace kbcc::detail
