#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <kbcc/data/encoding.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc {

/// What a network offers as a source: its outputs, or its output units' net inputs (logits).
enum class source_tap { outputs, net_inputs };

/// A whole network, frozen, as a block's function. It is shared, never copied or changed.
template <real Real>
class network_source final : public block_function<Real> {
 public:
  network_source(std::string name, std::shared_ptr<const kbcc::network<Real>> net,
                 std::optional<kbcc::encoding> columns, source_tap tapped)
      : name_(std::move(name)), net_(std::move(net)), encoding_(std::move(columns)), tap_(tapped) {
    if (!net_ || net_->blocks().empty()) detail::fail("the source '", name_, "' has no blocks");
  }

  /// The network as it was before recruitment; it can be run alone.
  [[nodiscard]] const std::shared_ptr<const kbcc::network<Real>>& network() const { return net_; }
  /// Its column names, scaling and labels, if it came from a model.
  [[nodiscard]] const std::optional<kbcc::encoding>& encoding() const { return encoding_; }
  [[nodiscard]] source_tap tap() const { return tap_; }

  [[nodiscard]] std::string_view name() const override { return name_; }
  [[nodiscard]] std::size_t inputs() const override { return net_->inputs(); }
  [[nodiscard]] std::size_t outputs() const override {
    return tap_ == source_tap::outputs ? net_->outputs() : net_->output_block().width();
  }
  [[nodiscard]] std::size_t scratch_columns() const override { return net_->scratch_columns(); }
  [[nodiscard]] std::size_t nesting() const override { return net_->nesting() + 1; }

  void forward(const activation<Real>& outer) const override {
    const detail::network_pass<Real> pass(*net_, outer.scratch, outer.set);
    detail::copy(outer.net, pass.inputs());
    pass.forward();
    detail::copy(tap_ == source_tap::outputs ? pass.output().values : pass.output().net,
                 outer.values);
  }

  void backward(const activation<Real>& outer, const tile<const Real>& seeds,
                const tile<Real>& net_seeds) const override {
    const detail::network_pass<Real> pass(*net_, outer.scratch, outer.set);
    if (tap_ == source_tap::outputs)
      net_->output_block().function()->backward(pass.output(), seeds, pass.output_seeds());
    else
      detail::copy(seeds, pass.output_seeds());
    pass.backward(nullptr);
    detail::copy(pass.input_seeds(), net_seeds);
  }

 private:
  std::string name_;
  std::shared_ptr<const kbcc::network<Real>> net_;
  std::optional<kbcc::encoding> encoding_;
  source_tap tap_;
};

/// A trained network as a source, which `name` stands for in results and files.
template <real Real>
function<Real> source(std::string name, std::shared_ptr<const network<Real>> net,
                      source_tap tap = source_tap::outputs) {
  return function<Real>(
      std::make_shared<network_source<Real>>(std::move(name), std::move(net), std::nullopt, tap));
}

template <real Real>
function<Real> source(std::string name, network<Real> net, source_tap tap = source_tap::outputs) {
  return source(std::move(name), std::make_shared<const network<Real>>(std::move(net)), tap);
}

/// The network behind a function, or null if it is a unit or a user's own source.
template <real Real>
const network_source<Real>* as_network(const function<Real>& applied) {
  return dynamic_cast<const network_source<Real>*>(&*applied);
}

}  // namespace kbcc
