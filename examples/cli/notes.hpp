#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include <kbcc/data/note.hpp>

namespace cli {

/// For results whose notes are still sentences.
inline std::vector<kbcc::note> as_notes(const std::vector<std::string>& sentences) {
  std::vector<kbcc::note> notes;
  for (const std::string& each : sentences) notes.push_back(kbcc::remark(each));
  return notes;
}
inline const std::vector<kbcc::note>& as_notes(const std::vector<kbcc::note>& notes) {
  return notes;
}

/// Adds up the notes on the pieces of one table. Each keeps the place and example that came first.
class note_tally {
 public:
  void add(const std::vector<kbcc::note>& notes);
  [[nodiscard]] const std::vector<kbcc::note>& notes() const { return notes_; }

 private:
  std::vector<kbcc::note> notes_;
  std::map<std::tuple<kbcc::note_kind, std::string, std::string>, std::size_t> index_;
};

/// The notes as lines for a terminal, those on columns left out first. A wide table can have a note
/// for each column, so many of one kind share a line. It still names every column left out.
std::vector<std::string> note_lines(const std::vector<kbcc::note>& notes);

/// To standard error, so that they never mix with results.
void print_notes(const std::vector<kbcc::note>& notes);

}  // namespace cli
