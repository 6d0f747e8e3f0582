#pragma once

#include <cstddef>

#include <kbcc/detail/products.hpp>
#include <kbcc/network/graph.hpp>

namespace kbcc::detail {

/// Runs one block on a table of columns.
template <real Real>
void run_block(const block<Real>& run, const const_tile<Real>& columns,
               const activation<Real>& pass) {
  if (run.is_per_input())
    per_input_forward(pass.set, run.per_input_at(run.parameters().data()), columns, pass.net);
  else
    multiply_forward(pass.set, run.map(), columns.slice(run.reads().first, run.reads().count),
                     pass.net);
  run.function()->forward(pass);
}

/// One tile's way through a network and back. Prediction, sources and back-propagation all use it.
/// Its scratch holds the values, each block's net inputs and scratch, and then the seeds.
template <real Real>
class network_pass {
 public:
  network_pass(const graph<Real>& net, tile<Real> scratch, instruction_set set)
      : net_(net), scratch_(scratch), set_(set) {}

  /// Every column: inputs, hidden values, outputs.
  [[nodiscard]] tile<Real> values() const { return scratch_.slice(0, net_.columns()); }
  [[nodiscard]] tile<Real> inputs() const { return scratch_.slice(0, net_.inputs()); }
  [[nodiscard]] activation<Real> output() const { return activation_of(net_.blocks_.size() - 1); }

  /// Starts from `inputs()`, which the caller has filled.
  void forward() const {
    for (std::size_t b = 0; b < net_.blocks_.size(); ++b)
      run_block(net_.blocks_[b], values(), activation_of(b));
  }

  /// Where the caller puts the derivatives by the output block's net inputs, before `backward`.
  [[nodiscard]] tile<Real> output_seeds() const { return net_seeds(net_.blocks_.size() - 1); }
  [[nodiscard]] tile<Real> input_seeds() const { return seeds().slice(0, net_.inputs()); }

  /// With a `gradient`, laid out as the blocks' parameters end to end, adds this tile's share to
  /// it. The `input_seeds()` are right from the input `first_seed` on.
  void backward(Real* gradient, std::size_t first_seed = 0) const {
    // A packed row can leave out whole vectors only.
    const std::size_t unwanted = scratch_.is_packed_row() ? 0 : first_seed;
    clear(seeds().slice(unwanted, net_.columns() - net_.outputs() - unwanted));
    if (gradient)
      for (const block<Real>& each : net_.blocks_) gradient += each.shape().size();
    for (std::size_t b = net_.blocks_.size(); b-- > 0;) {
      const block<Real>& current = net_.blocks_[b];
      if (b + 1 < net_.blocks_.size()) {
        const column_range writes = net_.places_[b].values;
        current.function()->backward(activation_of(b), seeds().slice(writes.first, writes.count),
                                     net_seeds(b));
      }
      if (gradient) add_block_gradient(b, gradient -= current.shape().size());
      if (current.reads().end() > first_seed) pass_seeds_back(b, first_seed);
    }
  }

 private:
  void add_block_gradient(std::size_t b, Real* gradient) const {
    const block<Real>& current = net_.blocks_[b];
    const column_range reads = current.reads();
    if (current.is_per_input())
      add_per_input_gradient(set_, current.per_input_at(gradient), values(), net_seeds(b));
    else
      add_gradient(set_, current.shape().at(gradient), values().slice(reads.first, reads.count),
                   net_seeds(b));
  }

  void pass_seeds_back(std::size_t b, std::size_t first_seed) const {
    const block<Real>& current = net_.blocks_[b];
    if (current.is_per_input())
      return per_input_backward(set_, current.per_input_at(current.parameters().data()),
                                net_seeds(b), seeds(), first_seed);
    const column_range reads = current.reads();
    std::size_t skip = first_seed - std::min(reads.first, first_seed);
    if (scratch_.is_packed_row()) skip -= skip % max_lanes;
    const tile<const Real> weights = current.map().weights;
    multiply_backward(set_,
                      {weights.data + skip, weights.stride, weights.columns, weights.rows - skip},
                      net_seeds(b), seeds().slice(reads.first + skip, reads.count - skip));
  }

  [[nodiscard]] activation<Real> activation_of(std::size_t b) const {
    const auto& place = net_.places_[b];
    const std::size_t width = net_.blocks_[b].width();
    const std::size_t first = apart(net_.columns()) + place.net;
    return {scratch_.slice(first, width), scratch_.slice(place.values.first, place.values.count),
            scratch_.slice(first + apart(width), place.scratch), set_};
  }
  [[nodiscard]] tile<Real> seeds() const {
    return scratch_.slice(net_.forward_columns(), net_.columns());
  }
  [[nodiscard]] tile<Real> net_seeds(std::size_t b) const {
    return scratch_.slice(net_.forward_columns() + apart(net_.columns()), net_.blocks_[b].width());
  }

  const graph<Real>& net_;
  tile<Real> scratch_;
  instruction_set set_;
};

}  // namespace kbcc::detail
