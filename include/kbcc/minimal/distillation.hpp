#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

#include <kbcc/data/dataset_view.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc {

/// Made-up rows that lie between and around the real ones, answered by a large network. They show a
/// small network what the large one does there, which the real rows alone leave open.
struct distillation {
  double noise = 0.55;  // on the scaled inputs
  double reach = 0.3;   // toward another row; farther, real rows are too rare to matter
  std::size_t per_row = 12, most_rows = 50'000;
  std::size_t most_cells = 4'000'000;  // among very many inputs, no number of rows would do
  /// Whether the teacher has learned these rows, under a guard against their noise that its pupil
  /// lacks. It then answers the real rows too, and made-up ones get from none to all of `noise`.
  bool teacher_knows_rows = false;

  /// The real rows, and then those.
  template <real Real>
  [[nodiscard]] dataset<Real> rows_from(const dataset_view<Real>& rows,
                                        const network<Real>& teacher, std::uint64_t seed,
                                        instruction_set set) const {
    const std::size_t count = rows.rows(), outputs = rows.outputs();
    const std::size_t made =
        std::min({per_row * count, most_rows, most_cells / std::max(rows.inputs(), outputs)});
    random_generator random(seed);
    std::vector<std::size_t> origins(count + made);
    for (std::size_t r = 0; r < origins.size(); ++r)
      origins[r] = r < count ? r : random.below(count);
    dataset<Real> all = rows.select(std::move(origins)).copy();
    for (std::size_t r = count; r < all.rows(); ++r) {
      const std::span<const Real> other = rows.inputs(random.below(count));
      const double share = reach * random.uniform();
      const double range =
          std::numbers::sqrt3 * noise * (teacher_knows_rows ? random.uniform() : 1);
      for (std::size_t c = 0; c < other.size(); ++c)
        all.inputs(r, c) +=
            static_cast<Real>(share * (other[c] - all.inputs(r, c)) + random.within(range));
    }
    all.classes = 0;
    all.targets = teacher.predict(all.inputs, set);
    const function<Real>& unit = teacher.output_block().function();
    for (Real& answer : all.targets.storage())
      if (unit.gives_probabilities())
        answer = std::clamp(answer, static_cast<Real>(unit.range().low),
                            static_cast<Real>(unit.range().high));
    for (std::size_t r = 0; r < count && !teacher_knows_rows; ++r)
      for (std::size_t o = 0; o < outputs; ++o) all.targets(r, o) = rows.target(r, o);
    return all;
  }
};

}  // namespace kbcc
