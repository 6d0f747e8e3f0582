#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#if !__has_include(<protozero/pbf_writer.hpp>)
#error \
    "kbcc/io/onnx.hpp needs protozero: install libprotozero-dev (Debian) or protozero (conda-forge)"
#endif
#include <protozero/pbf_writer.hpp>

#include <kbcc/io/detail/exported_columns.hpp>

namespace kbcc::detail {

/// TensorProto.DataType. These numbers, and those of the fields below, are onnx.proto's.
enum class onnx_type : std::int32_t { float32 = 1, int64 = 7, float64 = 11 };

/// The bytes of a GraphProto. Values are known by their names.
class onnx_graph {
 public:
  struct attribute {
    const char* name;
    std::int64_t value;
  };

  onnx_graph() { protozero::pbf_writer(bytes_).add_string(graph_name, "kbcc"); }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  std::string node(std::string_view operation, const std::vector<std::string>& inputs,
                   std::initializer_list<attribute> attributes = {}, std::string output = {}) {
    if (output.empty()) output = concat('v', values_++);
    protozero::pbf_writer graph(bytes_);
    protozero::pbf_writer made(graph, graph_node);
    for (const std::string& input : inputs) made.add_string(node_input, input);
    made.add_string(node_output, output);
    made.add_string(node_operation, operation.data(), operation.size());
    for (const attribute& each : attributes) {
      protozero::pbf_writer written(made, node_attribute);
      written.add_string(attribute_name, each.name);
      written.add_int64(attribute_integer, each.value);
      written.add_enum(attribute_type, integer_attribute);
    }
    return output;
  }

  std::string cast(const std::string& value, onnx_type to) {
    return node("Cast", {value}, {{"to", static_cast<std::int64_t>(to)}});
  }

  std::string constant(onnx_type type, std::span<const double> values,
                       std::initializer_list<std::size_t> shape) {
    std::string name = concat('c', values_++);
    protozero::pbf_writer graph(bytes_);
    protozero::pbf_writer tensor(graph, graph_initializer);
    for (const std::size_t size : shape) tensor.add_uint64(tensor_dimension, size);
    tensor.add_enum(tensor_type, static_cast<std::int32_t>(type));
    tensor.add_string(tensor_name, name);
    if (type == onnx_type::float32) {
      protozero::packed_field_float data(tensor, tensor_floats, values.size());
      for (const double value : values) data.add_element(exportable<float>(value));
    } else if (type == onnx_type::float64) {
      protozero::packed_field_double data(tensor, tensor_doubles, values.size());
      for (const double value : values) data.add_element(exportable<double>(value));
    } else {
      protozero::packed_field_int64 data(tensor, tensor_integers);
      for (const double value : values) data.add_element(static_cast<std::int64_t>(value));
    }
    return name;
  }
  std::string list(onnx_type type, const std::vector<double>& values) {
    return constant(type, values, {values.size()});
  }
  std::string scalar(onnx_type type, double value) { return constant(type, {&value, 1}, {}); }

  std::string input(const char* name, onnx_type type, std::size_t width) {
    declare(graph_input, name, type, width);
    return name;
  }
  void output(const char* name, const std::string& value, onnx_type type, std::size_t width) {
    node("Identity", {value}, {}, name);
    declare(graph_output, name, type, width);
  }

 private:
  using field = protozero::pbf_tag_type;
  static constexpr field graph_node = 1, graph_name = 2, graph_initializer = 5, graph_input = 11,
                         graph_output = 12;
  static constexpr field node_input = 1, node_output = 2, node_operation = 4, node_attribute = 5;
  static constexpr field attribute_name = 1, attribute_integer = 3, attribute_type = 20;
  static constexpr field tensor_dimension = 1, tensor_type = 2, tensor_floats = 4,
                         tensor_integers = 7, tensor_name = 8, tensor_doubles = 10;
  static constexpr field value_name = 1, value_type = 2, type_tensor = 1, type_element = 1,
                         type_shape = 2, shape_dimension = 1, dimension_size = 1,
                         dimension_name = 2;
  static constexpr std::int32_t integer_attribute = 2;

  /// A matrix of any number of rows.
  void declare(field role, const char* name, onnx_type element, std::size_t width) {
    protozero::pbf_writer graph(bytes_);
    protozero::pbf_writer value(graph, role);
    value.add_string(value_name, name);
    protozero::pbf_writer type(value, value_type);
    protozero::pbf_writer tensor(type, type_tensor);
    tensor.add_enum(type_element, static_cast<std::int32_t>(element));
    protozero::pbf_writer shape(tensor, type_shape);
    protozero::pbf_writer(shape, shape_dimension).add_string(dimension_name, "rows");
    protozero::pbf_writer(shape, shape_dimension).add_uint64(dimension_size, width);
  }

  std::string bytes_;
  std::size_t values_ = 0;
};

}  // namespace kbcc::detail
