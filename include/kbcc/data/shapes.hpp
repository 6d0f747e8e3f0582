#pragma once

// Problems in the plane: is a point inside a shape? The target is 0.5 if so, else -0.5.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include <kbcc/data/problems.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/random.hpp>

namespace kbcc {

/// A grid of side by side points about the origin, one apart; on where `inside(x, y)`.
template <real Real = float, std::predicate<double, double> Inside>
dataset<Real> shape_on_grid(std::size_t side, const Inside& inside) {
  detail::check_count("the side of a grid", side, 4096);
  dataset<Real> data = chessboard<Real>(side);
  for (std::size_t r = 0; r < data.rows(); ++r)
    data.targets(r, 0) = detail::truth<Real>(inside(data.inputs(r, 0), data.inputs(r, 1)));
  return data;
}

/// Two centred rectangles laid over each other: one `length` wide and `thickness` high, and the
/// same upright.
template <real Real = float>
dataset<Real> cross(double length, double thickness, std::size_t side = 15) {
  detail::check_positive("the length of a cross", length);
  detail::check_positive("the thickness of a cross", thickness);
  return shape_on_grid<Real>(side, [&](double x, double y) {
    const double across = 2 * std::abs(x), up = 2 * std::abs(y);
    return (across < length && up < thickness) || (across < thickness && up < length);
  });
}

/// A centred rectangle.
template <real Real = float>
dataset<Real> rectangle(double width, double height, std::size_t side = 15) {
  detail::check_positive("the width of a rectangle", width);
  detail::check_positive("the height of a rectangle", height);
  return shape_on_grid<Real>(side, [&](double x, double y) {
    return 2 * std::abs(x) < width && 2 * std::abs(y) < height;
  });
}

/// A mesh that three cuts separate, after Hanson and Pratt's Figure 1: random points within +-1,
/// by turns inside and outside a triangle whose sides lie 0.35 from the origin. None is within
/// 0.05 of its border.
template <real Real = float>
dataset<Real> triangular_mesh(std::size_t points = 192, std::uint64_t seed = 1) {
  constexpr double reach = 0.35, margin = 0.05;
  detail::check_count("the points of a mesh", points, std::size_t{1} << 24);
  dataset<Real> data = detail::blank_problem<Real>(points, 2);
  random_generator random(seed);
  for (std::size_t r = 0; r < points;) {
    const double x = random.within(1);
    const double y = random.within(1);
    // The sides face down, and 30 degrees above left and right.
    const double beyond = std::max(-y, (std::numbers::sqrt3 * std::abs(x) + y) / 2) - reach;
    const bool inside = r % 2 == 0;
    if ((inside ? -beyond : beyond) < margin) continue;
    data.inputs(r, 0) = static_cast<Real>(x);
    data.inputs(r, 1) = static_cast<Real>(y);
    data.targets(r++, 0) = detail::truth<Real>(inside);
  }
  return data;
}

}  // namespace kbcc
