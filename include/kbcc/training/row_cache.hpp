#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/data/dataset_view.hpp>
#include <kbcc/detail/archive.hpp>
#include <kbcc/random.hpp>
#include <kbcc/training/data_checks.hpp>
#include <kbcc/training/panels.hpp>
#include <kbcc/training/row_list.hpp>

namespace kbcc::detail {

/// The training rows as kernels want them. Its columns are the inputs and, in a cascade, each
/// recruit's values. The inputs are kept in panels too, unless they are borrowed or are wanted
/// `by_rows`.
template <real Real>
class row_cache {
 public:
  std::size_t rows = 0;
  panels<Real> targets;
  panels<Real> weights;  // scaled to a mean of 1

  row_cache() = default;

  /// With `mixer`, the rows are stored in random order, so that any run of them is a fair sample.
  /// Classes stay as indices, in the one column of `targets`, until `expand_classes`.
  row_cache(const dataset_view<Real>& data, random_generator* mixer, bool by_rows)
      : rows(data.rows()),
        weights(rows, 1),
        inputs_(data.inputs()),
        classes_(data.whole().classes) {
    if (mixer) order_ = mixer->permutation(rows);
    weigh(data);
    std::vector<std::size_t> places(rows);
    for (std::size_t r = 0; r < rows; ++r) places[r] = data.place(origin(r));

    row_list<Real> answers(data.whole().targets, places);
    row_list<Real> questions(data.whole().inputs, std::move(places));
    targets = in_panels(answers);
    if (!data.borrowed() && !by_rows) {
      columns_ = in_panels(questions);
      return;
    }
    columns_ = {rows, 0};
    input_rows_ = std::move(questions);
    if (!data.borrowed()) input_rows_.copy_rows();
    if (!by_rows) return;
    target_rows_ = std::move(answers);
    target_rows_.copy_rows();
  }

  [[nodiscard]] std::size_t tiles() const { return columns_.count(); }
  /// Rows in the fullest tile.
  [[nodiscard]] std::size_t tile_height() const { return std::min(rows, tile_rows); }

  /// The scratch that `read` needs for so many columns, of the table's own tiles or of others.
  [[nodiscard]] std::size_t room_for(std::size_t columns, bool own_tiles = true) const {
    return own_tiles && listed() == 0 ? 0 : columns;
  }
  /// The first `count` columns of some rows. It takes what room it needs from `spare`.
  tile<const Real> read(instruction_set set, const strips& which, std::size_t count,
                        tile<Real>& spare) const {
    if (room_for(count, !which.starts) == 0) return columns_[which.index].slice(0, count);
    const tile<Real> room = take(spare, count);
    gather_columns(set, which, room);
    return room;
  }
  /// Where the tile after `t` lies, if that is worth fetching ahead of a `read`; else null.
  [[nodiscard]] const Real* upcoming(std::size_t t) const {
    return listed() == 0 ? columns_.upcoming(t) : nullptr;
  }

  void gather_columns(instruction_set set, const strips& which, const tile<Real>& into) const {
    if (listed() > 0) input_rows_.gather(set, which, into.slice(0, listed()));
    if (into.columns > listed())
      columns_.gather(which, into.slice(listed(), into.columns - listed()));
  }
  void gather_targets(instruction_set set, const strips& which, const tile<Real>& into) const {
    const tile<Real> stored = classes_ > 0 ? into.slice(0, 1) : into;
    if (target_rows_.width() > 0)
      target_rows_.gather(set, which, stored);
    else
      targets.gather(which, stored);
    if (classes_ == 0) return;
    clear(into.slice(1, classes_ - 1));
    for (std::size_t r = 0; r < into.rows; ++r)
      into(r, static_cast<std::size_t>(std::exchange(into(r, 0), 0))) = 1;
  }

  /// Gives `targets` a column for each output.
  void expand_classes(instruction_set set) {
    if (classes_ == 0) return;
    panels<Real> expanded(rows, classes_);
    for (std::size_t t = 0; t < expanded.count(); ++t) gather_targets(set, {t}, expanded[t]);
    targets = std::move(expanded);
    target_rows_ = {};
    classes_ = 0;
  }

  /// The row of the data that is kept as `row`.
  [[nodiscard]] std::size_t origin(std::size_t row) const {
    return order_.empty() ? row : order_[row];
  }

  /// Makes room for recruits' values, up to so many columns in all.
  void set_columns(std::size_t count) { columns_.set_columns(count - listed()); }
  tile<Real> recruit_values(std::size_t t, std::size_t first, std::size_t count) {
    return columns_[t].slice(first - listed(), count);
  }

  /// `given` is in the data set's order. Returns the targets and their weights, for the goal.
  dataset<Real> reweigh(std::span<const Real> given) {
    if (given.size() != rows) fail("there are ", rows, " rows but ", given.size(), " row weights");
    check_row_weights(given);
    dataset<Real> aim{xt::xtensor<Real, 2>::from_shape({rows, 0}),
                      xt::xtensor<Real, 2>::from_shape({rows, targets[0].columns}),
                      {given.begin(), given.end()},
                      classes_};
    weigh(aim);
    for (std::size_t r = 0; r < rows; ++r)
      for (std::size_t o = 0; o < aim.targets.shape(1); ++o)
        aim.targets(origin(r), o) = targets.at(r, o);
    return aim;
  }

  /// Row after row, however they are kept, and without the values of recruits, which can be
  /// computed again. A cache that is being loaded never borrows.
  void exchange(archive& io) {
    const auto cells = [&](panels<Real>& table, const row_list<Real>& list, std::size_t width) {
      for (std::size_t r = 0; r < rows && list.width() > 0; ++r)
        io.bytes(const_cast<Real*>(list[r]), width * sizeof(Real));
      for (std::size_t r = 0; r < rows && list.width() == 0; ++r)
        for (std::size_t c = 0; c < width; ++c) io(table.at(r, c));
    };
    if (rows == 0) return;
    expand_classes(best_instruction_set());
    cells(columns_, input_rows_, inputs_);
    cells(targets, target_rows_, targets[0].columns);
    if (io.loading() && target_rows_.width() > 0) targets = in_panels(target_rows_);
    cells(weights, {}, 1);
    for (std::size_t r = 0; r < rows; ++r) archive::require(weights.at(r, 0) >= 0);
    io.empty_or(rows, order_);
    for (const std::size_t row : order_) archive::require(row < rows);
  }

 private:
  /// The columns that are not in panels.
  [[nodiscard]] std::size_t listed() const { return input_rows_.width(); }
  [[nodiscard]] panels<Real> in_panels(const row_list<Real>& list) const {
    panels<Real> table(rows, list.width());
    const instruction_set set = best_instruction_set();  // copying is exact on any
    for (std::size_t t = 0; t < table.count(); ++t) list.gather(set, {t}, table[t]);
    return table;
  }

  void weigh(const dataset_view<Real>& data) {
    const double mean = total_weight(data) / static_cast<double>(rows);
    for (std::size_t r = 0; r < rows; ++r)
      weights.at(r, 0) = static_cast<Real>(data.weight(origin(r)) / mean);
  }

  panels<Real> columns_;
  row_list<Real> input_rows_;
  row_list<Real> target_rows_;
  std::size_t inputs_ = 0;
  std::size_t classes_ = 0;         // as in `dataset`
  std::vector<std::size_t> order_;  // each row's place in the data set, if they are mixed
};

}  // namespace kbcc::detail
