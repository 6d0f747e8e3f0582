#pragma once

// The text of a network that FANN saved, read into lists and checked.

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/cell_text.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/io/detail/utf8.hpp>
#include <kbcc/limits.hpp>
#include <kbcc/real.hpp>
#include <kbcc/unit/fann.hpp>

namespace kbcc::detail {

/// One "key=value" line, whose numbers are taken in turn.
class fann_line {
 public:
  fann_line(std::string_view file, std::string_view key, std::size_t line, std::string_view value)
      : file_(file), key_(key), line_(line), rest_(value) {}

  template <printable... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(file_, ", line ", line_, " (", key_, "): ", parts...);
  }

  double number() {
    skip();
    const std::string_view token = rest_.substr(0, rest_.find_first_of(" \t,)"));
    if (rest_.empty()) refuse("the line ends too soon");
    rest_.remove_prefix(token.size());
    if (rest_.size() > 1 && rest_[0] == ',' && is_digit(rest_[1]))
      refuse("a number has a decimal comma; save the network again in the \"C\" locale");
    const auto value = plain_number(token);
    if (!value || !is_finite(static_cast<float>(*value)))
      refuse("expected a finite number, got ", in_quotes(token));
    return *value;
  }
  std::size_t count(std::size_t least, std::size_t most, std::string_view what) {
    const double value = number();
    if (!is_whole(value) || value < static_cast<double>(least) || value > static_cast<double>(most))
      refuse(what, " must be from ", least, " to ", most, ", got ", value);
    return static_cast<std::size_t>(value);
  }
  /// Brackets and commas are required, so that a list cut inside its last number is noticed.
  void expect(char mark) {
    skip();
    if (rest_.empty()) refuse("the line ends too soon");
    if (rest_[0] != mark) refuse("expected '", mark, "' at ", in_quotes(rest_));
    rest_.remove_prefix(1);
  }
  void finish() {
    skip();
    if (!rest_.empty()) refuse("there is more than the counts allow, at ", in_quotes(rest_));
  }

 private:
  void skip() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

  std::string_view file_, key_;
  std::size_t line_;
  std::string_view rest_;
};

struct fann_link {
  std::size_t from;
  double weight;
};

/// Without links, it is an input or has the value 1.
struct fann_neuron {
  std::size_t layer = 0, activation = 0;
  double steepness = 0;
  std::size_t first_link = 0, links = 0;
};

/// Lists grow only by what the text really holds, so a small file cannot claim much memory.
class fann_file {
 public:
  bool shortcut = false;
  std::size_t inputs = 0, outputs = 0;
  std::vector<std::size_t> starts{0};  // the first neuron of each layer, and then their number
  std::vector<fann_neuron> neurons;
  std::vector<fann_link> links;
  std::vector<scaling> input_scales, output_scales;

  fann_file(std::string_view text, std::string_view name) : name_(name) {
    split(without_byte_order_mark(text));
    read_layers();
    read_neurons();
    read_links();
    const bool scaled =
        lines_.contains("scale_included") && line("scale_included").count(0, 1, "the value") == 1;
    input_scales = scaled ? read_scales("_in", inputs) : std::vector<scaling>(inputs);
    output_scales = scaled ? read_scales("_out", outputs) : std::vector<scaling>(outputs);
  }

 private:
  void split(std::string_view text) {
    const std::string_view version = trim(text.substr(0, text.find_first_of("\r\n")));
    if (version.starts_with("FANN_FIX"))
      fail(name_, " is a fixed-point network; save it with fann_save, not fann_save_to_fixed");
    if (version != "FANN_FLO_2.1" && version != "FANN_FLO_2.0")
      fail(name_, ", line 1: expected FANN_FLO_2.1 or FANN_FLO_2.0, got ", in_quotes(version));
    for (std::size_t number = 1; !text.empty(); ++number) {
      const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(whole.size());
      text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
      const std::size_t equals = whole.find('=');
      if (equals == std::string_view::npos) continue;
      const std::string_view key = trim(whole.substr(0, whole.find_first_of("(=")));
      if (lines_.size() == 1000) fail(name_, " has more than 1000 keys");
      if (!lines_.try_emplace(key, name_, key, number, whole.substr(equals + 1)).second)
        fail(name_, ", line ", number, ": ", in_quotes(key), " is given twice");
    }
  }

