#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <kbcc/detail/order.hpp>
#include <kbcc/fit/member.hpp>
#include <kbcc/fit/problem.hpp>
#include <kbcc/network/removal.hpp>
#include <kbcc/random.hpp>

namespace kbcc {

/// The mean over rows of the squared distance between two networks' answers.
template <real Real>
double mean_square_gap(const xt::xtensor<Real, 2>& one, const xt::xtensor<Real, 2>& other) {
  double sum = 0;
  for (std::size_t i = 0; i < one.size(); ++i)
    sum += (one.data()[i] - other.data()[i]) * (one.data()[i] - other.data()[i]);
  return sum / static_cast<double>(one.shape(0));
}

/// Random rows, and for each input the row where it is most extreme if the others miss that by far.
/// A rare flag or category would otherwise look constant.
template <real Real>
dataset<Real> sample_with_rare_rows(const problem<Real>& task, std::size_t count) {
  const dataset<Real>& data = task.data;
  if (data.rows() <= count) return data;
  const std::vector<std::size_t> all = random_generator(count).permutation(data.rows());
  const auto farthest = [&](std::span<const std::size_t> among) {
    std::vector<std::pair<double, std::size_t>> found(task.means.size());
    for (const std::size_t r : among)
      for (std::size_t i = 0; i < found.size(); ++i)
        if (const double gap = std::abs(data.inputs(r, i) - task.means[i]); gap > found[i].first)
          found[i] = {gap, r};
    return found;
  };
  std::vector<std::size_t> taken(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(count));
  const auto sampled = farthest(taken), extreme = farthest(all);
  for (std::size_t i = 0; i < extreme.size(); ++i)
    if (extreme[i].first > 2 * sampled[i].first) taken.push_back(extreme[i].second);
  return take_rows(data, taken);
}

/// Removes as many of the hidden units that pass on the least as leaves the `mean_square_gap` on
/// `inputs` within `allowed`. Each is held at its mean. The first `known_blocks` stay whole.
template <real Real>
network<Real> without_weak_units(const network<Real>& net, const xt::xtensor<Real, 2>& inputs,
                                 double allowed, std::size_t known_blocks = 0) {
  const xt::xtensor<Real, 2> values = net.hidden_values(inputs), answers = net.predict(inputs);
  const std::size_t units = net.hidden_units(), rows = inputs.shape(0);
  std::vector<Real> means(units);
  std::vector<double> variances(units), passed(net.columns());
  for (std::size_t r = 0; r < rows; ++r)
    for (std::size_t u = 0; u < units; ++u) means[u] += values(r, u) / static_cast<Real>(rows);
  for (std::size_t r = 0; r < rows; ++r)
    for (std::size_t u = 0; u < units; ++u)
      variances[u] += (values(r, u) - means[u]) * (values(r, u) - means[u]);
  // The squared weights along all ways to the outputs, as if every unit had a slope of 1.
  std::fill(passed.end() - static_cast<std::ptrdiff_t>(net.outputs()), passed.end(), 1);
  for (std::size_t b = net.blocks().size(); b-- > known_blocks;) {
    const block<Real>& each = net.blocks()[b];
    for (std::size_t k = 0; k < std::min(each.width(), each.outputs()); ++k)
      for (std::size_t i = each.inputs_of(k).first; i < each.inputs_of(k).end(); ++i)
        passed[each.reads().first + i] +=
            passed[net.columns_of(b).first + k] * each.weight(k, i) * each.weight(k, i);
  }

  const std::vector<column_range> parts = hidden_parts(net);
  std::vector<std::size_t> weakest;
  for (std::size_t p = 0; p < parts.size(); ++p)
    if (parts[p].count == 1 && parts[p].first >= net.columns_of(known_blocks).first)
      weakest.push_back(p);
  const auto strength = [&](std::size_t p) {
    return passed[parts[p].first] * variances[parts[p].first - net.inputs()];
  };
  detail::sort_indices(weakest,
                       [&](std::size_t a, std::size_t b) { return strength(a) < strength(b); });
  network<Real> smallest = net;
  // One unit stays, so that the outputs still read hidden values.
  for (std::size_t good = 0, bad = weakest.size(); bad - good > 1 + weakest.size() / 64;) {
    const std::size_t count = (good + bad) / 2;
    network<Real> smaller = remove_parts(net, std::span(weakest).first(count), means);
    const bool bearable = mean_square_gap(smaller.predict(inputs), answers) <= allowed;
    (bearable ? good : bad) = count;
    if (bearable) smallest = std::move(smaller);
  }
  return smallest;
}

/// Lists the blocks that pruning has left of a member's recruits.
template <real Real>
void list_recruits_again(member<Real>& pruned, std::size_t known_blocks) {
  if (std::erase_if(pruned.recruits, [](const recruit& each) { return !each.is_source; }) == 0)
    return;
  for (const block<Real>& each : pruned.network.hidden_blocks().subspan(known_blocks))
    if (!each.is_per_input() && each.function()->kind() != function_kind::source)
      pruned.recruits.push_back({std::string(each.function()->name()), false, each.outputs()});
}

}  // namespace kbcc
