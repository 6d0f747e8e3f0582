#pragma once

#include <charconv>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>

#include <kbcc/io/detail/encoding_json.hpp>
#include <kbcc/network/model.hpp>

namespace kbcc::detail {

constexpr std::size_t format_version = 2;

/// Lists networks innermost first, so that the file is flat however deep they nest. Equal networks,
/// and equal sources, are stored once.
template <real Real>
class model_writer {
 public:
  json write(const model<Real>& saved) {
    const std::size_t top = index_of(saved.network());
    json file{{"format", "kbcc"},
              {"version", format_version},
              {"real", sizeof(Real) == 4 ? "float" : "double"},
              {"encoding", write_encoding(saved.encoding())},
              {"network", top},
              {"networks", std::move(networks_.items)},
              {"sources", std::move(sources_.items)}};
    if (const auto error = saved.held_out_error(); error && is_finite(*error))
      file["held_out_error"] = *error;
    return file;
  }

 private:
  struct list {
    json items = json::array();
    std::map<const void*, std::size_t> by_address;
    std::multimap<std::size_t, std::size_t> by_hash;

    template <std::invocable Make>
    std::size_t index_of(const void* address, const Make& make) {
      if (const auto known = by_address.find(address); known != by_address.end())
        return known->second;
      json item = make();
      const std::size_t hash = std::hash<json>()(item);
      for (auto [next, end] = by_hash.equal_range(hash); next != end; ++next)
        if (items[next->second] == item) return by_address[address] = next->second;
      by_hash.emplace(hash, items.size());
      items.push_back(std::move(item));
      return by_address[address] = items.size() - 1;
    }
  };

  /// The double nearest to a float's shortest digits, so that 0.1f is written as 0.1.
  static double shortest(Real value) {
    if (!is_finite(value)) fail("a network with a weight of ", value, " cannot be saved");
    const std::string digits = concat(value);
    double nearest = value;
    std::from_chars(digits.data(), digits.data() + digits.size(), nearest);
    return static_cast<Real>(nearest) == value ? nearest : value;
  }

  static json numbers(const Real* values, std::size_t count) {
    json all = json::array();
    for (const Real value : std::span(values, count)) all.push_back(shortest(value));
    return all;
  }

  std::size_t index_of(const network<Real>& net) {
    return networks_.index_of(&net, [&] {
      json blocks = json::array();
      for (const block<Real>& each : net.blocks()) blocks.push_back(write(each));
      return json{{"inputs", net.inputs()}, {"blocks", std::move(blocks)}};
    });
  }

  std::size_t index_of(const network_source<Real>& nested) {
    return sources_.index_of(&nested, [&] {
      json item{{"name", nested.name()},
                {"network", index_of(*nested.network())},
                {"tap", nested.tap() == source_tap::outputs ? "outputs" : "net_inputs"}};
      if (nested.encoding()) item["encoding"] = write_encoding(*nested.encoding());
      return item;
    });
  }

  static json dense_weights(const block<Real>& each) {
    const affine<const Real> map = each.map();
    json weights = json::array();
    for (std::size_t k = 0; k < map.width(); ++k)
      weights.push_back(numbers(map.weights.column(k), map.reads()));
    return {{"first_column", each.reads().first},
            {"offsets", numbers(map.offsets, map.width())},
            {"weights", std::move(weights)}};
  }

  static json per_input_weights(const block<Real>& each) {
    const per_input_map<const Real> map = each.per_input_at(each.parameters().data());
    return {{"columns", each.columns()},
            {"offsets", numbers(map.offsets, each.width())},
            {"weights", numbers(map.weights, each.width())}};
  }

  json write(const block<Real>& each) {
    json item = each.is_per_input() ? per_input_weights(each) : dense_weights(each);
    if (const network_source<Real>* nested = as_network(each.function())) {
      item["source"] = index_of(*nested);
    } else {
      item["function"] = each.function()->name();
      for (const double parameter : each.function()->parameters()) {
        if (!is_finite(parameter))
          fail("'", each.function()->name(), "' has a parameter of ", parameter,
               ", which cannot be saved");
        item["parameters"].push_back(parameter);
      }
    }
    return item;
  }

  list networks_;
  list sources_;
};

}  // namespace kbcc::detail