  [[nodiscard]] fann_line line(std::string_view key) const {
    const auto found = lines_.find(key);
    if (found == lines_.end()) fail(name_, " is not a whole FANN network: '", key, "' is missing");
    return found->second;
  }

  void read_layers() {
    const std::size_t layers = line("num_layers").count(2, limits::values, "the value");
    shortcut = line("network_type").count(0, 1, "the value") == 1;
    fann_line sizes = line("layer_sizes");
    for (std::size_t l = 0; l < layers; ++l) {
      const std::size_t bias = l == 0 || !shortcut ? 1 : 0;
      const std::size_t size = sizes.count(1 + bias, limits::values, "a layer's size");
      (l == 0 ? inputs : outputs) = size - bias;
      starts.push_back(starts.back() + size);
      if (starts.back() > limits::values)
        sizes.refuse("there are more than ", limits::values, " neurons");
    }
    sizes.finish();
  }

  void read_neurons() {
    fann_line list = line("neurons");
    for (std::size_t n = 0, layer = 0; n < starts.back(); ++n) {
      layer += n == starts[layer + 1] ? 1U : 0U;
      fann_neuron& made = neurons.emplace_back(fann_neuron{.layer = layer});
      list.expect('(');
      made.links = list.count(0, layer == 0 ? 0 : limits::values, "a neuron's number of inputs");
      list.expect(',');
      // FANN leaves whatever its memory held in these two for inputs and biases.
      if (made.links == 0)
        list.number();
      else
        made.activation = list.count(0, unit::fann::activations - 1, "an activation function");
      list.expect(',');
      made.steepness = list.number();
      if (made.links > 0 && made.steepness < 0)
        list.refuse("neuron ", n, " has a negative steepness");
      list.expect(')');
    }
    list.finish();
  }

  void read_links() {
    const bool full = line("connection_rate").number() >= 1;
    fann_line list = line("connections");
    for (std::size_t n = 0; n < neurons.size(); ++n) {
      neurons[n].first_link = links.size();
      for (std::size_t j = 0; j < neurons[n].links; ++j) {
        list.expect('(');
        const std::size_t from = list.count(0, n - 1, "the neuron that a connection comes from");
        const std::size_t usual = j + (shortcut ? 0 : starts[neurons[n].layer - 1]);
        if (full && from != usual)
          list.refuse("at a connection rate of 1, FANN takes input ", j, " of neuron ", n,
                      " from neuron ", usual, ", but the file says ", from);
        list.expect(',');
        links.push_back({from, list.number()});
        list.expect(')');
      }
    }
    list.finish();
  }

  /// FANN scales x to ((x - mean) / deviation + 1) factor + new_min, and holds all four as floats.
  [[nodiscard]] std::vector<scaling> read_scales(std::string_view side, std::size_t count) const {
    std::vector<fann_line> parts;
    for (const char* part : {"mean", "deviation", "new_min", "factor"})
      parts.push_back(line(concat("scale_", part, side)));
    const auto next = [&](std::size_t part) -> double {
      return static_cast<float>(parts[part].number());
    };
    std::vector<scaling> scales;
    for (std::size_t c = 0; c < count; ++c) {
      const double mean = next(0), deviation = next(1), least = next(2), factor = next(3);
      if (factor == 0) parts[3].refuse("column ", c + 1, " is scaled to an empty range");
      const double spread = deviation / factor;
      if (deviation != 0)
        scales.push_back({mean - (factor + least) * spread, spread});
      else  // a constant input passes unscaled, as in later FANN; a constant output is its mean
        scales.push_back(side == "_in" ? scaling{} : scaling{mean, 1e-20});
    }
    for (fann_line& part : parts) part.finish();
    return scales;
  }

  std::string_view name_;
  std::map<std::string_view, fann_line> lines_;
};

}  // namespace kbcc::detail
