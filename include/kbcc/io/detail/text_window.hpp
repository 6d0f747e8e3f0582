#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <kbcc/io/byte_source.hpp>
#include <kbcc/io/detail/utf8.hpp>

namespace kbcc::detail {

/// Some whole lines of a source, checked to be UTF-8. It moves through the text,
/// and grows where a reader needs to see more at once.
class text_window {
 public:
  static constexpr std::size_t usual_bytes = std::size_t{1} << 16;
  static constexpr std::size_t most_bytes = std::size_t{1} << 28;

  explicit text_window(byte_source source, std::size_t step = usual_bytes)
      : source_(std::move(source)), step_(step) {
    read(3);
    buffer_ = std::string(without_byte_order_mark(buffer_));
    fill();
  }
  text_window(const text_window&) = delete;  // readers point into it
  text_window& operator=(const text_window&) = delete;

  [[nodiscard]] const std::string& name() const { return source_.name(); }
  /// It lasts until the window grows or moves.
  [[nodiscard]] std::string_view text() const { return {buffer_.data(), size_}; }
  [[nodiscard]] bool is_last() const { return ended_; }
  [[nodiscard]] bool can_grow() const { return !ended_ && buffer_.size() < most_bytes; }

  /// Takes in more lines, if it can.
  bool grow() {
    if (!can_grow()) return false;
    fill();
    return true;
  }

  /// Drops the first `count` bytes, which end just before line `line`, and takes in more.
  void advance(std::size_t count, std::size_t line) {
    buffer_.erase(0, count);
    line_ = line;
    fill();
  }

 private:
  void read(std::size_t count) {
    const std::size_t had = buffer_.size();
    buffer_.resize(had + count);
    buffer_.resize(had + source_.read(std::span(buffer_).subspan(had)));
    ended_ = buffer_.size() < had + count;
  }

  /// A CR may be only the start of a line end, until another character follows it.
  [[nodiscard]] bool starts_line(std::size_t i) const {
    return buffer_[i - 1] == '\n' ||
           (buffer_[i - 1] == '\r' && i < buffer_.size() && buffer_[i] != '\r');
  }

  void fill() {
    do {
      if (buffer_.size() >= most_bytes) {
        require_utf8(std::string_view(buffer_).substr(0, buffer_.find('\0') + 1), name(), line_);
        fail(name(), ", line ", line_, " is longer than the limit of 256 MiB");
      }
      if (!ended_) read(std::min(std::max(step_, buffer_.size()), most_bytes - buffer_.size()));
      size_ = buffer_.size();
      while (!ended_ && size_ > 0 && !starts_line(size_)) --size_;
    } while (size_ == 0 && !ended_);
    require_utf8(text(), name(), line_);
  }

  byte_source source_;
  std::size_t step_;
  std::string buffer_;  // the window, and then the start of a line
  std::size_t size_ = 0, line_ = 1;
  bool ended_ = false;
};

/// The lines of a text, without their ends. Each lasts until the next is asked for.
class line_reader {
 public:
  explicit line_reader(text_window& window) : window_(window) {}

  /// Of the last line given, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }

  bool next(std::string_view& line) {
    if (at_ == window_.text().size() && !window_.is_last())
      window_.advance(std::exchange(at_, 0), number_ + 1);
    return take(line);
  }

  /// As `next`, but the window keeps its start, for another reader to begin there.
  bool peek(std::string_view& line) {
    while (at_ == window_.text().size() && window_.can_grow()) window_.grow();
    return take(line);
  }

 private:
  bool take(std::string_view& line) {
    const std::string_view rest = window_.text().substr(at_);
    if (rest.empty()) return false;
    std::size_t end = 0;
    while (end < rest.size() && rest[end] != '\n' && rest[end] != '\r') ++end;
    line = rest.substr(0, end);
    at_ += end == rest.size() ? end : end + (ends_line(rest, end) ? 1 : 2);
    ++number_;
    return true;
  }

  text_window& window_;
  std::size_t at_ = 0, number_ = 0;
};

}  // namespace kbcc::detail
