#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/instruction_set.hpp>
#include <kbcc/math/tile.hpp>
#include <kbcc/unit/concept.hpp>

namespace kbcc {

enum class function_kind {
  unit,     // one column in, one out; a block has any number side by side
  softmax,  // as many columns out as in, across the block
  source    // a fixed number in and out
};

/// One tile's pass through a function. The backward pass finds it as the forward pass left it.
template <real Real>
struct activation {
  tile<Real> net;
  tile<Real> values;
  tile<Real> scratch;
  instruction_set set;
};

/// What a block does to its net inputs: anything differentiable and frozen. It is called once a
/// tile, from any number of threads.
template <real Real>
class block_function {
 public:
  virtual ~block_function() = default;

  [[nodiscard]] virtual function_kind kind() const { return function_kind::source; }
  /// The name and the parameters are what a file keeps of it.
  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual std::vector<double> parameters() const { return {}; }
  [[nodiscard]] virtual std::size_t inputs() const { return 1; }
  [[nodiscard]] virtual std::size_t outputs() const { return 1; }
  /// The table's columns that a formula reads; none if it takes them by position.
  [[nodiscard]] virtual std::vector<std::string> input_names() const { return {}; }
  [[nodiscard]] virtual std::size_t scratch_columns() const { return 0; }
  /// How many networks lie one inside another here.
  [[nodiscard]] virtual std::size_t nesting() const { return 0; }
  [[nodiscard]] virtual std::optional<logistic_form> form() const { return std::nullopt; }

  /// Writes `pass.values` from `pass.net`.
  virtual void forward(const activation<Real>& pass) const = 0;
  /// Given a quantity's derivatives by the values, writes those by the net inputs.
  virtual void backward(const activation<Real>& pass, const tile<const Real>& seeds,
                        const tile<Real>& net_seeds) const = 0;
};

namespace detail {

/// The `parameters()` of a user's unit or source, which need not have any.
template <std::copy_constructible Policy>
std::vector<double> parameters_of(const Policy& policy) {
  if constexpr (requires { policy.parameters(); })
    return policy.parameters();
  else
    return {};
}

}  // namespace detail
}  // namespace kbcc
