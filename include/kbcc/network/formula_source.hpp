#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <memory>
#include <span>
#include <utility>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/limits.hpp>
#include <kbcc/network/function.hpp>

namespace kbcc {

/// A user's function of one row. It may also have `backward(in, seeds, in_seeds)`, which writes
/// the sum over outputs of seed times derivative for each input; else central differences serve.
/// And it may have `columns`, the names by which `fit` finds its inputs in a table.
template <class S, class Real>
concept source_policy = std::copy_constructible<S> &&
                        requires(const S formula, std::span<const Real> in, std::span<Real> out) {
                          { formula.name } -> std::convertible_to<std::string_view>;
                          { formula.inputs } -> std::convertible_to<std::size_t>;
                          { formula.outputs } -> std::convertible_to<std::size_t>;
                          formula.forward(in, out);
                        };

namespace detail {

template <real Real, source_policy<Real> Formula>
class formula_source final : public block_function<Real> {
 public:
  explicit formula_source(Formula formula) : formula_(std::move(formula)) {
    check_count("a source's number of inputs", inputs(), limits::values);
    check_count("a source's number of outputs", outputs(), limits::values);
    if (const std::size_t named = input_names().size(); named != 0 && named != inputs())
      fail("the source '", name(), "' has ", inputs(), " inputs, but names ", named, " columns");
  }

  [[nodiscard]] std::string_view name() const override { return formula_.name; }
  [[nodiscard]] std::vector<double> parameters() const override { return parameters_of(formula_); }
  [[nodiscard]] std::size_t inputs() const override { return formula_.inputs; }
  [[nodiscard]] std::size_t outputs() const override { return formula_.outputs; }
  [[nodiscard]] std::vector<std::string> input_names() const override {
    if constexpr (requires { formula_.columns.begin(); })
      return {formula_.columns.begin(), formula_.columns.end()};
    else
      return {};
  }
  [[nodiscard]] std::size_t scratch_columns() const override { return 2 * (inputs() + outputs()); }

  void forward(const activation<Real>& pass) const override {
    const rows row(*this, pass.scratch.data);
    for (std::size_t r = 0; r < pass.net.rows; ++r) {
      for (std::size_t i = 0; i < inputs(); ++i) row.in[i] = pass.net(r, i);
      formula_.forward(std::span<const Real>(row.in), row.out);
      for (std::size_t k = 0; k < outputs(); ++k) pass.values(r, k) = row.out[k];
    }
  }

  void backward(const activation<Real>& pass, const tile<const Real>& seeds,
                const tile<Real>& net_seeds) const override {
    const rows row(*this, pass.scratch.data);
    for (std::size_t r = 0; r < pass.net.rows; ++r) {
      for (std::size_t i = 0; i < inputs(); ++i) row.in[i] = pass.net(r, i);
      for (std::size_t k = 0; k < outputs(); ++k) row.seeds[k] = seeds(r, k);
      std::ranges::fill(row.in_seeds, Real{0});
      differentiate(row);
      for (std::size_t i = 0; i < inputs(); ++i) net_seeds(r, i) = row.in_seeds[i];
    }
  }

 private:
  /// One row's arguments, laid in the scratch.
  struct rows {
    rows(const formula_source& owner, Real* data)
        : in(data, owner.inputs()),
          in_seeds(in.end(), owner.inputs()),
          out(in_seeds.end(), owner.outputs()),
          seeds(out.end(), owner.outputs()) {}
    std::span<Real> in, in_seeds, out, seeds;
  };

  void differentiate(const rows& row) const {
    const std::span<const Real> in = row.in;
    if constexpr (
        requires { &Formula::backward; } || requires { formula_.backward(in, in, row.in_seeds); }) {
      formula_.backward(in, std::span<const Real>(row.seeds), row.in_seeds);
    } else {
      // This step balances truncation against rounding.
      const Real relative = std::cbrt(std::numeric_limits<Real>::epsilon());
      for (std::size_t i = 0; i < inputs(); ++i) {
        const Real centre = in[i];
        const Real step = relative * std::max(Real{1}, std::abs(centre));
        for (const Real side : {step, -step}) {
          row.in[i] = centre + side;
          formula_.forward(in, row.out);
          for (std::size_t k = 0; k < outputs(); ++k)
            row.in_seeds[i] += row.seeds[k] * row.out[k] / (2 * side);
        }
        row.in[i] = centre;
      }
    }
  }

  Formula formula_;
};

}  // namespace detail

/// A user's own function as a source.
template <real Real = float, source_policy<Real> Formula>
function<Real> source(Formula formula) {
  return function<Real>(
      std::make_shared<detail::formula_source<Real, Formula>>(std::move(formula)));
}

}  // namespace kbcc
