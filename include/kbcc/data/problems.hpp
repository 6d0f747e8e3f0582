#pragma once

// The papers' problems. Each has one target, -0.5 or 0.5: the range of `unit::sigmoid`.

#include <bit>
#include <cmath>
#include <cstddef>
#include <numbers>

#include <kbcc/data/dataset.hpp>
#include <kbcc/detail/option_checks.hpp>

namespace kbcc {
namespace detail {

template <real Real>
dataset<Real> blank_problem(std::size_t rows, std::size_t inputs) {
  return {.inputs = xt::xtensor<Real, 2>::from_shape({rows, inputs}),
          .targets = xt::xtensor<Real, 2>::from_shape({rows, 1})};
}

template <real Real>
Real truth(bool value) {
  return value ? Real{0.5} : Real{-0.5};
}

}  // namespace detail

/// Every pattern of `bits` inputs, each -level or level; on if an odd number are. XOR is parity-2.
template <real Real = float>
dataset<Real> parity(std::size_t bits, double level = 0.5) {
  detail::check_count("the bits of a parity problem", bits, 24);
  dataset<Real> data = detail::blank_problem<Real>(std::size_t{1} << bits, bits);
  for (std::size_t r = 0; r < data.rows(); ++r) {
    for (std::size_t i = 0; i < bits; ++i)
      data.inputs(r, i) = static_cast<Real>((r >> (bits - 1 - i)) % 2 == 1 ? level : -level);
    data.targets(r, 0) = detail::truth<Real>(std::popcount(r) % 2 == 1);
  }
  return data;
}

/// The centre of each square of a board about the origin, one apart; on for one colour.
template <real Real = float>
dataset<Real> chessboard(std::size_t side) {
  detail::check_count("the side of a chessboard", side, 4096);
  dataset<Real> data = detail::blank_problem<Real>(side * side, 2);
  const Real middle = static_cast<Real>(side - 1) / 2;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    const std::size_t file = r % side;
    const std::size_t rank = r / side;
    data.inputs(r, 0) = static_cast<Real>(file) - middle;
    data.inputs(r, 1) = static_cast<Real>(rank) - middle;
    data.targets(r, 0) = detail::truth<Real>((file + rank) % 2 == 1);
  }
  return data;
}

/// Wieland's two spirals of three turns. The 97 points each that Fahlman and Lebiere used lie a
/// sixteenth of a half turn apart; more points lie closer on the same curves.
template <real Real = float>
dataset<Real> two_spirals(std::size_t points = 97) {
  detail::check_count("the points of a spiral", points, std::size_t{1} << 23);
  dataset<Real> data = detail::blank_problem<Real>(2 * points, 2);
  for (std::size_t r = 0; r < data.rows(); ++r) {
    const std::size_t point = r / 2;
    const double i =
        point == 0 ? 0 : 96 * static_cast<double>(point) / static_cast<double>(points - 1);
    const double angle = i * std::numbers::pi / 16;
    const double radius = (r % 2 == 0 ? 6.5 : -6.5) * (104 - i) / 104;
    data.inputs(r, 0) = static_cast<Real>(radius * std::sin(angle));
    data.inputs(r, 1) = static_cast<Real>(radius * std::cos(angle));
    data.targets(r, 0) = detail::truth<Real>(r % 2 == 0);
  }
  return data;
}

}  // namespace kbcc
