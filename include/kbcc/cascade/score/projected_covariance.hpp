#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/cascade/residuals.hpp>
#include <kbcc/cascade/score/concept.hpp>
#include <kbcc/detail/gram.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/detail/products.hpp>

namespace kbcc::score {

/// The covariance of the error signals e with the part of a copy's values v that the network's
/// columns X do not already span, over that part's size. It is the loss that one Newton step on
/// all the output weights would remove, so a copy gains nothing by repeating what is there.
///
/// With row weights h, and e cleared of X likewise:
///   beta = (X' h X)^-1 X' h v,  A = (1 + ridge) v' h v - v' h X beta,  C = v' e,  B = A^-1 C
///   G = trace(C' B) / Q,        Q dG/dv = 2 e B' - 2 h ((1 + ridge) v - X beta) B B'
struct projected_covariance {
  /// Keeps a copy from scoring on a sliver that only huge output weights could use.
  double ridge = 1e-3;
  /// Added to each row's curvature, so that rows with saturated outputs still count.
  double curvature_floor = 0.01;

  void validate() const {
    detail::check_positive("ridge", ridge);
    detail::check_positive("curvature_floor", curvature_floor);
  }

  template <real Real>
  class objective;
};

template <real Real>
class projected_covariance::objective final : public detail::objective<Real> {
 public:
  objective(const projected_covariance& settings, detail::cascade_state<Real>& state,
            const detail::pool_layout<Real>& layout)
      : layout_(layout),
        set_(state.set()),
        outputs_(state.net.outputs()),
        ridge_(settings.ridge),
        gram_{state.frozen_columns()},
        spanned_{gram_.columns, layout.values},
        rows_(state.rows.rows, outputs_ + 1),
        minus_beta_(spanned_.size()),
        pull_(layout.values * outputs_),
        zeros_(layout.values) {
    for (const auto& copy : layout.copies) {
      squares_.push_back(push_.size());
      push_.resize(push_.size() + copy.values.count * copy.values.count);
    }
    prepare(state, static_cast<Real>(settings.curvature_floor));
  }

  [[nodiscard]] typename detail::objective<Real>::needs needed() const override {
    return {.sums = spanned_.size() + pull_.size() + push_.size(),
            .scratch_columns = outputs_ + 1 + layout_.values,
            .two_passes = true,
            .squared = true};
  }

  /// The sums are X' h v, then C, then each copy's v' h v.
  void measure(detail::pool_tile<Real> part, Real* sums) const override {
    const tile<const Real> row = part.read(rows_, outputs_ + 1);
    const tile<Real> weighted = part.spare;
    detail::copy(part.values, weighted);
    detail::multiply(set_, weighted, detail::repeated(row.slice(outputs_, 1), layout_.values));
    add_gradient(set_, spanned_.at(sums), part.columns, weighted);
    sums += spanned_.size();
    detail::add_dots<Real>(
        set_,
        {{sums, layout_.values, outputs_, layout_.values}, row.slice(0, outputs_), part.values});
    for (std::size_t c = 0; c < squares_.size(); ++c) {
      const column_range own = layout_.copies[c].values;
      detail::add_dots<Real>(set_,
                             {{sums + pull_.size() + squares_[c], own.count, own.count, own.count},
                              detail::slice(weighted, own),
                              detail::slice(part.values, own)});
    }
  }

  void score(const Real* sums, std::size_t /*batch_rows*/, std::span<double> scores) override {
    const std::vector<double> products = unpack(spanned_.at(sums));
    std::vector<double> beta = products;
    project(beta, spanned_.at(minus_beta_.data()));
    for (std::size_t c = 0; c < scores.size(); ++c)
      scores[c] += score_copy(c, sums + spanned_.size(), products, beta);
  }

  tile<const Real> seeds(detail::pool_tile<Real> part, tile<Real> room,
                         Real* /*sums*/) const override {
    const tile<const Real> row = part.read(rows_, outputs_ + 1);
    const tile<Real> novel = part.spare;
    multiply_forward(set_, spanned_.at(minus_beta_.data()), part.columns, novel);
    detail::add_scaled(set_, novel, part.values, static_cast<Real>(1 + ridge_));
    detail::multiply(set_, novel, detail::repeated(row.slice(outputs_, 1), layout_.values));
    detail::combine<Real>(set_,
                          {room, row.slice(0, outputs_), pull_.data(), outputs_, 1, zeros_.data()});
    for (std::size_t c = 0; c < squares_.size(); ++c) {
      const column_range own = layout_.copies[c].values;
      detail::combine<Real>(set_, {detail::slice(room, own), detail::slice(novel, own),
                                   push_.data() + squares_[c], own.count, 1, nullptr});
    }
    return room;
  }

  /// The new weights stay at 0: the score is what the solver's first step will gain from there.
  void connect(std::size_t /*copy*/, block<Real>& /*output*/,
               random_generator& /*random*/) const override {}

