#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/cascade/candidate.hpp>
#include <kbcc/detail/option_checks.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc::detail {

/// Where each copy in a pool keeps its weights, net inputs and values during one input phase.
template <real Real>
struct pool_layout {
  /// Copies that read the same columns share one matrix, and so one product.
  struct stack {
    affine_shape shape;
    std::size_t first_parameter;
    std::size_t first_net;
  };
  /// One call of a function: a source's copy, or all the copies of a unit.
  struct call {
    function<Real> applied;
    column_range net, values, scratch;
  };
  struct copy {
    std::size_t entry;  // in the list of candidates
    std::size_t stack;
    column_range net, values;
    bool direct;
    double preference;  // multiplies its score when the best is chosen
  };

  std::vector<stack> stacks;
  std::vector<call> calls;
  std::vector<copy> copies;
  std::size_t parameters = 0;
  std::size_t nets = 0;
  std::size_t values = 0;
  std::size_t scratch = 0;

  pool_layout(std::span<const candidate<Real>> entries, const network<Real>& net,
              double descendant_factor) {
    const std::size_t all = net.columns() - net.outputs();
    const std::size_t shallow = columns_below_deepest(net);
    const bool contest = shallow < all && std::ranges::any_of(entries, &candidate<Real>::sibling);
    for (const bool siblings : {false, true}) {
      const std::size_t first_net = nets;
      for (std::size_t e = 0; e < entries.size(); ++e)
        if ((contest && entries[e].sibling) == siblings)
          add(entries[e], e, contest && !siblings ? descendant_factor : 1);
      if (nets == first_net) continue;
      stacks.push_back({{siblings ? shallow : all, nets - first_net}, parameters, first_net});
      parameters += stacks.back().shape.size();
    }
    check_count("the number of weights in a pool", parameters, limits::weights);
  }

  /// A copy's weights within all the pool's, or its gradient within the pool's.
  template <real_element Value>
  affine<Value> weights_of(const copy& which, Value* all) const {
    const stack& home = stacks[which.stack];
    return home.shape.at(all + home.first_parameter)
        .units(which.net.first - home.first_net, which.net.count);
  }

 private:
  static std::size_t columns_below_deepest(const network<Real>& net) {
    const std::size_t deepest = net.depth();
    for (std::size_t b = 0; b < net.hidden_blocks().size(); ++b)
      if (net.layer_of(b) == deepest) return net.columns_of(b).first;
    return net.inputs();
  }

  void add(const candidate<Real>& entry, std::size_t index, double preference) {
    const std::size_t width = entry.width();
    const std::size_t outputs = entry.function.outputs_for(width);
    const std::size_t held = entry.function->scratch_columns();
    check_count("the number of values in a pool",
                nets + values + scratch + entry.copies * (width + outputs + held), limits::values);
    for (std::size_t i = 0; i < entry.copies; ++i) {
      copies.push_back({index,
                        stacks.size(),
                        {nets, width},
                        {values, outputs},
                        entry.direct && i == 0,
                        preference});
      if (i == 0 || entry.function->kind() != function_kind::unit)
        calls.push_back({entry.function, {nets, 0}, {values, 0}, {scratch, held}});
      calls.back().net.count += width;
      calls.back().values.count += outputs;
      nets += width;
      values += outputs;
      scratch += held;
    }
  }
};

template <real_element Value>
tile<Value> slice(tile<Value> table, column_range range) {
  return table.slice(range.first, range.count);
}

}  // namespace kbcc::detail
