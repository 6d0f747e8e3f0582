#pragma once

// What the user can say about a table. Inference proposes whatever is left unsaid.

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <kbcc/data/encoding.hpp>

namespace kbcc {

/// How a text becomes cells.
struct read_options {
  std::optional<bool> header{};     // whether the first row names the columns
  std::optional<char> separator{};  // ' ' stands for any run of spaces
  std::optional<char> decimal{};    // '.' or ','; it overrules a model's own number style too
};

/// What the cells mean. Columns are given by name, or by number from 1.
struct encoding_options {
  std::vector<std::string> targets{};  // empty for the table's default
  std::vector<std::string> ignore{};
  std::string weight_column{};
  std::optional<kbcc::task> task{};  // by default, the target's values decide
  bool scale_inputs = true;          // otherwise numbers are neither scaled nor bounded

  std::vector<std::string> categories{};
  std::vector<std::string> numbers{};  // only numbers: no dates, codes or listed markers
  std::vector<std::string> dates{};
  std::vector<std::string> missing{};  // texts or numbers that mark a missing cell, in any column
  std::optional<kbcc::date_order> date_order{};
  std::string groups{};           // a column that is no input: rows that belong together
  std::vector<double> weights{};  // one for each row, in place of `weight_column`
};

namespace detail {

/// Designated initializers cannot name the members of a base, so each struct of options declares
/// these itself.
template <class Options>
concept has_column_options = requires(Options options) { options.weight_column; };

template <has_column_options Options>
auto column_options(Options& of) {
  return std::tie(of.targets, of.ignore, of.task, of.weights, of.weight_column, of.categories,
                  of.numbers, of.dates, of.missing, of.date_order, of.groups);
}

}  // namespace detail

/// Copies the options on columns between `encoding_options`, `fit_options` and `minimize_options`.
template <detail::has_column_options From, detail::has_column_options To>
void copy_column_options(const From& from, To& to) {
  detail::column_options(to) = detail::column_options(from);
}

}  // namespace kbcc
