#pragma once

#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <string>
#include <utility>

#include <kbcc/data/detail/cell_text.hpp>

namespace kbcc {

enum class note_kind {
  remark,  // `example` is the whole sentence

  // Reading a file.
  skipped_top,
  skipped_totals,
  skipped_comments,
  guessed_header,
  unseen_features,
  repeated_name,
  number_style,

  // Columns left out.
  empty_column,
  constant_column,
  free_text,
  identifiers,
  row_numbers,
  unread_column,

  // What an input became.
  dates,
  date_order,
  unit,
  stated_bounds,
  missing_marker,
  blanks,
  tick_box,
  codes,
  sequences,
  mixed_categories,
  joined_cases,
  rare_categories,
  na_as_label,
  lone_label,

  // The target.
  numeric_classes,
  numeric_target,
  one_class,
  similar_classes,
  rows_without_target,
  blank_targets,
  ticked_target,
  far_target,
  lone_target,
  new_outputs,
  kept_classes,

  // Rows that a model reads.
  filled,
  unseen_category,
  unseen_class,
  far_value,
};

/// Something that was decided, left out or found. Programs look at `kind`; people read
/// `to_string`. A field that a kind has no use for is empty.
struct note {
  note_kind kind = note_kind::remark;
  std::string column{};   // its name
  std::size_t count = 0;  // of the rows, cells or values concerned
  std::string place{};    // of the first of them: "line 7"
  std::string example{};  // a cell, as it is spelled
  std::string other{};    // what it was taken as, or compared with
  std::string context{};  // which table, where there are several: "Validation rows"

