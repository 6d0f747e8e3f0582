#pragma once

// A model as an ONNX file, of operator set 13. It needs protozero.

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include <kbcc/detail/file.hpp>
#include <kbcc/io/detail/expansion.hpp>
#include <kbcc/io/detail/onnx_network.hpp>
#include <kbcc/io/detail/onnx_row.hpp>

namespace kbcc {
namespace detail {

/// The graph around a network: raw rows into its inputs, and its outputs into answers.
template <real Real>
class onnx_interface {
 public:
  explicit onnx_interface(const model<Real>& exported)
      : model_(exported),
        how_(exported.encoding()),
        raw_(needs_double(exported) ? onnx_type::float64 : onnx_type::float32) {
    constexpr onnx_type inner = onnx_network<Real>::type;
    std::string values = graph_.input("input", raw_, how_.inputs.size());
    values = onnx_row(graph_, how_, raw_, inner).add(values);
    values = onnx_network<Real>(graph_).add(exported.network(), values);
    if (raw_ != inner) values = graph_.cast(values, raw_);
    if (how_.classes.empty())
      write_targets(values);
    else
      write_classes(values);
  }
  [[nodiscard]] const std::string& bytes() const { return graph_.bytes(); }

 private:
  std::string with(const char* operation, const std::string& x, const std::vector<double>& list) {
    return graph_.node(operation, {x, graph_.list(raw_, list)});
  }

  void write_targets(const std::string& outputs) {
    const target_lists targets(how_, raw_ == onnx_type::float64);
    std::string values = with("Add", with("Mul", outputs, targets.spread), targets.centre);
    if (has_floor(how_)) values = with("Max", values, targets.floor);
    graph_.output("prediction", values, raw_, how_.targets.size());
  }

  /// As `decoder` does.
  void write_classes(const std::string& outputs) {
    const std::size_t count = how_.classes.size();
    const logistic_form range = model_.network().output_block().function().range();
    std::string shares = with("Div", with("Sub", outputs, {range.low}), {range.high - range.low});
    shares = with("Min", with("Max", shares, {count == 1 ? 1.0 : 0.0}), {1});
    if (count == 2) shares = with("Add", with("Mul", shares, {-1, 1}), {1, 0});
    const std::string best = graph_.node("ArgMax", {count > 2 ? outputs : shares}, {{"axis", 1}});
    if (count > 2) {
      shares = with("Add", shares, {1e-30});
      const std::string sum =
          graph_.node("ReduceSum", {shares, graph_.list(onnx_type::int64, {1})});
      shares = graph_.node("Div", {shares, sum});
    }
    // In double, since a label may be a number that a float cannot hold.
    const std::string labels =
        graph_.list(onnx_type::float64, decoder(how_, model_.network()).class_values());
    graph_.output("prediction", graph_.node("Gather", {labels, best}), onnx_type::float64, 1);
    graph_.output("probabilities", shares, raw_, count);
  }

  const model<Real>& model_;
  const encoding& how_;
  onnx_type raw_;
  onnx_graph graph_;
};

}  // namespace detail

/// The bytes of a model with one input, "input", and the outputs "prediction" and, for classes,
/// "probabilities". Its description and metadata give the order of columns, categories and classes.
template <real Real>
std::string format_onnx(const model<Real>& exported) {
  constexpr protozero::pbf_tag_type ir_version = 1, producer = 2, description = 6, graph = 7,
                                    operator_set = 8, set_version = 2, metadata = 14, key = 1,
                                    value = 2;
  const encoding& how = exported.encoding();
  detail::check_expansion(exported.network(), "ONNX", {.blocks = limits::expanded_blocks});
  std::string bytes;
  protozero::pbf_writer file(bytes);
  file.add_int64(ir_version, 7);
  file.add_string(producer, "kbcc");
  constexpr std::size_t described_categories = 100;  // the metadata has them all
  file.add_string(description, detail::describe_columns(how, "", described_categories));
  file.add_message(graph, detail::onnx_interface<Real>(exported).bytes());
  protozero::pbf_writer(file, operator_set).add_int64(set_version, 13);
  const auto note = [&](const std::string& name, const std::string& text) {
    protozero::pbf_writer entry(file, metadata);
    entry.add_string(key, name);
    entry.add_string(value, detail::as_utf8(text));
  };
  for (std::size_t c = 0; c < how.inputs.size(); ++c) {
    note(detail::concat("input.", c), how.inputs[c].name);
    if (how.inputs[c].kind() != column_kind::category) continue;
    for (std::size_t k = 0; k < how.inputs[c].categories.size(); ++k)
      note(detail::concat("input.", c, ".category.", k), how.inputs[c].categories[k]);
  }
  for (std::size_t o = 0; o < how.targets.size(); ++o)
    note(detail::concat("target.", o), how.targets[o].name);
  for (std::size_t k = 0; k < how.classes.size(); ++k)
    note(detail::concat("class.", k), how.classes[k]);
  if (bytes.size() >= detail::max_file_bytes)
    detail::fail("an ONNX file cannot be larger than 2 GiB");
  return bytes;
}

template <real Real>
void save_onnx(const model<Real>& exported, const std::filesystem::path& path) {
  detail::write_file(path, format_onnx(exported));
}

}  // namespace kbcc
