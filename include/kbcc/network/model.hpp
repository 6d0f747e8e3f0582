#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/data/encode.hpp>
#include <kbcc/network/decoder.hpp>
#include <kbcc/network/network_source.hpp>
#include <kbcc/network/number_encoder.hpp>

namespace kbcc {

/// A table, or rows with a number for each input column as `input_column` describes.
template <class Rows>
concept model_rows = number_matrix<Rows> || std::same_as<Rows, table>;

template <class Row>
concept number_row =
    std::ranges::contiguous_range<Row> && std::is_arithmetic_v<std::ranges::range_value_t<Row>>;

/// A network with its column names, scaling, categories and class labels: the user's own values
/// in and out. It is immutable, cheap to copy, and safe from many threads.
template <real Real = float>
class model {
 public:
  model(kbcc::network<Real> net, kbcc::encoding columns)
      : model(std::make_shared<const kbcc::network<Real>>(std::move(net)), std::move(columns)) {}

  model(std::shared_ptr<const kbcc::network<Real>> net, kbcc::encoding columns)
      : net_(checked(std::move(net))),
        columns_(std::make_shared<const prepared>(std::move(columns), *net_)) {}

  /// A bare network: numbered columns, no scaling, its outputs as they are.
  explicit model(const kbcc::network<Real>& net)
      : model(net, detail::plain_encoding(net.inputs(), net.outputs())) {}

  [[nodiscard]] const kbcc::network<Real>& network() const { return *net_; }
  [[nodiscard]] const std::shared_ptr<const kbcc::network<Real>>& shared_network() const {
    return net_;
  }
  [[nodiscard]] const kbcc::encoding& encoding() const { return columns_->how; }
  [[nodiscard]] const std::vector<std::string>& classes() const { return encoding().classes; }
  /// The network's weights and offsets, and the entries of the categories' vectors.
  [[nodiscard]] std::size_t weight_count() const {
    std::size_t count = net_->weight_count();
    for (const input_column& column : encoding().inputs) count += column.vectors.size();
    return count;
  }
  /// The squared error that held-out rows gave in its training, over that of the mean, if known.
  [[nodiscard]] std::optional<double> held_out_error() const { return held_out_error_; }
  [[nodiscard]] model with_held_out_error(std::optional<double> error) const {
    model other = *this;
    other.held_out_error_ = error;
    return other;
  }

  /// A column for each target, in the user's units. For classes it is the label where all labels
  /// are numbers, and otherwise the index in `classes()`.
  template <model_rows Rows>
  [[nodiscard]] xt::xtensor<double, 2> predict(const Rows& rows) const {
    return answer(rows, answer_kind::prediction);
  }

  /// A column for each of `classes()`.
  template <model_rows Rows>
  [[nodiscard]] xt::xtensor<double, 2> probabilities(const Rows& rows) const {
    return answer(rows, answer_kind::probabilities);
  }

  template <model_rows Rows>
  [[nodiscard]] std::vector<std::string> labels(const Rows& rows) const {
    const xt::xtensor<double, 2> indices = answer(rows, answer_kind::class_index);
    std::vector<std::string> names;
    names.reserve(indices.size());
    for (const double index : indices.storage())
      names.push_back(classes()[static_cast<std::size_t>(index)]);
    return names;
  }

  /// One row, with no allocation. The answer lasts until the workspace's next use.
  template <number_row Row>
  std::span<const double> predict(const Row& row, workspace<Real>& memory) const {
    return answer_row(row, memory, answer_kind::prediction);
  }
  template <number_row Row>
  std::span<const double> probabilities(const Row& row, workspace<Real>& memory) const {
    return answer_row(row, memory, answer_kind::probabilities);
  }

  /// A workspace that is already large enough.
  [[nodiscard]] workspace<Real> make_workspace(instruction_set set = best_instruction_set()) const {
    workspace<Real> memory = net_->make_workspace(set);
    memory.answers(std::max(classes().size(), encoding().targets.size()));
    return memory;
  }

  /// For `answer`. It must not outlive the model.
  [[nodiscard]] table_encoder make_encoder() const { return {encoding(), columns_->lookups}; }

