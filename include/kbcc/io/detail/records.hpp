#pragma once

#include <cstddef>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/cell_text.hpp>
#include <kbcc/io/detail/format_reader.hpp>
#include <kbcc/io/detail/utf8.hpp>

namespace kbcc::detail {

/// One line of cells, or several lines where a quoted cell holds a line break.
struct record {
  std::vector<std::string_view> cells{};  // without padding and quotes
  std::size_t line = 0;
  std::size_t start = 0;  // in the reader's text
  bool starts_quoted = false;
  bool unclosed_quote = false;
  bool cut_short = false;  // more text might close that quote

  /// The number of cells up to the last that is not blank.
  [[nodiscard]] std::size_t used() const {
    std::size_t count = cells.size();
    while (count > 0 && cells[count - 1].empty()) --count;
    return count;
  }
  [[nodiscard]] bool starts_with_hash() const {
    return !starts_quoted && cells[0].starts_with('#');
  }
  [[nodiscard]] bool is_fence() const { return cells[0].starts_with("```"); }
};

/// Where the quote at the start of `text` is closed, as Weka writes it: on the same line, by the
/// first like quote that no backslash escapes.
inline std::size_t weka_closing_quote(std::string_view text) {
  bool escaped = false;
  for (std::size_t i = 1; i < text.size() && !is_line_end(text[i]); ++i) {
    if (!escaped && text[i] == text[0]) return i;
    escaped = !escaped && text[i] == '\\';
  }
  return std::string_view::npos;
}

inline std::string without_backslashes(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool escaped = text[i] == '\\' && i + 1 < text.size();
    const char c = text[escaped ? ++i : i];
    plain += !escaped ? c : c == 'n' ? '\n' : c == 'r' ? '\r' : c == 't' ? '\t' : c;
  }
  return plain;
}

/// Splits text into records as RFC 4180 does, and reads Weka's single quotes too. The separator ' '
/// stands for any run of spaces and tabs, and '\n' for none. Cells stay valid as long as the reader
/// and its text.
class record_reader {
 public:
  record_reader(std::string_view text, char separator) : text_(text), separator_(separator) {}

  [[nodiscard]] std::size_t position() const { return at_; }
  [[nodiscard]] std::size_t line() const { return line_; }

  /// Goes on in another text, which starts at that line.
  void resume(std::string_view text, std::size_t line) {
    text_ = text;
    at_ = 0;
    line_ = line;
    unescaped_.clear();
  }

  /// A blank line has one blank cell. Skips Markdown's code fences unless they are cut short. Keeps
  /// at most max_columns + 1 cells.
  bool next(record& out) {
    while (at_ < text_.size()) {
      out.cells.clear();
      out.line = line_;
      out.start = at_;
      out.starts_quoted = out.unclosed_quote = out.cut_short = false;
      do {
        const std::string_view cell = next_cell(out);
        if (out.cells.size() <= max_columns) out.cells.push_back(cell);
      } while (pass_separator());
      pass_line_end();
      if (out.cut_short || !out.is_fence()) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] bool ends_cell(char c) const {
    return c == separator_ || (c <= '\r' && (is_line_end(c) || (c == '\t' && separator_ == ' ')));
  }
  [[nodiscard]] std::size_t after_padding(std::size_t i) const {
    while (i < text_.size() && is_blank(text_[i]) && (text_[i] != '\t' || separator_ != '\t')) ++i;
    return i;
  }

  bool pass_separator() {
    if (separator_ == ' ') at_ = after_padding(at_);
    if (at_ == text_.size() || is_line_end(text_[at_])) return false;
    if (separator_ != ' ') ++at_;
    return true;
  }

  /// Python's csv module ends lines with CR CR LF on Windows, which makes no blank line.
  void pass_line_end() {
    const bool doubled = text_.substr(at_).starts_with("\r\r\n");
    if (at_ < text_.size()) at_ += doubled ? 3U : ends_line(text_, at_) ? 1U : 2U;
    line_ += doubled ? 2 : 1;
  }

  /// Where the cell ends if only padding follows the quote at `close`, or else npos.
  [[nodiscard]] std::size_t end_after_quote(std::size_t close) const {
    const std::size_t end = separator_ == ' ' ? close + 1 : after_padding(close + 1);
    return end == text_.size() || ends_cell(text_[end]) ? end : std::string_view::npos;
  }

  std::string_view next_cell(record& out) {
    const std::size_t start = after_padding(at_);
    std::string_view cell;
    const char first = start < text_.size() ? text_[start] : ' ';
    if ((first == '"' && read_quoted(start, cell, out)) ||
        (first == '\'' && read_single_quoted(start, cell))) {
      out.starts_quoted |= out.cells.empty();
      return trim(cell);
    }
    std::size_t end = start;
    while (end < text_.size() && !ends_cell(text_[end])) ++end;
    at_ = end;
    cell = {text_.data() + start, end - start};
    return cell.empty() || (cell.front() > ' ' && cell.back() > ' ') ? cell : trim(cell);
  }

  /// False when the quotes do not enclose the whole cell, which is then read as it stands.
  bool read_quoted(std::size_t open, std::string_view& cell, record& out) {
    std::size_t close = text_.find('"', open + 1);
    bool doubled = false;
    for (; close < text_.size() - 1 && text_[close + 1] == '"'; doubled = true)
      close = text_.find('"', close + 2);
    if (close == std::string_view::npos) {
      out.unclosed_quote = out.cut_short = true;
      return false;
    }
    cell = text_.substr(open + 1, close - open - 1);
    const std::size_t end = end_after_quote(close), breaks = count_line_ends(cell);
    if (end == std::string_view::npos) {
      out.unclosed_quote |= breaks > 0;
      return false;
    }
    at_ = end;
    line_ += breaks;
    if (doubled) {
      std::string& plain = unescaped_.emplace_front();
      for (std::size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2U : 1U) plain += cell[i];
      cell = plain;
    }
    return true;
  }

  /// As above. A lone apostrophe is a cell, not the start of one.
  bool read_single_quoted(std::size_t open, std::string_view& cell) {
    if (open + 1 == text_.size() || ends_cell(text_[open + 1])) return false;
    const std::size_t length = weka_closing_quote(text_.substr(open));
    if (length == std::string_view::npos) return false;
    const std::size_t end = end_after_quote(open + length);
    if (end == std::string_view::npos) return false;
    at_ = end;
    cell = text_.substr(open + 1, length - 1);
    if (cell.find('\\') != std::string_view::npos)
      cell = unescaped_.emplace_front(without_backslashes(cell));
    return true;
  }

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0, line_ = 1;
  std::forward_list<std::string> unescaped_;
};

}  // namespace kbcc::detail
