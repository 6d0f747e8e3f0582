#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <istream>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <kbcc/detail/file.hpp>
#include <kbcc/error.hpp>

namespace kbcc {

/// Where a table's text comes from. It is read once, from start to end.
class byte_source {
 public:
  /// Writes some bytes into the span and returns how many, or 0 at the end. It throws on failure.
  using reader = std::function<std::size_t(std::span<char>)>;

  /// `name` is for messages.
  byte_source(reader read, std::string_view name) : read_(std::move(read)), name_(name) {}

  /// The stream must outlive the source.
  byte_source(std::istream& stream, std::string_view name) : name_(name) {
    read_ = [&stream, name = name_](std::span<char> to) {
      stream.read(to.data(), std::ssize(to));
      if (stream.bad() || (stream.fail() && !stream.eof()))
        detail::fail("cannot read '", name, "': the stream has failed");
      return static_cast<std::size_t>(stream.gcount());
    };
  }

  /// A file or a named pipe.
  static byte_source of_file(const std::filesystem::path& path) {
    return {[file = std::make_shared<detail::input_file>(path)](std::span<char> to) {
              std::string piece;
              file->append_to(piece, to.size());
              return piece.copy(to.data(), to.size());
            },
            path.string()};
  }

  /// The text must outlive the source.
  static byte_source of_text(std::string_view text, std::string_view name = "table") {
    return {[text](std::span<char> to) mutable {
              const std::size_t count = text.copy(to.data(), to.size());
              text.remove_prefix(count);
              return count;
            },
            name};
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Fills `to`. A smaller count means that the text has ended.
  std::size_t read(std::span<char> to) {
    std::size_t filled = 0;
    while (filled < to.size() && !ended_) {
      const std::size_t count = read_(to.subspan(filled));
      if (count > to.size() - filled)
        detail::fail("cannot read '", name_, "': its reader gave more bytes than were asked for");
      filled += count;
      ended_ = count == 0;
    }
    return filled;
  }

 private:
  reader read_;
  std::string name_;
  bool ended_ = false;
};

}  // namespace kbcc
