#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <kbcc/data/note.hpp>

namespace cli {

/// For `fit_summary`, whose notes are still sentences.
inline std::vector<kbcc::note> as_notes(const std::vector<std::string>& sentences) {
  std::vector<kbcc::note> notes(sentences.size());
  std::ranges::transform(sentences, notes.begin(), kbcc::remark);
  return notes;
}
inline std::vector<kbcc::note> as_notes(std::vector<kbcc::note> notes) { return notes; }

/// The notes as lines for a terminal, those on columns left out first. A wide table can have a note
/// for each column, so many of one kind share a line. It still names every column left out.
std::vector<std::string> note_lines(const std::vector<kbcc::note>& notes);

/// To standard error, so that they never mix with results.
void print_notes(const std::vector<kbcc::note>& notes);

}  // namespace cli
