#pragma once

// LIBSVM's format: "label index:value index:value ...", with rising indices, and 0s left out.
// SVMlight's "qid:3" and "# comment" are passed over.

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/detail/match_columns.hpp>
#include <kbcc/io/detail/format_reader.hpp>

namespace kbcc::detail {

/// Removes the first word from a line, and gives it. It is empty at the end, or at a comment.
inline std::string_view take_libsvm_word(std::string_view& line) {
  std::size_t start = 0;
  while (start < line.size() && is_blank(line[start])) ++start;
  std::size_t end = start;
  while (end < line.size() && !is_blank(line[end]) && line[end] != '#') ++end;
  const std::string_view word = line.substr(start, end - start);
  line.remove_prefix(end);
  return word;
}

/// As above, for the word after the label.
inline std::string_view take_first_feature(std::string_view& line) {
  const std::string_view word = take_libsvm_word(line);
  return word.starts_with("qid:") ? take_libsvm_word(line) : word;
}

struct libsvm_feature {
  std::size_t index;
  double value;
};

inline std::optional<libsvm_feature> as_feature(std::string_view word) {
  const std::size_t colon = word.find(':');
  if (colon == std::string_view::npos) return {};
  const auto index = whole_number_in(word.substr(0, colon));
  const auto value = plain_number(word.substr(colon + 1));
  if (!index || !value) return {};
  return libsvm_feature{*index, *value};
}

/// The first line with features decides. "5 12:30" does not, since that may be a time of day.
inline bool is_libsvm(text_window& window) {
  constexpr std::size_t most_lines = 1000;
  line_reader lines(window);
  for (std::string_view line; lines.number() < most_lines && lines.peek(line);) {
    const std::string_view label = take_libsvm_word(line), first = take_first_feature(line);
    if (label.find_first_not_of("0123456789+-.,eE") != std::string_view::npos) return false;
    if (first.empty()) continue;
    if (!as_feature(first)) return false;
    const std::string_view second = take_libsvm_word(line);
    if (!second.empty()) return as_feature(second).has_value();
    const std::size_t colon = first.find(':');
    if (colon > 2 || first.size() != colon + 3 || !is_digit(first[colon + 1])) return true;
  }
  return false;
}

/// Gives the columns x1, x2, ... for the indices that occur, and then "label". For a model it gives
/// that model's columns, however few of them the rows name.
class libsvm_reader final : public format_reader {
 public:
  explicit libsvm_reader(text_window& window, const encoding* model = nullptr)
      : name_(window.name()), lines_(window), model_(model) {
    if (model) take_columns_of(*model);
    find_row();
    if (at_end()) fail(name_, " is empty");
  }

  [[nodiscard]] bool at_end() const override { return label_.empty(); }

  table read(const batch_size& size) override {
    table_origin origin{.name = name_,
                        .has_header = !model_ || model_->has_header,
                        .header_is_known = true,
                        .omits_zeros = !model_};
    column labels{.name = model_ ? label_name_ : "label"};
    for (; !at_end() && !size.is_reached(origin.lines.size(), features_.size(), 0); find_row()) {
      const auto label = plain_number(label_);
      if (!label) refuse("one number as the label", label_);
      labels.numbers.push_back(*label);
      read_features(origin);
      origin.lines.push_back(lines_.number());
      check_size(name_, origin.lines.size(), features_.size() + 1);
    }
    std::vector<column> columns;
    for (auto& [index, each] : features_) {
      column& cells = columns.emplace_back(column{.name = model_ ? each.name : concat('x', index)});
      auto next = each.values.begin();
      for (std::size_t row = 0; row < origin.lines.size(); ++row)
        cells.numbers.push_back(next != each.values.end() && next->index == row ? next++->value
                                                                                : 0);
      each.values = std::vector<libsvm_feature>();
    }
    columns.insert(model_ ? columns.begin() + label_column_ : columns.end(), std::move(labels));
    table result(std::move(origin));
    for (column& cells : columns) result.add_cells(std::move(cells));
    return result;
  }

 private:
  /// The 0s are filled in last, so that a table past the limit is refused before it takes memory.
  struct feature_column {
    std::string name{};
    std::vector<libsvm_feature> values{};  // by row
  };

  /// A model that was trained on another format has its columns numbered from 1.
  void take_columns_of(const encoding& model) {
    std::vector<std::string> names =
        model.columns.empty() ? wanted_names(model, true) : model.columns;
    const auto index_in = [](std::string_view name) {
      return name.starts_with('x') ? whole_number_in(name.substr(1)) : std::nullopt;
    };
    own_names_ = names.back() == "label" && std::all_of(names.begin(), names.end() - 1, index_in);
    label_name_ = own_names_ || model.targets.empty() ? names.back() : model.targets[0].name;
    label_column_ =
        std::min(std::ranges::find(names, label_name_), names.end() - 1) - names.begin();
    names.erase(names.begin() + label_column_);
    for (std::size_t c = 0; c < names.size(); ++c)
      features_[own_names_ ? *index_in(names[c]) : c + 1].name = names[c];
  }

  void find_row() {
    for (label_ = {}; label_.empty() && lines_.next(rest_);) label_ = take_libsvm_word(rest_);
  }

  void read_features(table_origin& origin) {
    std::optional<std::size_t> last;
    auto place = features_.begin();
    for (auto word = take_first_feature(rest_); !word.empty(); word = take_libsvm_word(rest_)) {
      const auto feature = as_feature(word);
      if (!feature) refuse("INDEX:NUMBER", word);
      if (last && feature->index <= *last) refuse(concat("an index above ", *last), word);
      last = feature->index;
      if (place == features_.end() || place->first != *last) place = features_.lower_bound(*last);
      if (place == features_.end() || place->first != *last) {
        if (model_ && !own_names_)
          refuse(concat("one of the model's columns, 1 to ", features_.size(), ","), word);
        if (model_) {
          count_line(origin.notes, note_kind::unseen_features, lines_.number());
          continue;
        }
        place = features_.try_emplace(place, *last);
        check_size(name_, 0, features_.size() + 1);
      }
      place++->second.values.push_back({origin.lines.size(), feature->value});
    }
  }

  [[noreturn]] void refuse(std::string_view wanted, std::string_view word) const {
    fail(name_, ", line ", lines_.number(), ": expected ", wanted, " in LIBSVM data, got ",
         in_quotes(word));
  }

  std::string name_;
  line_reader lines_;
  const encoding* model_;
  std::string_view label_, rest_;  // of the next row
  std::map<std::size_t, feature_column> features_;
  std::string label_name_;
  std::ptrdiff_t label_column_ = 0;
  bool own_names_ = false;  // the model's columns are called as this reader calls them
};

}  // namespace kbcc::detail
