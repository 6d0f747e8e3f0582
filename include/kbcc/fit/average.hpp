#pragma once

// Several members as one network.

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <kbcc/fit/member.hpp>
#include <kbcc/unit/linear.hpp>

namespace kbcc {

/// The same network behind a first block that copies its inputs. Its dense blocks then read hidden
/// values alone, so that it can stand anywhere in another network, and can lose an input as it
/// would a unit.
template <real Real>
network<Real> behind_copies(const network<Real>& net) {
  const std::size_t inputs = net.inputs();
  std::vector<std::size_t> all(inputs);
  std::iota(all.begin(), all.end(), std::size_t{0});
  network<Real> result(inputs);
  result.add(block<Real>::per_input(unit::linear{}, std::move(all)));
  for (const block<Real>& each : net.blocks())
    result.add(each.renumbered(
        [&](std::size_t c) { return each.is_per_input() && c < inputs ? c : c + inputs; }));
  return result;
}

namespace detail {

/// Each table holds the vectors of all the members, one after another.
template <real Real>
std::vector<category_vectors<Real>> joined_lookups(std::span<const member<Real>> members) {
  std::vector<category_vectors<Real>> joined;
  std::size_t added = 0;
  for (const category_vectors<Real>& shape : members.front().lookups) {
    const std::size_t width = shape.width(), c = joined.size();
    auto vectors = xt::xtensor<Real, 2>::from_shape({shape.categories(), members.size() * width});
    for (std::size_t m = 0; m < members.size(); ++m)
      for (std::size_t row = 0; row < shape.categories(); ++row)
        std::copy_n(&members[m].lookups[c].vectors(row, 0), width, &vectors(row, m * width));
    joined.push_back({shape.first_input + added, std::move(vectors)});
    added += (members.size() - 1) * width;
  }
  return joined;
}

/// Where an input of member `m` of `count` lies once their lookups are joined.
template <real Real>
std::size_t joined_input(const std::vector<category_vectors<Real>>& own, std::size_t input,
                         std::size_t m, std::size_t count) {
  std::size_t place = input;
  for (const category_vectors<Real>& each : own)
    if (input >= each.first_input)
      place += each.width() * (input < each.first_input + each.width() ? m : count - 1);
  return place;
}

}  // namespace detail

/// The members side by side, frozen, under outputs whose net inputs are theirs times `shares`.
/// Each must be `behind_copies`.
template <real Real>
member<Real> average(std::span<const member<Real>> members, std::span<const double> shares) {
  const network<Real>& model = members.front().network;
  const std::size_t count = members.size();
  const auto joined_input = [&](std::size_t input, std::size_t m) {
    return detail::joined_input(members.front().lookups, input, m, count);
  };
  member<Real> all{network<Real>(joined_input(model.inputs(), 0)), detail::joined_lookups(members)};
  network<Real>& net = all.network;
  std::vector<block<Real>> outputs;
  for (std::size_t m = 0; m < count; ++m) {
    const auto moved = [&, shift = net.columns() - model.inputs()](std::size_t c) {
      return c < model.inputs() ? joined_input(c, m) : c + shift;
    };
    outputs.push_back(members[m].network.output_block().renumbered(moved));
    for (const block<Real>& each : members[m].network.hidden_blocks())
      net.add(each.renumbered(moved));
    all.recruits.insert(all.recruits.end(), members[m].recruits.begin(), members[m].recruits.end());
  }
  std::size_t first = net.columns();
  for (const block<Real>& each : outputs) first = std::min(first, each.reads().first);
  block<Real> mean(outputs.front().function(), {first, net.columns() - first}, model.outputs());
  for (std::size_t m = 0; m < count; ++m) {
    const block<Real>& each = outputs[m];
    const auto share = static_cast<Real>(shares[m]);
    for (std::size_t o = 0; o < each.width(); ++o) {
      mean.offset(o) += share * each.offset(o);
      for (std::size_t i = 0; i < each.reads().count; ++i)
        mean.weight(o, each.reads().first - first + i) += share * each.weight(o, i);
    }
  }
  net.add(std::move(mean));
  return all;
}

}  // namespace kbcc
