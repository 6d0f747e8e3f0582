#pragma once

#include <algorithm>
#include <concepts>
#include <string>
#include <vector>

#include <kbcc/data/encode.hpp>
#include <kbcc/data/infer_encoding.hpp>
#include <kbcc/io/csv.hpp>

#include "support/errors.hpp"

// Small tables for the tests of inference and encoding.
namespace support {

using numbers = std::vector<double>;
using texts = std::vector<std::string>;

inline numbers flat(const xt::xtensor<double, 2>& matrix) { return {matrix.begin(), matrix.end()}; }

/// The first note of a kind, or else one whose kind is `remark`.
inline kbcc::note note_of(const std::vector<kbcc::note>& notes, kbcc::note_kind kind) {
  const auto found = std::ranges::find(notes, kind, &kbcc::note::kind);
  return found == notes.end() ? kbcc::note{} : *found;
}

inline bool says(const std::vector<kbcc::note>& notes, kbcc::note_kind kind) {
  return note_of(notes, kind).kind == kind;
}

template <std::invocable<int> Line>
kbcc::table lines(const std::string& header, int count, const Line& line) {
  std::string text = header + "\n";
  for (int i = 0; i < count; ++i) text += kbcc::detail::concat(line(i), "\n");
  return kbcc::parse_csv(text, "table", {.header = true});
}

/// A column under test, another input and a target.
template <std::invocable<int> Cell>
kbcc::table with_column(const std::string& name, const Cell& cell, int rows = 40) {
  return lines(name + "\tother\ty", rows, [&](int i) {
    return kbcc::detail::concat(cell(i), "\t", i % 7 + 0.5, "\t", i + 0.25);
  });
}

/// What the first input reads in each of the cells, in the user's units.
inline numbers read_as(const kbcc::encoding& trained, const texts& cells) {
  kbcc::input_column plain{.name = "x", .format = trained.inputs[0].format};
  const kbcc::encoding how{.inputs = {plain}, .has_header = true};
  return flat(kbcc::encode_inputs<double>(how, kbcc::table().add_column("x", cells)).data.inputs);
}

}  // namespace support