  operator std::string() const;
  bool operator==(const note&) const = default;
};

/// A note that only people will read.
inline note remark(std::string sentence) { return {.example = std::move(sentence)}; }

inline bool leaves_column_out(const note& said) {
  return said.kind >= note_kind::empty_column && said.kind <= note_kind::unread_column;
}

namespace detail {

/// "column 'age'", or "column 3" in a table without names.
inline std::string column_label(const std::string& name) {
  const bool numbered = name.find_first_not_of("0123456789") == std::string::npos;
  return "column " + (numbered ? name : in_quotes(name));
}

/// For advice: "the option numbers (--numbers)".
inline std::string option_and_flag(const char* name) {
  return concat("the option ", name, " (--", name, ")");
}

[[gnu::cold]] inline std::string sentence_of(const note& said) {
  using enum note_kind;
  const std::string column = column_label(said.column), example = in_quotes(said.example);
  const std::string& place = said.place;
  const std::string& other = said.other;
  const std::string first = concat(said.count > 1 ? "the first is " : "", example, " on ", place);
  const auto counted = [&](const char* noun) { return count_of(said.count, noun); };
  const auto left_out = [&](const char* reason, const char* option) {
    return concat("Left out ", column, ": ", reason, "; keep it with ", option_and_flag(option),
                  ".");
  };
  switch (said.kind) {
    case remark:
      break;
    case skipped_top:
      return concat("Skipped ", counted("line"), " of title, comments or units above the data (",
                    said.count > 1 ? "from " : "", place, ").");
    case skipped_totals:
      return concat("Skipped the totals on ", place, ".");
    case skipped_comments:
      return concat("Skipped ", counted("comment"), " among the rows (",
                    said.count > 1 ? "the first is on " : "", place, ").");
    case guessed_header:
      return concat("Took ", place,
                    " as the columns' names; if it is a row, say so with the option "
                    "header (--header no).");
    case unseen_features:
      return concat("Ignored ", counted("value"), " at an index that the training rows lacked (",
                    said.count > 1 ? "the first is on " : "", place, ").");
    case repeated_name:
      return concat("Column ", said.count, " repeats the name ", example, ", and is called ",
                    in_quotes(said.column), ".");
    case number_style:
      return concat("Read ", example, " (", place, ", ", column, ") as ", other,
                    ", and the column's other numbers likewise; ", option_and_flag("decimal"),
                    " sets the decimal mark.");
    case empty_column:
      return concat("Left out ", column, ": it has no values.");
    case constant_column:
      return left_out("it has only one value", "categories");
    case free_text:
      return left_out("it holds free text", "categories");
    case identifiers:
      return left_out("its texts rarely repeat", "categories");
    case row_numbers:
      return left_out("it holds identifiers or row numbers", "numbers");
    case unread_column:
      return concat("Left out ", column, ": the model to start from does not read it.");
    case dates:
      return concat("Took ", column, " as dates or times: ", other, ".");
    case date_order:
      return concat("Day and month cannot be told apart in ", column, ", so ", example,
                    " was read with the ", other,
                    " first; set the order with the option date_order (--date-order).");
    case unit:
      return concat("Took ", column, " as numbers with the unit ", example, ".");
    case stated_bounds:
      return concat("Read ", counted("bound"), " in ", column, " as numbers, such as ", example,
                    " on ", place, " as ", other, ".");
    case missing_marker:
      return concat("Took ", said.example, " as missing in ", counted("cell"), " of ", column,
                    ", since it lies far from the rest; keep it with ", option_and_flag("numbers"),
                    ".");
    case blanks:
      return concat("Flagged ", counted("missing cell"), " in ", column, ".");
    case tick_box:
      return concat("Took ", column, " as a tick box: ", example, " or blank.");
    case codes:
      return concat("Took the ", counted("value"), " of ", column,
                    " as categories as well as numbers; ", option_and_flag("numbers"),
                    " makes them numbers only.");
    case sequences:
      return concat("Took ", column, " as sequences of ", counted("letter"),
                    ", each letter a category.");
    case mixed_categories:
      return concat("Took ", column, " as categories: it holds numbers and texts such as ", example,
                    ".");
    case joined_cases:
      return concat("Took ", example, " and ", in_quotes(other), " in ", column,
                    " as one category.");
    case rare_categories:
      return concat("Put ", counted("rare value"), " of ", column,
                    " in the category for unseen ones (", first, ").");
    case na_as_label:
      return concat("Took NA in ", column, " as a code like the others, not as missing.");
    case numeric_classes:
      return concat("Took the target, ", column, ", as ", said.count,
                    " classes; set the task to regress (--task regress) to predict a number.");
    case numeric_target:
      return concat(
          "Took the ", said.count, " values of the target, ", column,
          ", as numbers; set the task to classify (--task classify) if they are classes.");
    case one_class:
      return concat("Every row has the class ", example, ".");
    case similar_classes:
      return concat("The classes ", example, " and ", in_quotes(other), " of ", column,
                    " differ only in letter case; spell them alike if they are one class.");
    case lone_label:
      return concat(example, " occurs only once in ", column, " (", place,
                    "); check its spelling.");
    case rows_without_target:
      return concat("Left out ", counted("row"), " without a target (",
                    said.count > 1 ? "the first is " : "", place, ").");
    case blank_targets:
      return concat("Skipped ", counted("missing cell"), " of the target, ", column,
                    "; the rows' other targets count.");
    case ticked_target:
      return concat("The target, ", column, ", holds only ", example,
                    " and missing cells, so there is nothing to learn. If a blank means no, write "
                    "that in the cells.");
    case lone_target:
      return concat("The target on ", place,
                    " is much farther from its prediction than any other, so its pull on the model "
                    "was limited. Check it for a slip.");
    case far_target:
      return concat("Found ", counted("value"), " of the target, ", column,
                    ", far from the others, which run from ", other, " (",
                    said.count > 1 ? "the farthest is " : "", example, " on ", place,
                    "). Such a value rules the squared error and can spoil the model. If it is a "
                    "slip, correct it or name it with ",
                    option_and_flag("missing"), "; if it is true, consider learning a logarithm.");
    case new_outputs:
      return "The target or its classes are not those of the model to start from, so it got new "
             "outputs.";
    case kept_classes:
      return concat("Kept the class ", example,
                    said.count > 1 ? concat(" and ", said.count - 1, " more") : "",
                    " of the model to start from. A class with no rows here may be forgotten.");
    case filled:
      return concat("Filled ", counted("missing cell"), " in ", column, " from the training rows (",
                    said.count > 1 ? "the first is on " : "", place, ").");
    case unseen_category:
      return concat("Rare or unseen category in ", counted("row"), " of ", column, " (", first,
                    ").");
    case unseen_class:
      return concat("Unseen class in ", counted("row"), " of ", column,
                    ", which the model cannot predict (", first, ").");
    case far_value:
      return concat("Found ", counted("value"), " in ", column, " far outside the training range, ",
                    other, " (", first, "); such answers are not to be trusted.");
  }
  return said.example;
}

}  // namespace detail

inline std::string to_string(const note& said) {
  return (said.context.empty() ? "" : said.context + ": ") + detail::sentence_of(said);
}

inline note::operator std::string() const { return to_string(*this); }

template <std::derived_from<std::char_traits<char>> Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const note& said) {
  return out << to_string(said);
}

}  // namespace kbcc