 private:
  /// Sets each row's signals and weight, and factors X' h X.
  void prepare(detail::cascade_state<Real>& state, Real floor) {
    const detail::affine_shape shape = state.net.output_block().shape();
    const std::vector<Real> mean(outputs_, 1 / static_cast<Real>(outputs_));
    detail::buffer<Real> sums(state.sum_count + shape.size() + gram_.size() + 1);
    state.sweep(sums, 2 * outputs_ + gram_.columns, [&](auto part, Real* partial) {
      const tile<const Real> weights = state.rows.weights[part.index];
      const tile<Real> curvature = detail::take(part.spare, outputs_);
      const tile<Real> h = rows_[part.index].slice(outputs_, 1);
      state.error.curvature(part.pass, weights, detail::take(part.spare, outputs_), curvature);
      detail::combine<Real>(set_, {h, curvature, mean.data(), 0, 1, zeros_.data()});
      detail::add_scaled(set_, h, weights, floor);
      detail::copy(part.seeds, rows_[part.index].slice(0, outputs_));
      add_gradient(set_, shape.at(partial), part.columns, part.seeds);
      gram_.add(set_, partial + shape.size(), part.columns, h, part.spare);
      partial[shape.size() + gram_.size()] +=
          detail::sum_of_squares(set_, part.seeds.read_only(), weights);
    });
    const Real* const found = sums.data() + state.sum_count;
    std::vector<double> products = gram_.matrix(found + shape.size());
    for (std::size_t i = 0; i < gram_.order() && state.fixed.any(); ++i) {
      std::size_t o = 0;
      while (o < outputs_ && state.fixed.holds(shape.place(o, i))) ++o;
      if (o < outputs_) continue;
      unused_.push_back(i);
      gram_.isolate(products, i);
    }
    factor_ = gram_.factor(products, static_cast<double>(state.rows.rows));
    per_square_ =
        sums.back() > 1e-30 && factor_.definite() ? 1 / static_cast<double>(sums.back()) : 0;

    std::vector<double> step = unpack(shape.at(found));
    detail::buffer<Real> minus_step(shape.size());
    project(step, shape.at(minus_step.data()));
    detail::tile_buffer<Real> scratch(outputs_ + state.rows.room_for(gram_.columns),
                                      state.rows.tile_height());
    for (std::size_t t = 0; t < rows_.count(); ++t) {
      tile<Real> spare = scratch.view(rows_[t].rows);
      const tile<Real> change = detail::take(spare, outputs_);
      multiply_forward(set_, shape.at(minus_step.data()).read_only(),
                       state.rows.read(set_, {t}, gram_.columns, spare), change);
      detail::multiply(set_, change, detail::repeated<Real>(rows_[t].slice(outputs_, 1), outputs_));
      detail::add_scaled<Real>(set_, rows_[t].slice(0, outputs_), change, 1);
    }
  }

  /// Each unit's weights and then its offset, end to end.
  static std::vector<double> unpack(detail::affine<const Real> map) {
    std::vector<double> all;
    all.reserve(map.width() * (map.reads() + 1));
    for (std::size_t k = 0; k < map.width(); ++k) {
      all.insert(all.end(), map.weights.column(k), map.weights.column(k) + map.reads());
      all.push_back(map.offsets[k]);
    }
    return all;
  }

  /// Turns products with X into coefficients on X, and writes them negated as weights.
  void project(std::span<double> products, detail::affine<Real> negated) const {
    for (const std::size_t i : unused_)
      for (std::size_t k = 0; k < negated.width(); ++k) products[k * gram_.order() + i] = 0;
    if (factor_.definite()) factor_.solve(products);
    for (std::size_t k = 0; k < negated.width(); ++k) {
      const double* const unit = products.data() + k * gram_.order();
      for (std::size_t i = 0; i < gram_.columns; ++i)
        negated.weights(i, k) = static_cast<Real>(-unit[i]);
      negated.offsets[k] = static_cast<Real>(-unit[gram_.columns]);
    }
  }

  double score_copy(std::size_t copy, const Real* sums, std::span<const double> products,
                    std::span<const double> beta) {
    const auto [first, count] = layout_.copies[copy].values;
    const std::size_t order = gram_.order();
    std::vector<double> a(count * count);
    for (std::size_t i = 0; i < a.size(); ++i) {
      a[i] = (1 + ridge_) * sums[pull_.size() + squares_[copy] + i] +
             (i % (count + 1) == 0 ? 1e-9 : 0);
      for (std::size_t j = 0; j < order; ++j)
        a[i] -= products[(first + i / count) * order + j] * beta[(first + i % count) * order + j];
    }
    std::vector<double> b(outputs_ * count);
    const auto covariance = [&, at = first, per = count](std::size_t i) {
      return sums[i / per * layout_.values + at + i % per];
    };
    for (std::size_t i = 0; i < b.size(); ++i) b[i] = covariance(i);
    const detail::cholesky novelty(std::move(a), count);
    if (novelty.definite())
      novelty.solve(b);
    else
      std::ranges::fill(b, 0);

    double gain = 0;
    Real* const push = push_.data() + squares_[copy];
    std::fill_n(push, count * count, Real{0});
    for (std::size_t i = 0; i < b.size(); ++i) {
      const std::size_t o = i / count, k = i % count;
      gain += covariance(i) * b[i];
      pull_[(first + k) * outputs_ + o] = static_cast<Real>(-2 * per_square_ * b[i]);
      for (std::size_t j = 0; j < count; ++j)
        push[k * count + j] += static_cast<Real>(2 * per_square_ * b[i] * b[o * count + j]);
    }
    return gain * per_square_;
  }

  const detail::pool_layout<Real>& layout_;
  instruction_set set_;
  std::size_t outputs_;
  double ridge_;
  detail::gram<Real> gram_;
  detail::affine_shape spanned_;
  detail::panels<Real> rows_;        // the signals, then h
  std::vector<std::size_t> unused_;  // columns whose output weights are all fixed: not part of X
  detail::cholesky factor_;
  double per_square_ = 0;  // 1 / Q
  detail::buffer<Real> minus_beta_;
  std::vector<Real> pull_;            // -2 B / Q
  std::vector<Real> push_;            // 2 B B' / Q, a square for each copy
  std::vector<std::size_t> squares_;  // where each starts
  std::vector<Real> zeros_;
};

}  // namespace kbcc::score
