#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <kbcc/data/dataset_view.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/data/note.hpp>
#include <kbcc/data/table.hpp>
#include <kbcc/loss/loss_function.hpp>
#include <kbcc/network/network.hpp>
#include <kbcc/training/category_vectors.hpp>

namespace kbcc {

/// A table as plain numbers, and the network that learning starts from.
template <real Real = float>
struct problem {
  const table& source;
  encoding how;
  network<Real> start;  // the caller's model, or else the inputs wired to the outputs by 0s
  loss_function<Real> loss;
  bool starts_trained = false;  // `start` is the caller's model, and has these very outputs
  dataset<Real> data{};
  std::vector<std::size_t> table_rows{};  // the table's row for each of the data's
  std::optional<dataset<Real>> validation{};
  /// For each row, the first of those that must share its fold; empty if each is on its own.
  std::vector<std::size_t> groups{};
  /// The columns whose vectors are to be learned. Those are 0 here, and so are their inputs in
  /// `data`.
  std::vector<category_vectors<Real>> lookups{};
  std::vector<std::size_t> column_of_input{};  // for each network input, among `how.inputs`
  std::vector<double> means{};                 // likewise; roughly
  std::vector<std::size_t> numbers{};          // the network inputs that are continuous
  std::vector<std::vector<Real>> samples{};    // of each of those, in rising order
  std::size_t varying_inputs = 1;              // the network inputs that are not constant
  std::vector<note> notes{};

  [[nodiscard]] bool classifies() const { return how.task() == task::classify; }
  /// The value below which about this share of the rows lie, for one of `numbers`.
  [[nodiscard]] double quantile(std::size_t number, double share) const {
    const std::vector<Real>& sample = samples[number];
    return sample[static_cast<std::size_t>(
        std::lround(share * static_cast<double>(sample.size() - 1)))];
  }
  /// For messages: "line 7".
  [[nodiscard]] std::string place(std::size_t row) const {
    return source.place(std::min(table_rows[row], source.rows() - 1));
  }
};

}  // namespace kbcc
