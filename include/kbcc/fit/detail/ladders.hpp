#pragma once

// Each ladder climbs from a simple network to larger ones while held-out rows gain, and returns
// its best rung.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include <kbcc/fit/detail/held_out.hpp>
#include <kbcc/fit/detail/single_units.hpp>

namespace kbcc::detail {

/// The network with its output weights at 0, answering the rows' mean.
template <real Real>
network<Real> constant_answer(network<Real> net, const rows_of<Real>& rows) {
  const std::size_t last = net.blocks().size() - 1;
  const function<Real> output = net.output_block().function();
  const logistic_form range = output.range();
  const std::vector<double> mean = mean_targets(rows);
  std::ranges::fill(net.parameters(last), Real{0});
  for (std::size_t o = 0; o < mean.size(); ++o) {
    const double least = 0.1 / static_cast<double>(rows.rows());
    const double p = std::clamp((mean[o] - range.low) / (range.high - range.low), least, 1 - least);
    double offset = mean[o];
    if (output->kind() == function_kind::softmax) offset = std::log(p);
    if (output->form()) offset = std::log(p / (1 - p)) / range.gain;
    net.offset(last, o) = static_cast<Real>(offset);
  }
  return net;
}

/// The output weights alone, under ever less ridge.
template <real Real>
trial<Real> output_ladder(session<Real>& run, const held_out<Real>& rows,
                          const trial<Real>& start) {
  // On a large table these weights only start the blocks off, or converge within the last fit.
  const std::size_t work =
      run.task.data.rows() * start.folds.front().net.output_block().shape().size();
  const std::size_t trial_epochs = std::clamp<std::size_t>(4'000'000 / work, 8, 20);
  trial<Real> best;
  for (double ridge = 30; ridge > 1e-5; ridge /= 10) {
    const auto refit = [&run, ridge](std::size_t epochs) {
      return [&run, ridge, epochs](lineage<Real> grown, const rows_of<Real>& data) {
        return refit_outputs(run, std::move(grown), data, ridge, epochs);
      };
    };
    const bool first = best.folds.empty();
    trial<Real> next = rows.after(first ? start : best, {}, refit(trial_epochs));
    next.finish = refit(100);
    // Where classes separate, less ridge always gains a little, and ends in false certainty.
    if (!first && !clearly_better(next, best, ridge < 0.1 ? 2 : 0)) break;
    const bool gaining = first || next.error < 0.97 * best.error;
    best = std::move(next);
    if (!gaining || run.options.bias) break;
  }
  return best;
}

/// Trains on each fold from `start`, and on all rows, twice as long, if that wins.
template <real Real>
trial<Real> settled(session<Real>& run, const held_out<Real>& rows, const trial<Real>& start,
                    const restraint& held, double effort = 1) {
  const auto move = [&run, held](double share) {
    return [&run, held, share](lineage<Real> grown, const rows_of<Real>& data) {
      return settle(run, std::move(grown), data, held, share);
    };
  };
  trial<Real> result = rows.after(start, held, move(effort));
  result.finish = move(2 * effort);
  return result;
}

/// Settles under more input noise while that gains, and then under more ridge. Noise suits classes
/// that lie apart in many inputs, and only blurs a numeric target; ridge suits noisy targets.
template <real Real>
trial<Real> restraint_ladder(session<Real>& run, const held_out<Real>& rows,
                             const trial<Real>& start) {
  trial<Real> best = settled(run, rows, start, {});
  const auto gains = [&](const restraint& held) {
    trial<Real> next = settled(run, rows, start, held);
    if (next.error >= best.error) return false;
    best = std::move(next);
    return true;
  };
  for (const double noise : {0.2, 0.4, 0.8})
    if (!run.task.classifies() || !gains({.noise = noise})) break;
  for (const double ridge : {1.0, 4.0, 16.0})
    if (run.options.bias || !gains({.ridge = ridge, .noise = best.held.noise})) break;
  return best;
}

/// Blocks of 16, 32, 64 and 128 units, as far as the number of rows can support.
template <real Real>
trial<Real> block_ladder(session<Real>& run, const held_out<Real>& rows, const trial<Real>& start) {
  const auto with_block = [&](const trial<Real>& before, std::size_t units) {
    return rows.after(before, before.held, [&](lineage<Real> grown, const rows_of<Real>& data) {
      return recruit_block(run, std::move(grown), data, units);
    });
  };
  const auto has_room = [&](const trial<Real>& now) { return run.room(now.folds.front()) > 0; };
  if (!has_room(start)) return start;
  trial<Real> first = with_block(start, 16);
  if (!has_room(first)) return restraint_ladder(run, rows, first);
  first = settled(run, rows, first, {});
  trial<Real> best = restraint_ladder(run, rows, with_block(first, 32));
  constexpr double margin = 1.03;  // a smaller difference is not worth acting on
  if (margin * first.error < best.error) return first;

  const std::size_t count = run.task.data.rows();
  const std::size_t widest = count < 400 ? 32 : count < 10'000 ? 64 : count < 200'000 ? 128 : 256;
  double previous = first.error;
  for (std::size_t units = 64; units <= widest && has_room(best) && margin * best.error < previous;
       units *= 2) {
    if (units == widest && !run.task.validation) {
      // The gains have held up to the last block, whose trial would cost as much as all before it.
      best.finish = [&run, units, settle_all = best.finish](lineage<Real> grown,
                                                            const rows_of<Real>& data) {
        return settle_all(recruit_block(run, std::move(grown), data, units), data);
      };
      break;
    }
    trial<Real> next = settled(run, rows, with_block(best, units), best.held);
    if (next.error > margin * best.error) break;
    previous = std::exchange(best, std::move(next)).error;
  }
  return best;
}

/// A few inputs can carry a shape too intricate for the short runs above, such as spirals. Units
/// that start sharp, and several times the training, find it.
template <real Real>
trial<Real> intricate_trial(session<Real>& run, const held_out<Real>& rows,
                            const trial<Real>& start) {
  const trial<Real> blocks =
      rows.after(start, {}, [&](lineage<Real> grown, const rows_of<Real>& data) {
        grown = recruit_block(run, std::move(grown), data, 48, 6);
        return recruit_block(run, std::move(grown), data, 32);
      });
  return settled(run, rows, blocks, {.decay = 0.02}, 8);
}

/// One unit at a time, until `patience` in a row bring no gain.
template <real Real>
trial<Real> unit_ladder(session<Real>& run, const held_out<Real>& rows, const trial<Real>& start,
                        std::size_t patience) {
  // Just enough to keep the output weights finite where the classes separate.
  const double ridge = run.task.classifies() ? 1e-4 : 1e-6;
  const std::size_t before = start.folds.front().recruits.size();
  trial<Real> best = start;
  trial<Real> now = start;
  for (std::size_t count = before + 1, idle = 0; idle < patience && count <= before + 100;
       ++count) {
    const auto grow = [&run, count, ridge](lineage<Real> grown, const rows_of<Real>& data) {
      return grow_by_units(run, std::move(grown), data, count, ridge).best;
    };
    now = rows.after(now, {}, grow);
    const auto grew = [count](const lineage<Real>& grown) {
      return grown.recruits.size() >= count;
    };
    const bool any_grew = std::ranges::any_of(now.folds, grew);
    idle = now.error < 0.97 * best.error ? 0 : idle + 1;
    if (idle == 0 || (!any_grew && now.error < best.error)) {
      best = now;
      // Single units are cheap, so they are grown afresh: each then has seen every row.
      best.finish = [grow, origin = start.folds.front()](const lineage<Real>& /*fold*/,
                                                         const rows_of<Real>& data) {
        return grow(origin, data);
      };
    }
    if (!any_grew) break;
  }
  return best;
}

}  // namespace kbcc::detail