  /// For a table, or the next chunk of one. The encoder gathers the notes on what it reads, such
  /// as unseen categories and values far outside the training range.
  [[nodiscard]] xt::xtensor<double, 2> answer(const table& rows, answer_kind kind,
                                              table_encoder& encoder) const {
    if (&encoder.encoding() != &encoding()) detail::fail("the encoder is another model's");
    const detail::index_list all = detail::first_indices(encoder.start(rows));
    std::vector<Real> encoded;
    return run(all.size(), kind, [&](tile<Real> to, std::size_t first) {
      encoded.resize(to.rows * to.columns);
      encoder.write(std::span(all).subspan(first, to.rows), encoded.data());
      detail::rows_to_tile(encoded.data(), to);
    });
  }

  /// For rows that `encode` or `encode_inputs` has already turned into the network's inputs.
  [[nodiscard]] xt::xtensor<double, 2> answer_encoded(const xt::xtensor<Real, 2>& inputs,
                                                      answer_kind kind) const {
    const detail::row_reader<Real> reader(inputs, net_->inputs());
    return run(reader.rows(), kind, [&](tile<Real> to, std::size_t first) {
      detail::rows_to_tile(reader.row(first), to);
    });
  }

 private:
  /// The encoding and what is worked out from it, which a model's copies share.
  struct prepared {
    kbcc::encoding how;
    detail::decoder decoder;
    detail::number_encoder<Real> numbers{how};
    detail::category_lookups lookups = detail::lookups_for(how);

    prepared(kbcc::encoding columns, const kbcc::network<Real>& net)
        : how(std::move(columns)), decoder(how, net) {}
  };

  static std::shared_ptr<const kbcc::network<Real>> checked(
      std::shared_ptr<const kbcc::network<Real>> net) {
    if (!net) detail::fail("a model needs a network, not a null pointer");
    return net;
  }

  template <std::invocable<tile<Real>, std::size_t> Fill>
  xt::xtensor<double, 2> run(std::size_t rows, answer_kind kind, const Fill& fill) const {
    const std::size_t width = columns_->decoder.width(kind);
    auto result = xt::xtensor<double, 2>::from_shape({rows, width});
    const std::size_t outputs = net_->outputs();
    net_->run_rows(rows, best_instruction_set(), fill, [&](tile<Real> all, std::size_t first) {
      columns_->decoder.decode(all.slice(all.columns - outputs, outputs).read_only(), kind,
                               result.data() + first * width);
    });
    return result;
  }

  [[nodiscard]] xt::xtensor<double, 2> answer(const table& rows, answer_kind kind) const {
    table_encoder encoder = make_encoder();
    return answer(rows, kind, encoder);
  }

  template <number_matrix E>
  xt::xtensor<double, 2> answer(const E& rows, answer_kind kind) const {
    using Value = std::conditional_t<std::same_as<E, xt::xtensor<float, 2>>, float, double>;
    const detail::row_reader<Value> reader(rows, encoding().inputs.size());
    return run(reader.rows(), kind, [&](tile<Real> to, std::size_t first) {
      columns_->numbers.write_tile(encoding(), reader.row(first), to, first);
    });
  }

  template <number_row Row>
  std::span<const double> answer_row(const Row& row, workspace<Real>& memory,
                                     answer_kind kind) const {
    const std::span<double> result = memory.answers(columns_->decoder.width(kind));
    const std::span<const std::ranges::range_value_t<Row>> raw(std::ranges::data(row),
                                                               std::ranges::size(row));
    const std::span<Real> outputs = net_->run_row(memory, [&](std::span<Real> to) {
      columns_->numbers.write_row(encoding(), raw, to, memory.set());
    });
    columns_->decoder.decode(tile<const Real>{outputs.data(), 1, outputs.size(), 1}, kind,
                             result.data());
    return result;
  }

  std::shared_ptr<const kbcc::network<Real>> net_;
  std::shared_ptr<const prepared> columns_;
  std::optional<double> held_out_error_;
};

/// A model as a source. It takes the model's scaled inputs, and keeps its names and scaling.
template <real Real>
function<Real> source(std::string name, const model<Real>& trained,
                      source_tap tap = source_tap::outputs) {
  return function<Real>(std::make_shared<network_source<Real>>(
      std::move(name), trained.shared_network(), trained.encoding(), tap));
}

}  // namespace kbcc
