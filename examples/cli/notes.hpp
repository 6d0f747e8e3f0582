#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <kbcc/data/note.hpp>

namespace cli {

/// The notes as lines for a terminal, those on columns left out first. A wide table can have a note
/// for each column, so many of one kind share a line. It still names every column left out.
std::vector<std::string> note_lines(const std::vector<kbcc::note>& notes);

/// To standard error, so that they never mix with results.
void print_notes(const std::vector<kbcc::note>& notes);

}  // namespace cli
