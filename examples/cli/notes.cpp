#include "notes.hpp"

#include <algorithm>
#include <iostream>

#include "text.hpp"

namespace cli {
namespace {

using note_group = std::vector<const kbcc::note*>;

/// By kind and table, in the order of each group's first note.
std::vector<note_group> grouped(const std::vector<kbcc::note>& notes) {
  std::vector<note_group> groups;
  for (const kbcc::note& said : notes) {
    const auto group = std::ranges::find_if(groups, [&](const note_group& each) {
      return !said.column.empty() && each[0]->kind == said.kind && each[0]->context == said.context;
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&said);
  }
  return groups;
}

std::string on_one_line(const note_group& group) {
  constexpr std::size_t most_named = 20;
  const bool left_out = leaves_column_out(*group[0]);
  std::vector<std::string> others;
  for (auto said = group.begin() + 1; said != group.end(); ++said)
    others.push_back((*said)->column + (left_out || (*said)->count == 0
                                            ? ""
                                            : " (" + std::to_string((*said)->count) + ")"));
  return visible(to_string(*group[0])) + " Likewise " +
         listed(others, left_out ? others.size() : most_named) + ".";
}

}  // namespace

std::vector<std::string> note_lines(const std::vector<kbcc::note>& notes) {
  constexpr std::size_t most_apart = 8;
  std::vector<note_group> groups = grouped(notes);
  // Columns that were left out come first, and otherwise the notes keep their order.
  std::ranges::sort(groups, {}, [](const note_group& each) {
    return std::pair(!leaves_column_out(*each[0]), each[0]);
  });
  std::vector<std::string> lines;
  for (const note_group& group : groups) {
    const kbcc::note_kind kind = group[0]->kind;
    const bool fills = kind == kbcc::note_kind::blanks || kind == kbcc::note_kind::filled;
    if (group.size() > (fills ? 1 : most_apart))
      lines.push_back(on_one_line(group));
    else
      for (const kbcc::note* said : group) lines.push_back(visible(to_string(*said)));
  }
  return lines;
}

void print_notes(const std::vector<kbcc::note>& notes) {
  for (const std::string& line : note_lines(notes)) std::cerr << "kbcc: " << line << '\n';
}

}  // namespace cli
