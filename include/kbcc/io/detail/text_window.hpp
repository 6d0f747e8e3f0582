#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <kbcc/detail/file.hpp>
#include <kbcc/io/detail/utf8.hpp>

namespace kbcc::detail {

/// Some whole lines of a file, a pipe or a string, checked to be UTF-8. It moves through the text,
/// and grows where a reader needs to see more at once.
class text_window {
 public:
  static constexpr std::size_t usual_bytes = std::size_t{1} << 20;
  static constexpr std::size_t most_bytes = std::size_t{1} << 28;

  explicit text_window(const std::filesystem::path& path) : name_(path.string()), file_(path) {
    start();
  }
  text_window(std::string_view text, std::string_view name, std::size_t step = usual_bytes)
      : name_(name), unread_(text), step_(step) {
    start();
  }

  [[nodiscard]] const std::string& name() const { return name_; }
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
  void start() {
    read(3);
    buffer_ = std::string(without_byte_order_mark(buffer_));
    fill();
  }

  void read(std::size_t count) {
    const std::size_t had = buffer_.size();
    if (file_) {
      file_->append_to(buffer_, count);
    } else {
      buffer_ += unread_.substr(0, count);
      unread_.remove_prefix(buffer_.size() - had);
    }
    ended_ = buffer_.size() < had + count;
  }

  void fill() {
    do {
      if (buffer_.size() >= most_bytes) {
        require_utf8(std::string_view(buffer_).substr(0, buffer_.find('\0') + 1), name_, line_);
        fail(name_, ", line ", line_, " is longer than the limit of 256 MiB");
      }
      if (!ended_) read(std::min(std::max(step_, buffer_.size()), most_bytes - buffer_.size()));
      // A CR at the very end may be half of a line end.
      size_ = buffer_.size();
      while (!ended_ && size_ > 0 && buffer_[size_ - 1] != '\n' &&
             (buffer_[size_ - 1] != '\r' || size_ == buffer_.size()))
        --size_;
    } while (size_ == 0 && !ended_);
    require_utf8(text(), name_, line_);
  }

  std::string name_;
  std::optional<input_file> file_;
  std::string_view unread_;
  std::size_t step_ = usual_bytes;
  std::string buffer_;  // the window, and then the start of a line
  std::size_t size_ = 0, line_ = 1;
  bool ended_ = false;
};

}  // namespace kbcc::detail
