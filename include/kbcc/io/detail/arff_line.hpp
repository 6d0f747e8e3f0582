#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <kbcc/io/detail/records.hpp>

namespace kbcc::detail {

/// The words of one line of ARFF: bare or quoted, between blanks, commas and braces, up to a %.
class arff_line {
 public:
  /// `file` and `number` are for messages.
  arff_line(std::string_view text, std::string_view file, std::size_t number)
      : rest_(text), file_(file), number_(number) {
    skip_blanks();
  }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool is_at(char mark) const { return rest_.starts_with(mark); }

  /// Passes the mark if it comes next.
  bool take(char mark) {
    if (!is_at(mark)) return false;
    pass(1);
    return true;
  }

  /// It lasts until the next word. `what` names it for the error if there is none.
  std::string_view word(std::string_view what) {
    quoted_ = is_at('\'') || is_at('"');
    std::size_t end = 0;
    if (quoted_) {
      end = weka_closing_quote(rest_);
      if (end == std::string_view::npos) refuse("a quote is opened but not closed");
      unescaped_ = without_backslashes(rest_.substr(1, end - 1));
      pass(end + 1);
      return unescaped_;
    }
    while (end < rest_.size() && !ends_word(rest_[end])) ++end;
    if (end == 0) refuse_rest(what);
    const std::string_view found = rest_.substr(0, end);
    pass(end);
    return found;
  }
  [[nodiscard]] bool was_quoted() const { return quoted_; }

  void require(char mark) {
    if (!take(mark)) refuse_rest(concat('\'', mark, '\''));
  }
  void require_end() const {
    if (!at_end()) refuse_rest("the end of the line");
  }

  template <printable... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    fail(file_, ", line ", number_, ": ", cause...);
  }

 private:
  static bool ends_word(char c) {
    return is_blank(c) || c == ',' || c == '{' || c == '}' || c == '%';
  }
  [[noreturn]] void refuse_rest(std::string_view wanted) const {
    refuse("expected ", wanted, " in ARFF, got ", at_end() ? "nothing" : in_quotes(rest_));
  }
  void pass(std::size_t count) {
    rest_.remove_prefix(count);
    skip_blanks();
  }
  void skip_blanks() {
    while (!rest_.empty() && is_blank(rest_[0])) rest_.remove_prefix(1);
    if (is_at('%')) rest_ = {};
  }

  std::string_view rest_, file_;
  std::size_t number_;
  std::string unescaped_;
  bool quoted_ = false;
};

}  // namespace kbcc::detail
