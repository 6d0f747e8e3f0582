#pragma once

#include <cstddef>
#include <span>

#include <kbcc/detail/option_checks.hpp>
#include <kbcc/network/network.hpp>
#include <kbcc/training/fixed_weights.hpp>

namespace kbcc {

/// One weight, numbered as in `network::weight`.
struct connection {
  /// As `block`: the output block, wherever it now stands. As `input`: the unit's offset.
  static constexpr std::size_t outputs = static_cast<std::size_t>(-1);
  static constexpr std::size_t offset = static_cast<std::size_t>(-1);

  std::size_t block = outputs;
  std::size_t unit = 0;
  std::size_t input = 0;
};

namespace detail {

/// What both trainers let a user do to their weights, between steps or from an observer. A trainer
/// supplies `edit_block(index, change)`, which calls `change(weights, fixed)` and then catches up.
template <class Trainer, real Real>
  requires std::is_class_v<Trainer>
class weight_editor {
 public:
  [[nodiscard]] Real weight(const connection& which) const {
    return block_at(which.block).parameters()[place_of(which)];
  }

  /// Training goes on from the new value, unless the weight is fixed.
  void set_weight(const connection& which, Real value) { write(which, value, false); }
  /// Sets a weight, and keeps training and biases from changing it.
  void fix_weight(const connection& which, Real value) { write(which, value, true); }
  void release_weight(const connection& which) {
    edit(which.block,
         [place = place_of(which)](std::span<Real> /*weights*/, fixed_weights<Real>& fixed) {
           fixed.release(place);
         });
  }

  /// Fixes at 0 each weight of a block for which `connected(unit, input)` is false.
  void mask(std::size_t index, const xt::xtensor<bool, 2>& connected) {
    const block<Real>& owner = block_at(index);
    if (connected.shape(0) != owner.width() || connected.shape(1) != owner.reads().count)
      fail("the mask of block ", resolved(index), " must be ", owner.width(), " by ",
           owner.reads().count, ", got ", connected.shape(0), " by ", connected.shape(1));
    edit(index, [&](std::span<Real> weights, fixed_weights<Real>& fixed) {
      for (std::size_t unit = 0; unit < owner.width(); ++unit) {
        const column_range inputs = owner.inputs_of(unit);
        for (std::size_t input = inputs.first; input < inputs.end(); ++input) {
          if (connected(unit, input)) continue;
          weights[owner.place(unit, input)] = 0;
          fixed.fix(weights, owner.place(unit, input));
        }
      }
    });
  }

 private:
  friend Trainer;
  weight_editor() = default;

  [[nodiscard]] std::span<const block<Real>> blocks() const {
    return static_cast<const Trainer&>(*this).network().blocks();
  }
  [[nodiscard]] std::size_t resolved(std::size_t index) const {
    if (index == connection::outputs) return blocks().size() - 1;
    if (index >= blocks().size()) fail("no block ", index, " in a network of ", blocks().size());
    return index;
  }
  [[nodiscard]] const block<Real>& block_at(std::size_t index) const {
    return blocks()[resolved(index)];
  }
  [[nodiscard]] std::size_t place_of(const connection& which) const {
    const block<Real>& owner = block_at(which.block);
    return which.input == connection::offset ? owner.offset_place(which.unit)
                                             : owner.place(which.unit, which.input);
  }

  template <std::invocable<std::span<Real>, fixed_weights<Real>&> Change>
  void edit(std::size_t index, const Change& change) {
    static_cast<Trainer&>(*this).edit_block(resolved(index), change);
  }

  void write(const connection& which, Real value, bool fix) {
    check_option(true, "a weight", "finite", value);
    edit(which.block,
         [&, place = place_of(which)](std::span<Real> weights, fixed_weights<Real>& fixed) {
           weights[place] = value;
           if (fix || fixed.holds(place)) fixed.fix(weights, place);
         });
  }
};

}  // namespace detail
}  // namespace kbcc
