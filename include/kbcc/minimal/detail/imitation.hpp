#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

#include <kbcc/data/dataset_view.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc::detail {

/// The rows, and made-up ones that lie between and around them, answered by a large network. They
/// show a small network where the large one draws its borders, which the rows alone leave open.
template <real Real>
dataset<Real> with_imitations(const rows_of<Real>& rows, const network<Real>& teacher,
                              std::uint64_t seed, instruction_set set) {
  constexpr double noise = 0.55;  // on the scaled inputs
  constexpr double reach = 0.3;   // toward another row; farther, real rows are too rare to matter
  const std::size_t count = rows.rows();
  // Among very many inputs, no number of rows would trace the borders.
  const std::size_t made = std::min({12 * count, std::size_t{50'000}, 4'000'000 / rows.inputs()});
  random_generator random(seed);
  std::vector<std::size_t> origins(count + made);
  for (std::size_t r = 0; r < origins.size(); ++r) origins[r] = r < count ? r : random.below(count);
  dataset<Real> all = rows.select(std::move(origins)).copy();
  for (std::size_t r = count; r < all.rows(); ++r) {
    const std::size_t other = random.below(count);
    const double share = reach * random.uniform();
    for (std::size_t c = 0; c < all.inputs.shape(1); ++c)
      all.inputs(r, c) += static_cast<Real>(share * (rows.inputs(other)[c] - all.inputs(r, c)) +
                                            random.within(std::numbers::sqrt3 * noise));
  }
  const xt::xtensor<Real, 2> answers = teacher.predict(all.inputs, set);
  const logistic_form range = teacher.output_block().function().range();
  for (std::size_t i = count * rows.outputs(); i < answers.size(); ++i)
    all.targets.data()[i] =
        std::clamp(answers.data()[i], static_cast<Real>(range.low), static_cast<Real>(range.high));
  return all;
}

}  // namespace kbcc::detail
