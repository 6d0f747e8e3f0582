#include <algorithm>
#include <iomanip>
#include <iostream>
#include <set>

#include "commands.hpp"
#include "files.hpp"
#include "table_flags.hpp"
#include "text.hpp"

namespace cli {
namespace {

std::string described(const kbcc::input_column& input) {
  std::string text = role_name(input.kind());
  if (input.letter > 0) text = "letter of a sequence";
  if (!input.format.unit.empty()) text += " in " + visible(input.format.unit);
  if (input.format.decimal == ',') text += ", decimal comma";
  const auto named = input.categories.begin() + static_cast<std::ptrdiff_t>(input.blank_index());
  if (!input.categories.empty()) text += " {" + listed({input.categories.begin(), named}) + "}";
  if (input.knows_blanks()) text += ", or blank";
  std::set<std::string> markers(input.format.missing.begin(), input.format.missing.end());
  for (const double marker : input.format.missing_numbers)
    markers.insert(kbcc::detail::number_text(marker));
  if (!markers.empty()) text += "; missing: " + listed({markers.begin(), markers.end()});
  return text;
}

void print_roles(const kbcc::encoding& columns) {
  const auto print = [](const std::string& name, const std::string& role) {
    std::cout << "  " << std::left << std::setw(20) << visible(name) << ' ' << role << '\n';
  };
  std::cout << "Columns:\n";
  std::set<std::string> used;
  for (const kbcc::target_column& target : columns.targets) {
    print(target.name, !columns.classes.empty() ? "target: classes"
                       : target.never_negative  ? "target: number, never negative"
                                                : "target: number");
    used.insert(target.name);
  }
  for (const kbcc::input_column& input : columns.inputs) {
    print(input.name, described(input));
    used.insert(kbcc::detail::source_name(input));
  }
  for (const std::string& name : columns.columns)
    if (!used.contains(name)) print(name, "not read");
}

/// A source that is used again is opened only the first time.
void print_blocks(const kbcc::network<>& net, const std::string& indent,
                  std::set<const void*>& opened) {
  for (std::size_t b = 0; b < net.blocks().size(); ++b) {
    const kbcc::block<>& each = net.blocks()[b];
    const kbcc::network_source<float>* nested = kbcc::as_network(each.function());
    std::cout << indent << (b + 1 == net.blocks().size() ? "output " : "hidden ") << each.outputs()
              << " x " << (nested ? "source " : "") << visible(each.function()->name())
              << ", from columns " << each.reads().first + 1 << " to " << each.reads().end()
              << '\n';
    if (nested && opened.insert(nested->network().get()).second)
      print_blocks(*nested->network(), indent + "  ", opened);
  }
}

}  // namespace

void inspect(const std::string& model_path) {
  const kbcc::model<> model = load_model(model_path);
  print_roles(model.encoding());
  if (!model.classes().empty()) std::cout << "Classes:       " << listed(model.classes()) << '\n';
  const kbcc::network<>& net = model.network();
  std::cout << "Hidden units:  " << net.hidden_units() << "\nHidden layers: " << net.depth()
            << "\nWeights:       " << model.weight_count() << "\nBlocks, over " << net.inputs()
            << " input columns and then each one's own:\n";
  std::set<const void*> opened;
  print_blocks(net, "  ", opened);
}

}  // namespace cli
