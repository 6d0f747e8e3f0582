#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kbcc/data/encoding.hpp>
#include <kbcc/io/detail/arff_header.hpp>

namespace kbcc::detail {

/// Reads ARFF's rows, dense or sparse. It stays one line ahead.
class arff_reader final : public format_reader {
 public:
  /// Rows for a model need no weights.
  explicit arff_reader(text_window& window, const encoding* model = nullptr)
      : name_(window.name()),
        lines_(window),
        attributes_(read_arff_header(lines_, name_)),
        keeps_weights_(model == nullptr) {
    for (const arff_attribute& each : attributes_) names_.push_back(each.name);
    make_distinct(names_, notes_);
    find_row();
  }

  [[nodiscard]] bool at_end() const override { return !row_; }

  table read(const batch_size& size) override {
    table_origin origin{.name = name_, .notes = std::exchange(notes_, {}), .header_is_known = true};
    columns_ = std::vector<column_builder>(attributes_.size());
    for (bytes_ = 0; row_ && !size.is_reached(origin.lines.size(), columns_.size(), bytes_);
         find_row()) {
      check_size(name_, origin.lines.size() + 1, columns_.size());
      row_->take('{') ? read_sparse(*row_) : read_dense(*row_);
      if (row_->take('{')) read_weight(*row_, origin);
      row_->require_end();
      origin.lines.push_back(lines_.number());
    }
    if (!origin.weights.empty()) origin.weights.resize(origin.lines.size(), 1);
    table result(std::move(origin));
    for (std::size_t c = 0; c < columns_.size(); ++c) result.add_cells(finished(c));
    return result;
  }

 private:
  void find_row() {
    for (std::string_view text; lines_.next(text);) {
      bytes_ += text.size();
      if (!row_.emplace(text, name_, lines_.number()).at_end()) return;
    }
    row_.reset();
  }

  void read_dense(arff_line& line) {
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      if (line.at_end())
        line.refuse("expected ", count_of(columns_.size(), "value"),
                    ", one for each attribute, got ", c, "; write a missing value as ?");
      read_value(line, c);
    }
  }

  /// A value that is left out is 0, which for a nominal attribute is its first value.
  void read_sparse(arff_line& line) {
    std::size_t next = 0;
    const auto fill_to = [&](std::size_t end) {
      for (; next < end; ++next) {
        const arff_attribute& attribute = attributes_[next];
        if (attribute.type == arff_type::numeric)
          columns_[next].add_number(0);
        else
          columns_[next].add_text(attribute.type == arff_type::date ? "1970-01-01T00:00:00"
                                                                    : attribute.first_value);
      }
    };
    while (!line.take('}')) {
      const std::string_view word = line.word("an attribute's index or '}'");
      const auto index = whole_number_in(word);
      if (!index || *index < next || *index >= columns_.size())
        line.refuse("expected rising indices from 0 to ", columns_.size() - 1, ", got ",
                    in_quotes(word));
      fill_to(*index);
      read_value(line, next++);
    }
    fill_to(columns_.size());
    line.take(',');
  }

  void read_value(arff_line& line, std::size_t c) {
    const arff_attribute& attribute = attributes_[c];
    const std::string_view value = trim(line.word("a value"));
    const bool is_numeric = attribute.type == arff_type::numeric;
    if ((value == "?" && !line.was_quoted()) ||
        (is_numeric && is_among(value, {"NaN", "Infinity", "-Infinity"}))) {
      columns_[c].add_text("");
    } else if (attribute.type == arff_type::date) {
      columns_[c].add_text(as_iso_date(value, attribute.date_pattern).value_or(std::string(value)));
    } else if (!is_numeric) {
      if (attribute.type == arff_type::nominal && !attribute.values.contains(std::string(value)))
        line.refuse(in_quotes(value), " is not among the declared values of ",
                    in_quotes(attribute.name));
      columns_[c].add_text(value);
    } else if (const auto number = plain_number(value)) {
      columns_[c].add_number(*number);
    } else {
      line.refuse("expected a number for ", in_quotes(attribute.name), ", got ", in_quotes(value));
    }
    line.take(',');
  }

  void read_weight(arff_line& line, table_origin& origin) const {
    const std::string_view word = line.word("a weight");
    const auto weight = plain_number(word);
    if (!weight || *weight < 0)
      line.refuse("expected a weight of 0 or more, got ", in_quotes(word));
    line.require('}');
    if (!keeps_weights_) return;
    origin.weights.resize(origin.lines.size(), 1);
    origin.weights.push_back(*weight);
  }

  column finished(std::size_t c) {
    column cells = std::move(columns_[c].cells);
    cells.name = names_[c];
    cells.nominal = attributes_[c].type == arff_type::nominal;
    // A declared value such as NA or None is a category like the others.
    for (column::word& word : cells.words)
      if (cells.nominal && word.kind == cell_kind::missing && !word.text.empty())
        word.kind = cell_kind::text;
    return cells;
  }

  std::string name_;
  line_reader lines_;
  std::vector<arff_attribute> attributes_;
  bool keeps_weights_;
  std::vector<std::string> names_;
  std::vector<note> notes_;
  std::optional<arff_line> row_;  // the next to be read
  std::vector<column_builder> columns_;
  std::size_t bytes_ = 0;  // of this piece
};

}  // namespace kbcc::detail
