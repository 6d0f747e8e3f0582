#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <kbcc/io/detail/model_writer.hpp>
#include <kbcc/network/named_unit.hpp>
#include <kbcc/unit/fann.hpp>

namespace kbcc::detail {

/// Sizes come from the lists that the file really holds, so a small file cannot claim much memory.
template <real Real>
class model_reader {
 public:
  model_reader(json_field file, std::span<const function<Real>> own)
      : file_(std::move(file)), own_(own) {}

  model<Real> read() {
    if (!file_.has("format") || file_["format"].text() != "kbcc")
      file_.refuse("this JSON is not a kbcc model");
    if (const std::size_t version = file_["version"].count();
        version < 1 || version > format_version)
      file_["version"].refuse("this release reads format versions 1 to ", format_version, ", not ",
                              version);
    for (const json_field& each : file_["networks"].items())
      networks_.push_back(read_network(each));
    auto top = network_at(file_["network"]);
    encoding how = fitting_encoding(file_["encoding"], *top);
    model<Real> made(std::move(top), std::move(how));
    if (!file_.has("held_out_error")) return made;
    return made.with_held_out_error(file_["held_out_error"].number());
  }

 private:
  /// Gives the file's place to an error from the network's own checks.
  template <std::invocable Build>
  static auto at_place(const json_field& place, const Build& build) {
    try {
      return build();
    } catch (const error& cause) {
      place.refuse(cause.what());
    }
  }

  static encoding fitting_encoding(const json_field& from, const network<Real>& net) {
    encoding how = read_encoding(from);
    at_place(from, [&] { check_encoding(how, net.inputs(), net.outputs()); });
    return how;
  }

  [[nodiscard]] std::shared_ptr<const network<Real>> network_at(const json_field& index) const {
    if (index.count() >= networks_.size())
      index.refuse("network ", index.count(), " is not among the ", networks_.size(), " before it");
    return networks_[index.count()];
  }

  std::shared_ptr<const network<Real>> read_network(const json_field& from) {
    const std::size_t inputs = from["inputs"].count();
    network<Real> net = at_place(from, [&] { return network<Real>(inputs); });
    for (const json_field& each : from["blocks"].items()) add_block(each, net);
    if (net.blocks().empty()) from.refuse("a network needs at least one block");
    return std::make_shared<const network<Real>>(std::move(net));
  }

  void add_block(const json_field& from, network<Real>& net) {
    const std::vector<Real> offsets = from["offsets"].template numbers<Real>();
    if (offsets.empty() || from["weights"].size() != offsets.size())
      from.refuse("there are ", offsets.size(), " offsets and ", from["weights"].size(),
                  " lists of weights");
    const function<Real> applied =
        from.has("source") ? read_source(from["source"]) : read_function(from);
    block<Real> added =
        from.has("columns") ? read_per_input(from, applied) : read_dense(from, applied);
    for (std::size_t k = 0; k < offsets.size(); ++k) added.offset(k) = offsets[k];
    at_place(from, [&] { net.add(std::move(added)); });
  }

  static block<Real> read_dense(const json_field& from, const function<Real>& applied) {
    const std::vector<json_field> rows = from["weights"].items();
    const column_range reads{from["first_column"].count(), rows.front().size()};
    for (const json_field& row : rows)
      if (row.size() != reads.count)
        row.refuse("expected ", reads.count, " weights, got ", row.size());
    block<Real> made = at_place(from, [&] { return block<Real>(applied, reads, rows.size()); });
    for (std::size_t k = 0; k < rows.size(); ++k)
      std::ranges::copy(rows[k].numbers<Real>(), made.map().weights.column(k));
    return made;
  }

  static block<Real> read_per_input(const json_field& from, const function<Real>& applied) {
    const std::vector<Real> weights = from["weights"].template numbers<Real>();
    std::vector<std::size_t> columns;
    for (const json_field& each : from["columns"].items()) columns.push_back(each.count());
    if (columns.size() != weights.size())
      from.refuse("there are ", columns.size(), " columns and ", weights.size(), " weights");
    block<Real> made = at_place(from, [&] { return block<Real>::per_input(applied, columns); });
    std::ranges::copy(weights, made.parameters().begin());
    return made;
  }

  function<Real> read_source(const json_field& index) {
    if (const auto known = sources_.find(index.count()); known != sources_.end())
      return known->second;
    const json_field from = file_["sources"].at(index.count());
    const auto net = network_at(from["network"]);
    const std::string tap = from["tap"].text();
    if (tap != "outputs" && tap != "net_inputs")
      from["tap"].refuse("expected outputs or net_inputs");
    std::optional<encoding> how;
    if (from.has("encoding")) how = fitting_encoding(from["encoding"], *net);
    const function<Real> made(std::make_shared<network_source<Real>>(
        from["name"].text(), net, std::move(how),
        tap == "outputs" ? source_tap::outputs : source_tap::net_inputs));
    return sources_.emplace(index.count(), made).first->second;
  }

  function<Real> read_function(const json_field& from) const {
    const std::string name = from["function"].text();
    const auto parameters =
        from.has("parameters") ? from["parameters"].numbers() : std::vector<double>{};
    bool named = false;
    for (const function<Real>& each : own_) {
      named = named || each->name() == name;
      if (each->name() == name && each->parameters() == parameters) return each;
    }
    if (named)
      from.refuse("'", name, "' was saved with other parameters than the one supplied has");
    if (name == unit::fann::name)
      return at_place(from, [&] { return function<Real>(unit::fann(parameters)); });
    const std::optional<function<Real>> unit = named_unit<Real>(name);
    if (!unit || !parameters.empty())
      from.refuse("'", name, "' is a program's own unit or source: supply it when loading");
    return *unit;
  }

  json_field file_;
  std::span<const function<Real>> own_;
  std::vector<std::shared_ptr<const network<Real>>> networks_;
  std::map<std::size_t, function<Real>> sources_;
};

}  // namespace kbcc::detail
