#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/detail/column_profile.hpp>
#include <kbcc/data/detail/value_groups.hpp>
#include <kbcc/limits.hpp>
#include <kbcc/random.hpp>

// A column's labels, and the inputs that they become. docs/tables.md states these rules.
namespace kbcc::detail {

/// A column of more categories is wide: its rare ones are pooled, and `fit` looks up its weights.
inline constexpr std::size_t few_categories = 32;
inline constexpr std::size_t most_flags = 1000;  // beyond that, vectors stand for the categories
inline constexpr std::size_t random_vector_width = 16;

inline index_list counts_of(const std::vector<level>& levels) {
  index_list counts;
  counts.reserve(levels.size());
  for (const level& each : levels) counts.push_back(each.count);
  return counts;
}

/// One for each distinct number, spelled as where it first occurs.
inline std::vector<level> number_levels(const column_profile& p, const column_values& values) {
  const value_groups groups = group_values(values.numbers);
  std::vector<level> levels;
  for (std::size_t k = 0; k < groups.values.size(); ++k) {
    const std::size_t row = values.rows[groups.firsts[k]];
    levels.push_back({p.cells().text(row), groups.counts[k], row});
  }
  return levels;
}

/// The plain numbers in rising order, then the texts in the order of their bytes.
[[gnu::cold]] inline std::vector<level> sorted_levels(const column_profile& p,
                                                      std::vector<level> texts) {
  std::ranges::sort(texts, {}, &level::label);
  if (p.number_cells == 0) return texts;
  column_values plain;
  for (const std::size_t row : p.rows) {
    const column& cells = p.cells();
    if (cells.kind(row) != cell_kind::number ||
        contains(p.format.missing_numbers, cells.numbers[row]))
      continue;
    plain.numbers.push_back(cells.numbers[row]);
    plain.rows.push_back(row);
  }
  std::vector<level> levels = number_levels(p, plain);
  levels.insert(levels.end(), texts.begin(), texts.end());
  return levels;
}

/// Whether letter case is only a way of typing this text: "male" or "no", but not "i" or "aabb".
inline bool is_ordinary_word(std::string_view folded) {
  const std::size_t second = folded.find_first_not_of(folded[0]);
  if (second == std::string_view::npos) return false;
  const std::array two{folded[0], folded[second]};
  return folded == "no" ||
         folded.find_first_not_of(two.data(), second, two.size()) != std::string_view::npos;
}

/// The texts, with "Male" and "MALE" joined under the commoner spelling. A note of `kind` shows
/// the first such pair.
[[gnu::cold]] inline std::vector<level> join_letter_cases(const column_profile& p, note_kind kind,
                                                          note_list& notes) {
  std::vector<level> joined;
  text_index forms;
  index_list index_of;
  note said = p.note_of(kind);
  for (const level& text : p.texts) {
    const std::string folded = fold_case(text.label);
    const std::size_t form = forms.insert(folded);
    const bool is_new = form == index_of.size();
    if (is_new) index_of.push_back(joined.size());
    if (is_new || !is_ordinary_word(folded)) {
      joined.push_back(text);
      continue;
    }
    level& kept = joined[index_of[form]];
    if (said.count++ == 0) said.example = kept.label, said.other = text.label;
    if (text.count > kept.count) kept.label = text.label;
    kept.count += text.count;
  }
  add_if_counted(notes, said);
  return joined;
}

/// Points out values that may not be meant: a lone one among a few common ones, or NA.
[[gnu::cold]] inline void note_odd_levels(const column_profile& p, const std::vector<level>& levels,
                                          note_list& notes) {
  bool told = p.filled() < 3 * levels.size() || levels.size() > few_categories;
  for (const level& value : levels) {
    if (value.label == "NA") notes.push_back(p.note_of(note_kind::na_as_label, value.count));
    if (value.count == 1 && !plain_number(value.label) && !std::exchange(told, true))
      notes.push_back(p.note_of(note_kind::lone_label, value, 1));
  }
}

/// Fixed pseudo-random rows of 1 and -1, nearly orthogonal, and a last one of 0s for the unseen.
inline void set_random_vectors(input_column& input) {
  random_generator random(input.categories.size());
  input.vector_width = random_vector_width;
  input.vectors.assign((input.categories.size() + 1) * random_vector_width, 0);
  for (std::size_t i = 0; i + random_vector_width < input.vectors.size(); ++i)
    input.vectors[i] = random.next() % 2 == 0 ? 1.0F : -1.0F;
}

/// Gives an input its categories, and returns the index among `levels` of each. In a wide column
/// whose values mostly repeat, those that occur once are left to count as unseen.
[[gnu::cold]] inline index_list set_categories(const column_profile& p, std::vector<level> levels,
                                               input_column& input, note_list& notes) {
  const bool pools = levels.size() > few_categories && mostly_repeat(counts_of(levels));
  index_list kept;
  note rare = p.note_of(note_kind::rare_categories);
  for (std::size_t k = 0; k < levels.size(); ++k) {
    if (pools && levels[k].count == 1 && !levels[k].label.empty()) {
      count_cell(rare, p.data, levels[k].first_row, p.index);
      continue;
    }
    kept.push_back(k);
    input.categories.push_back(std::move(levels[k].label));
  }
  if (input.blank_index() > limits::categories)
    fail(p.data.origin().name, ": ", column_label(p.name()), " has more than the limit of ",
         limits::categories, " categories; leave it out with ", option_and_flag("ignore"));
  add_if_counted(notes, rare);
  if (kept.size() > most_flags) set_random_vectors(input);
  return kept;
}

/// Where no rare category has shown what an unseen one means, it gets the shares of the others.
[[gnu::cold]] inline input_column category_input(const column_profile& p, std::vector<level> levels,
                                                 const cell_format& format, note_list& notes) {
  std::size_t blanks = p.rows.size();
  for (const level& each : levels) blanks -= each.count;
  if (blanks > 0) levels.push_back({"", blanks});
  const index_list counts = counts_of(levels);
  input_column input{.name = p.name(), .format = format};
  if (set_categories(p, std::move(levels), input, notes).size() == counts.size() &&
      input.vectors.empty())
    for (const std::size_t count : counts)
      input.fill.push_back(static_cast<double>(count) / static_cast<double>(p.rows.size()));
  return input;
}

/// Texts of one length, 8 letters or more, from a small alphabet: DNA or proteins.
inline bool holds_sequences(const column_profile& p) {
  constexpr std::size_t shortest = 8, fewest = 10, largest_alphabet = 22;
  if (p.number_cells > 0 || p.texts.size() < fewest) return false;
  const std::size_t length = p.texts.front().label.size();
  std::array<bool, 128> seen{};
  for (const level& text : p.texts) {
    if (text.label.size() != length) return false;
    for (const char c : text.label) {
      if (!is_letter(c) && c != '-') return false;
      seen[static_cast<unsigned char>(c)] = true;
    }
  }
  return length >= shortest &&
         static_cast<std::size_t>(std::ranges::count(seen, true)) <= largest_alphabet;
}

/// A category for each letter.
[[gnu::cold]] inline std::vector<input_column> sequence_inputs(const column_profile& p,
                                                               note_list& notes) {
  std::vector<input_column> inputs;
  for (std::size_t i = 0; i < p.texts.front().label.size(); ++i) {
    std::array<std::size_t, 128> counts{};
    for (const level& text : p.texts)
      counts[static_cast<unsigned char>(text.label[i])] += text.count;
    std::vector<level> letters;
    for (std::size_t c = 0; c < counts.size(); ++c)
      if (counts[c] > 0) letters.push_back({std::string(1, static_cast<char>(c)), counts[c]});
    inputs.push_back(category_input(p, letters, p.format, notes));
    inputs.back().name += concat('[', i + 1, ']');
    inputs.back().letter = i + 1;
  }
  notes.push_back(p.note_of(note_kind::sequences, inputs.size()));
  return inputs;
}

}  // namespace kbcc::detail
