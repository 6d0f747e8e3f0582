// The commands that do not train.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iostream>
#include <set>

#include <kbcc/data/problems.hpp>
#include <kbcc/io/csv.hpp>

#include "commands.hpp"
#include "files.hpp"
#include "print.hpp"

namespace cli {
namespace {

/// `format` is that of std::to_chars.
void append(std::string& line, std::floating_point auto value, auto... format) {
  std::array<char, 32> text{};
  line.append(text.data(),
              std::to_chars(text.data(), text.data() + text.size(), value, format...).ptr);
}

/// The digits that a float network means, which are more where the value lies far from 0.
int digits_for(double value, double spread) {
  const double size = std::abs(value / spread);
  return size > 3 ? static_cast<int>(std::min(7.5 + std::log10(size), 17.0)) : 7;
}

std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t most = 30;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
    text += (i > 0 ? ", " : "") + names[i];
  return names.size() > most ? text + ", ... (" + std::to_string(names.size()) + " in all)" : text;
}

/// A source that is used again is opened only the first time.
void print_blocks(const kbcc::network<>& net, const std::string& indent,
                  std::set<const void*>& opened) {
  for (std::size_t b = 0; b < net.blocks().size(); ++b) {
    const kbcc::block<>& each = net.blocks()[b];
    const kbcc::network_source<float>* nested = kbcc::as_network(each.function());
    std::cout << indent << (b + 1 == net.blocks().size() ? "output " : "hidden ") << each.outputs()
              << " x " << (nested ? "source " : "") << each.function()->name() << ", from columns "
              << each.reads().first + 1 << " to " << each.reads().end() << '\n';
    if (nested && opened.insert(nested->network().get()).second)
      print_blocks(*nested->network(), indent + "  ", opened);
  }
}

}  // namespace

void predict(const std::string& model_path, const std::string& data) {
  const kbcc::model<> model = load_model(model_path);
  const kbcc::encoding& how = model.encoding();
  const kbcc::encoded_rows<float> rows = kbcc::encode_inputs(how, read_table(data));
  print_notes(rows.notes);
  const bool classes = how.task() == kbcc::task::classify;
  const auto answers = model.answer_encoded(
      rows.data.inputs, classes ? kbcc::answer_kind::probabilities : kbcc::answer_kind::prediction);

  std::string line;
  for (const kbcc::target_column& target : how.targets) {
    const std::string unnamed =
        how.targets.size() == 1 ? "prediction" : "prediction_" + target.name;
    line += (line.empty() ? "" : ",") + kbcc::csv_cell(how.has_header ? target.name : unnamed);
  }
  for (const std::string& label : how.classes) line += "," + kbcc::csv_cell("p(" + label + ")");
  std::cout << line << '\n';
  const std::size_t width = answers.shape(1);
  for (std::size_t r = 0; r < answers.shape(0); ++r) {
    const double* const row = answers.data() + r * width;
    line =
        classes
            ? kbcc::csv_cell(
                  how.classes[static_cast<std::size_t>(std::max_element(row, row + width) - row)])
            : "";
    for (std::size_t k = 0; k < width; ++k) {
      if (classes || k > 0) line += ',';
      append(line, row[k], std::chars_format::general,
             digits_for(row[k], classes ? 1 : how.targets[k].scale.spread));
    }
    std::cout << (line += '\n');
  }
}

void test(const std::string& model_path, const std::string& data, bool json) {
  const kbcc::table rows = read_table(data);
  const kbcc::evaluation scores = kbcc::evaluate(load_model(model_path, rows), rows);
  print_notes(scores.notes);
  print(scores, json);
}

void inspect(const std::string& model_path) {
  const kbcc::model<> model = load_model(model_path);
  const kbcc::encoding& how = model.encoding();
  std::vector<std::string> inputs;
  std::vector<std::string> targets;
  inputs.reserve(how.inputs.size());
  targets.reserve(how.targets.size());
  for (const kbcc::input_column& column : how.inputs)
    inputs.push_back(column.name +
                     (column.categories.empty() ? "" : " {" + listed(column.categories) + "}"));
  for (const kbcc::target_column& column : how.targets) targets.push_back(column.name);
  std::cout << "Inputs:        " << listed(inputs) << "\nTargets:       " << listed(targets)
            << '\n';
  if (!how.classes.empty()) std::cout << "Classes:       " << listed(how.classes) << '\n';
  const kbcc::network<>& net = model.network();
  std::cout << "Hidden units:  " << net.hidden_units() << "\nHidden layers: " << net.depth()
            << "\nWeights:       " << net.weight_count() << "\nBlocks, over " << net.inputs()
            << " input columns and then each one's own:\n";
  std::set<const void*> opened;
  print_blocks(net, "  ", opened);
}

void generate(const std::string& problem, std::optional<std::size_t> size) {
  const kbcc::dataset<> data = judge_call([&] {
    return problem == "parity"       ? kbcc::parity(size.value_or(8))
           : problem == "chessboard" ? kbcc::chessboard(size.value_or(8))
                                     : kbcc::two_spirals(size.value_or(97));
  });
  for (std::size_t c = 0; c < data.inputs.shape(1); ++c) std::cout << 'x' << c + 1 << ',';
  std::cout << "class\n";
  for (std::size_t r = 0; r < data.rows(); ++r) {
    std::string line;
    for (std::size_t c = 0; c < data.inputs.shape(1); ++c) {
      append(line, data.inputs(r, c));
      line += ',';
    }
    std::cout << line << (data.targets(r, 0) > 0 ? "1\n" : "0\n");
  }
}

}  // namespace cli
